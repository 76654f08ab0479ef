import { expect, test } from 'vitest';
import { Random } from '../model/random.ts';
import { placedName } from './folder.ts';
import { chain, phrase, quotable } from './wording.ts';

const voice = () => ({ random: new Random(1), variety: 'full' as const });

test('values are quoted as they are, even where they look like placeholders', () => {
  const { instruction } = phrase(voice(), 'x', ['Put {a} in column {b:bare}.'], { a: '{b} $&', b: 'C' });
  expect(instruction).toBe('Put "{b} $&" in column C.');
});

test.each(['', ' x', 'a"b', 'a\nb', 'a\tb', 'a\u00A0b', 'a\u200Bb', 'x'.repeat(81)])(
  '%j is refused',
  (text) => {
    expect(quotable(text)).toBe(false);
    expect(() => phrase(voice(), 'x', ['Type {a}.'], { a: text })).toThrow(RangeError);
  },
);

test.each([
  ['Delete it.', 'delete it.'],
  ['I need it.', 'I need it.'],
  ['B7 should be bold.', 'B7 should be bold.'],
  ['"Notes" must go.', '"Notes" must go.'],
])('a second goal %j continues the sentence', (instruction, ending) => {
  const both = chain(voice(), { instruction: 'Start.', wording: 'a.1' }, { instruction, wording: 'a.2' });
  expect(both.instruction.endsWith(` ${ending}`)).toBe(true);
  expect(both.wording).toBe('a.1+a.2');
});

test.each([
  ['reports/-draft é.txt', '-draft é.txt'],
  ['.hidden', 'hidden'],
  ['say "hi"\n.txt~', "say 'hi' .txt"],
  ['...', 'document.txt'],
  [`${'x'.repeat(200)}.csv`, `${'x'.repeat(48)}.csv`],
])('the document %j is placed as %j', (name, placed) => {
  expect(placedName({ name })).toBe(placed);
});
