/** Small blobs live in the database. Those that earlier versions stored stay files. */
export const packedBlobs = `
  CREATE TABLE pieces (id INTEGER PRIMARY KEY, digest BLOB NOT NULL UNIQUE, bytes BLOB NOT NULL) STRICT;
  CREATE TABLE packed_blobs (
    hash BLOB NOT NULL UNIQUE,
    pieces TEXT,
    brotli BLOB,
    CHECK ((pieces IS NULL) <> (brotli IS NULL))
  ) STRICT;
`;
