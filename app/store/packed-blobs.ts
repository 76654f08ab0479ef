import { hash as digestOf } from 'node:crypto';
import { brotliCompressSync, brotliDecompressSync, constants } from 'node:zlib';
import { isPng, PNG_SIGNATURE } from '../model/png.ts';
import { MissingError } from './missing.ts';
import type { Sql } from './sql.ts';

/** A chunk's length, type and checksum. */
const CHUNK_FRAME_BYTES = 12;
/** A PNG of very many small chunks would cost more in rows than it saves. */
const MOST_PIECES = 256;
const QUICK = { params: { [constants.BROTLI_PARAM_QUALITY]: 5 } };

/** Cuts a PNG between its chunks, and gives nothing for anything else. The pieces always add up to `bytes`. */
export function piecesOf(bytes: Buffer): Buffer[] | undefined {
  if (!isPng(bytes)) return undefined;
  const pieces: Buffer[] = [];
  for (let start = 0, at = PNG_SIGNATURE.length; start < bytes.length; start = at) {
    const isLast = at + CHUNK_FRAME_BYTES > bytes.length || pieces.length + 1 === MOST_PIECES;
    at = isLast ? bytes.length : at + CHUNK_FRAME_BYTES + bytes.readUInt32BE(at);
    pieces.push(bytes.subarray(start, at));
  }
  return pieces;
}

/**
 * Blobs that are kept in the database, and come back byte for byte. The probe makes each strip of a screen a chunk of
 * its own, so screens share the strips that they have in common. Everything else is compressed.
 */
export class PackedBlobs {
  readonly #sql: Sql;

  constructor(sql: Sql) {
    this.#sql = sql;
  }

  add(hash: string, bytes: Buffer): void {
    if (this.has(hash)) return;
    const pieces = piecesOf(bytes);
    this.#sql.transaction(() =>
      this.#sql.run(
        'INSERT OR IGNORE INTO packed_blobs (hash, pieces, brotli) VALUES (unhex(?), ?, ?)',
        hash,
        pieces ? JSON.stringify(pieces.map((piece) => this.#idOf(piece))) : null,
        pieces ? null : brotliCompressSync(bytes, QUICK),
      ),
    );
  }

  has(hash: string): boolean {
    return this.#sql.count('packed_blobs WHERE hash = unhex(?)', hash) > 0;
  }

  find(hash: string): Buffer | undefined {
    const [row] = this.#sql.rows<{ pieces: string | null; brotli: Buffer | null }>(
      'SELECT pieces, brotli FROM packed_blobs WHERE hash = unhex(?)',
      hash,
    );
    if (!row) return undefined;
    try {
      if (row.brotli) return brotliDecompressSync(row.brotli);
    } catch {
      throw new MissingError(`This workspace's blob ${hash} is damaged.`);
    }
    const pieces = this.#sql.rows<{ bytes: Buffer }>(
      'SELECT bytes FROM json_each(?) AS piece CROSS JOIN pieces ON pieces.id = piece.value ORDER BY piece.key',
      row.pieces,
    );
    return Buffer.concat(pieces.map(({ bytes }) => bytes));
  }

  #idOf(piece: Buffer): number {
    const digest = digestOf('sha256', piece, 'buffer');
    const [known] = this.#sql.rows<{ id: number }>('SELECT id FROM pieces WHERE digest = ?', digest);
    if (known) return known.id;
    return Number(
      this.#sql.run('INSERT INTO pieces (digest, bytes) VALUES (?, ?)', digest, piece).lastInsertRowid,
    );
  }
}
