import { expect, test } from 'vitest';
import { readIni } from './ini.ts';
import { readJson } from './json.ts';
import { decodeText } from './text.ts';
import { UnreadableError } from './unreadable.ts';

const TEXT = 'naïve 中 → 🙂 and some more words\r\n';

test.each([
  ['UTF-8', Buffer.from(TEXT)],
  ['UTF-8 with a mark', Buffer.from(`\uFEFF${TEXT}`)],
  ['UTF-16LE', Buffer.from(`\uFEFF${TEXT}`, 'utf16le')],
  ['UTF-16BE', Buffer.from(`\uFEFF${TEXT}`, 'utf16le').swap16()],
  ['UTF-16LE with no mark', Buffer.from(TEXT, 'utf16le')],
  ['UTF-16BE with no mark', Buffer.from(TEXT, 'utf16le').swap16()],
])('decodes %s', (_name, bytes) => {
  expect(decodeText(bytes)).toBe(TEXT);
});

test('falls back to Windows-1252, not Latin-1', () => {
  expect(decodeText(Uint8Array.of(0x93, 0x80, 0xe9, 0x94))).toBe('“€é”');
});

test.each([
  ['a PNG', Buffer.from('89504e470d0a1a0a0000000d49484452', 'hex'), /binary/],
  ['a stray NUL', Buffer.from('a\r\nb\r\nsome text\0'), /0x00 on line 3/],
  ['zeros', new Uint8Array(64), /binary/],
  ['UTF-16 that is cut short', Buffer.from('\uFEFFab', 'utf16le').subarray(0, -1), /damaged/],
  ['17 MB', Buffer.alloc(17 * 2 ** 20, 'a'), /larger than 16 MB/],
])('refuses %s', (_name, bytes, message) => {
  expect(() => decodeText(bytes)).toThrow(UnreadableError);
  expect(() => decodeText(bytes)).toThrow(message);
});

test('reads key files as GLib does', () => {
  const text =
    "# note\r\n[org/view]\r\nfont = 'Mono=12' \r\nwrap=false\r\n[other]\r\na=\r\n[org/view]\r\nwrap=true";
  const settings = readIni(Buffer.from(text));
  expect(Object.fromEntries(settings.get('org/view') ?? [])).toEqual({ font: "'Mono=12'", wrap: 'true' });
  expect(settings.get('other')?.get('a')).toBe('');
  expect(() => readIni(Buffer.from('[a]\nnonsense'))).toThrow(/Line 2/);
});

test('JSON is data, never code, and is bounded in depth', () => {
  expect(() => readJson(Buffer.from('["a"]+["b"]'))).toThrow(/not valid JSON/);
  expect(() => readJson(Buffer.from('['.repeat(100_000) + ']'.repeat(100_000)))).toThrow(
    /nested more than 200/,
  );
});
