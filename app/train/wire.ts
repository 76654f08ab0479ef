/**
 * Frames on any byte stream. A frame is two big-endian 32-bit lengths, a JSON header and a body. Bytes travel
 * in the body, and `{"$bytes": [offset, length]}` stands for them in the header. A tensor is
 * `{type, shape, data}` with little-endian data. `native/trainer/proofdesk_trainer/wire.py` is the other end.
 */
const PREFIX_BYTES = 8;
const MAX_FRAME_BYTES = 2 ** 30;

export function encodeFrame(message: object): Buffer {
  const body: Uint8Array[] = [];
  let size = 0;
  const attach = (field: unknown) => {
    if (!ArrayBuffer.isView(field)) return field;
    body.push(new Uint8Array(field.buffer, field.byteOffset, field.byteLength));
    size += field.byteLength;
    return { $bytes: [size - field.byteLength, field.byteLength] };
  };
  // Bytes are taken out a level early: by their own turn, `toJSON` would have spelt a Buffer out as numbers.
  const json = JSON.stringify(message, (_, value: unknown) => {
    if (typeof value !== 'object' || value === null || Array.isArray(value)) return value;
    return Object.fromEntries(Object.entries(value).map(([key, field]) => [key, attach(field)]));
  });
  const header = Buffer.from(json);
  const prefix = Buffer.alloc(PREFIX_BYTES);
  prefix.writeUInt32BE(header.length, 0);
  prefix.writeUInt32BE(size, 4);
  return Buffer.concat([prefix, header, ...body]);
}

export async function* decodeFrames(stream: AsyncIterable<Uint8Array>): AsyncGenerator {
  let chunks: Uint8Array[] = [];
  let held = 0;
  let needed = PREFIX_BYTES;
  for await (const chunk of stream) {
    chunks.push(chunk);
    held += chunk.length;
    while (held >= needed) {
      const bytes = Buffer.concat(chunks);
      const bodyStart = PREFIX_BYTES + bytes.readUInt32BE(0);
      needed = bodyStart + bytes.readUInt32BE(4);
      if (needed > MAX_FRAME_BYTES) {
        throw new Error(
          `it wrote something that is not a frame: ${JSON.stringify(bytes.toString('utf8', 0, 80))}`,
        );
      }
      if (held < needed) break;
      yield decode(bytes.toString('utf8', PREFIX_BYTES, bodyStart), bytes.subarray(bodyStart, needed));
      chunks = [bytes.subarray(needed)];
      held -= needed;
      needed = PREFIX_BYTES;
    }
  }
}

function decode(header: string, body: Buffer): unknown {
  return JSON.parse(header, (_, value: { $bytes?: [number, number] } | null) => {
    const place = value?.$bytes;
    return place ? body.subarray(place[0], place[0] + place[1]) : value;
  });
}
