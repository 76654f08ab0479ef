import { createHash } from 'node:crypto';
import { posix } from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import { unzipSync, zipSync } from 'fflate';
import { budget, UnreadableError } from '../../readers/unreadable.ts';
import { MAX_UNPACKED_BYTES } from '../../readers/xlsx/archive.ts';
import { type Format, MOST_PARTS, spread, type Variant } from '../format.ts';
import { wrongValue } from '../values.ts';

/** A tar file is blocks of this size. A header holds a name, a size and a checksum in octal, and a type. */
const BLOCK = 512;
const FIELDS = { name: [0, 100], size: [124, 136], checksum: [148, 156], type: 156 } as const;

interface Archive {
  members: Map<string, Uint8Array>;
  /** The archive with one member replaced, or left out. */
  with(name: string, bytes: Uint8Array | undefined): Uint8Array;
}

/** Tar libraries stream, and write headers of their own. This keeps every header but the one that changes. */
function openTar(tar: Buffer): Archive {
  const entries = new Map<string, { at: number; size: number; end: number }>();
  for (let at = 0; tar[at];) {
    const header = tar.subarray(at, at + BLOCK);
    const size = Number.parseInt(header.toString('latin1', ...FIELDS.size), 8);
    if (!(size >= 0)) throw new Error('A header is damaged.');
    const end = at + BLOCK + Math.ceil(size / BLOCK) * BLOCK;
    if (header[FIELDS.type] === '0'.charCodeAt(0))
      entries.set(header.toString('utf8', ...FIELDS.name).split('\0')[0] ?? '', { at, size, end });
    at = end;
  }
  return {
    members: new Map(
      [...entries].map(([name, { at, size }]) => [name, tar.subarray(at + BLOCK, at + BLOCK + size)]),
    ),
    with(name, bytes) {
      const { at = 0, end = 0 } = entries.get(name) ?? {};
      if (!bytes) return Buffer.concat([tar.subarray(0, at), tar.subarray(end)]);
      const header = Buffer.from(tar.subarray(at, at + BLOCK)).fill(' ', ...FIELDS.checksum);
      header.write(`${bytes.length.toString(8).padStart(11, '0')}\0`, FIELDS.size[0]);
      header.write(
        `${header
          .reduce((sum, byte) => sum + byte, 0)
          .toString(8)
          .padStart(6, '0')}\0`,
        FIELDS.checksum[0],
      );
      const padding = Buffer.alloc((BLOCK - (bytes.length % BLOCK)) % BLOCK);
      return Buffer.concat([tar.subarray(0, at), header, bytes, padding, tar.subarray(end)]);
    },
  };
}

function openZip(zip: Buffer): Archive {
  const count = budget(MAX_UNPACKED_BYTES, 'It unpacks to too much.');
  const files = Object.entries(unzipSync(zip, { filter: ({ originalSize }) => (count(originalSize), true) }));
  return {
    members: new Map(files.filter(([name]) => !name.endsWith('/'))),
    with: (name, bytes) =>
      zipSync(
        Object.fromEntries(
          files.flatMap((file) => (file[0] !== name ? [file] : bytes ? [[name, bytes]] : [])),
        ),
      ),
  };
}

function open(path: string, bytes: Buffer): Archive {
  try {
    if (/\.zip$/i.test(path)) return openZip(bytes);
    if (/\.tar$/i.test(path)) return openTar(bytes);
    const inner = gunzipSync(bytes, { maxOutputLength: MAX_UNPACKED_BYTES });
    const plain: Archive = {
      members: new Map([[posix.parse(path).name, inner]]),
      with: (_, other) => other ?? new Uint8Array(),
    };
    const archive = /\.t(?:ar\.)?gz$/i.test(path) ? openTar(inner) : plain;
    return { members: archive.members, with: (name, other) => gzipSync(archive.with(name, other)) };
  } catch (error) {
    throw new UnreadableError('It is a damaged or oversized archive.', { cause: error });
  }
}

/** Zip, tar and gzip files, by what they hold. The times in them are no part of that. */
export const archiveFormat: Format = {
  name: 'archive',
  compare({ path, before, after }) {
    if (!/\.(?:zip|tar|t?gz)$/i.test(path)) return undefined;
    const archive = open(path, after);
    const earlier = before ? open(path, before).members : new Map<string, Uint8Array>();
    const hash = (bytes: Uint8Array | undefined) =>
      bytes ? createHash('sha256').update(bytes).digest('hex') : '';
    const changed = [...archive.members].filter(([name, bytes]) => hash(bytes) !== hash(earlier.get(name)));
    const gone = [...earlier.keys()].filter((name) => !archive.members.has(name));

    const variants = () =>
      spread(changed, MOST_PARTS).flatMap(([name, bytes]) => {
        const becomes = (words: string, other: () => Uint8Array | undefined): Variant => ({
          kind: 'near-miss',
          name: `${name} ${words}`,
          parts: [name],
          bytes: () => archive.with(name, other()),
        });
        const altered = () => Buffer.from(wrongValue(Buffer.from(bytes).toString('latin1')), 'latin1');
        return [
          becomes('is missing', () => undefined),
          ...(bytes.length > 0
            ? [becomes('is empty', () => new Uint8Array()), becomes('has other contents', altered)]
            : []),
        ];
      });
    return {
      parts: new Map([
        ...changed.map(([name, bytes]) => [name, hash(bytes)] as const),
        ...gone.map((name) => [name, ''] as const),
      ]),
      variants,
    };
  },
};
