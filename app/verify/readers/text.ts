import { isUtf8 } from 'node:buffer';
import { refuseOversized, UnreadableError } from './unreadable.ts';

const BYTE_ORDER_MARKS = [
  { encoding: 'utf-8', mark: [0xef, 0xbb, 0xbf] },
  { encoding: 'utf-16le', mark: [0xff, 0xfe] },
  { encoding: 'utf-16be', mark: [0xfe, 0xff] },
];

// Bell, backspace, tab, line ends, form feed, end-of-file mark and escape all occur in real text files and logs.
// oxlint-disable-next-line no-control-regex
const BINARY = /[\x00-\x06\x0e-\x19]/;

/** Decodes UTF-8, UTF-16 or, failing those, Windows-1252. It drops a byte order mark and keeps line ends as they are. */
export function decodeText(bytes: Uint8Array): string {
  refuseOversized(bytes);
  const encoding = encodingOf(bytes);
  let text: string;
  try {
    const decoder = new TextDecoder(encoding, { fatal: true });
    // Unless it streams, some versions of Node decode Windows-1252 as Latin-1, and lose the euro sign and curly quotes.
    text = decoder.decode(bytes, { stream: true }) + decoder.decode();
  } catch {
    throw new UnreadableError(`It starts as ${encoding.toUpperCase()} text, but is damaged or is not text.`);
  }
  const binary = BINARY.exec(text);
  if (binary) {
    const line = withUnixLineEnds(text.slice(0, binary.index)).split('\n').length;
    const code = binary[0].charCodeAt(0).toString(16).padStart(2, '0');
    throw new UnreadableError(`It holds binary data, not text (the byte 0x${code} on line ${line}).`);
  }
  return text;
}

export function withUnixLineEnds(text: string): string {
  return text.replaceAll(/\r\n?/g, '\n');
}

function encodingOf(bytes: Uint8Array): string {
  const marked = BYTE_ORDER_MARKS.find(({ mark }) => mark.every((byte, index) => bytes[index] === byte));
  return marked?.encoding ?? unmarkedUtf16(bytes) ?? (isUtf8(bytes) ? 'utf-8' : 'windows-1252');
}

/** In UTF-16 of mostly Latin text, every other byte is zero. */
function unmarkedUtf16(bytes: Uint8Array): string | undefined {
  if (bytes.length < 4 || bytes.length % 2 !== 0) return undefined;
  const sample = bytes.subarray(0, 4096);
  const zeros = (parity: number) => sample.filter((byte, index) => byte === 0 && index % 2 === parity).length;
  if (zeros(1) > sample.length / 4) return 'utf-16le';
  return zeros(0) > sample.length / 4 ? 'utf-16be' : undefined;
}
