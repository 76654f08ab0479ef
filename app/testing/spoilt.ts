import * as fc from 'fast-check';
import { unzipSync, zipSync } from 'fflate';

/** What parsers trip over. */
const SNAGS = [
  '',
  '\0',
  '"',
  "'",
  '\\',
  '<',
  '>',
  '</a>',
  '&',
  '&#0;',
  '&#x110000;',
  '[',
  '{',
  '(',
  ')',
  ',',
  ':',
  '\n',
  '-1',
  '0',
  '1e999',
  '99999999999',
  '__proto__',
  '%',
  '\uD800',
  'é',
];

/** A sample with up to four spans cut out, repeated or replaced. */
export function spoiltText(...samples: string[]): fc.Arbitrary<string> {
  const edit = fc.tuple(fc.noBias(fc.nat()), fc.nat(12), fc.option(fc.constantFrom(...SNAGS)));
  return fc
    .tuple(fc.constantFrom(...samples), fc.array(edit, { minLength: 1, maxLength: 4 }))
    .map(([sample, edits]) =>
      edits.reduce((text, [place, length, snag]) => {
        const at = place % (text.length + 1);
        return text.slice(0, at) + (snag ?? text.slice(at, at + length).repeat(2)) + text.slice(at + length);
      }, sample),
    );
}

export function spoiltBytes(sample: Uint8Array): fc.Arbitrary<Buffer> {
  return spoiltText(Buffer.from(sample).toString('latin1')).map((text) => Buffer.from(text, 'latin1'));
}

/** A sound archive, in which one part is missing, is spoilt, or has a strange value in one of its attributes. */
export function spoiltArchive(sample: Uint8Array): fc.Arbitrary<Uint8Array> {
  const parts = Object.entries(unzipSync(sample));
  return fc.noBias(fc.constantFrom(...parts)).chain(([name, bytes]) => {
    const pieces = Buffer.from(bytes).toString().split('"');
    const strange = fc
      .tuple(fc.noBias(fc.nat(pieces.length - 1)), fc.constantFrom(...SNAGS))
      .map(([at, snag]) => Buffer.from(pieces.with(Math.min(at | 1, pieces.length - 1), snag).join('"')));
    const others = Object.fromEntries(parts.filter(([other]) => other !== name));
    return fc
      .option(fc.oneof(spoiltBytes(bytes), strange), { freq: 20 })
      .map((spoilt) => zipSync({ ...others, ...(spoilt && { [name]: spoilt }) }, { level: 0 }));
  });
}
