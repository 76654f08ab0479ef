import { crc32 } from 'node:zlib';
import type { Embedder } from './embedder.ts';
import { normalised } from './vectors.ts';

const SIZE = 512;
const STEM_LETTERS = 5;
const FILLERS = new Set(
  `a an and are as at be by can could do for from help i in into is it its like me my need of on please should so that
  the then there this to want with would x you your`.split(/\s+/),
);
/** It also finds the words of languages that are written without spaces. */
const WORDS = new Intl.Segmenter('en', { granularity: 'word' });

function embed(text: string): Float32Array {
  const words = [...WORDS.segment(text)].flatMap(({ segment, isWordLike }) => (isWordLike ? [segment] : []));
  const telling = words.filter((word) => !FILLERS.has(word));
  const stems = (telling.length > 0 ? telling : words).map((word) =>
    word.replace(/(?<=.{3})(ing|ed|es|e|s)$/, '').slice(0, STEM_LETTERS),
  );
  const vector = new Float32Array(SIZE);
  for (const stem of new Set(stems)) {
    const hash = crc32(stem);
    // With a sign, words that share a place cancel as often as they add up.
    vector[hash % SIZE] = (vector[hash % SIZE] as number) + (hash >>> 31 ? 1 : -1);
  }
  return normalised(vector);
}

/** Compares texts by the stems that they share. It needs no model, and knows no synonyms. */
export const lexicalEmbedder: Embedder = {
  method: 'lexical',
  thresholds: { sameValues: 0.25, oneMoreValue: 0.5, wordingAlone: 0.88, variant: 0.75 },
  embed: (text) => Promise.resolve(embed(text)),
  [Symbol.asyncDispose]: () => Promise.resolve(),
};
