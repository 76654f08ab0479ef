import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { Random } from '../../model/random.ts';
import { toggleSetting } from '../../packs/editor/settings.ts';
import { filesFamilies } from '../../packs/files/index.ts';
import { embeddingModelFolder } from '../../setup/embedding-model.ts';
import { cleanDesktop } from '../../testing/documents.ts';
import { taskRecord, temporaryFolder } from '../../testing/records.ts';
import { draftTask } from '../draft.ts';
import { DuplicateIndex } from './duplicate-index.ts';
import { findDuplicates, openDuplicateCheck } from './duplicates.ts';
import { type Embedder, openEmbedder } from './embedder.ts';
import { gistOf } from './gist.ts';
import { lexicalEmbedder } from './lexical.ts';
import pairs from './pairs.json' with { type: 'json' };
import { bitsApart, dot, normalised, reachOf, sketchOf } from './vectors.ts';

const job = { signal: new AbortController().signal, progress() {}, warn() {} };
const context = { variety: 'full', documents: [], desktop: cleanDesktop } as const;

async function countMatched(embedder: Embedder) {
  const counts = { same: 0, different: 0 };
  for (const label of ['same', 'different'] as const) {
    for (const [first, second] of pairs[label]) {
      const index = new DuplicateIndex(embedder);
      index.add({ id: 'first', instruction: first! });
      counts[label] += (await index.matches(second!)).length;
    }
  }
  return counts;
}

// Tests reach no hub, so this needs the model in the cache, where `proofdesk pool duplicates` puts it.
describe.skipIf(!existsSync(join(embeddingModelFolder(), 'onnx')))('the sentence embedding', () => {
  test('tells the labelled pairs apart, and takes the longest instruction', async () => {
    await using embedder = await openEmbedder(job, { model: embeddingModelFolder() });
    expect(await countMatched(embedder)).toEqual({ same: 24, different: 0 });
    expect(await embedder.embed('pears '.repeat(1600))).toHaveLength(384);
  });
});

test('words alone find about half of the paraphrases', async () => {
  expect(await countMatched(lexicalEmbedder)).toEqual({ same: 11, different: 0 });
});

test.each([
  ['Rename "a. b.txt" to “C”.', 'rename x to x.', ['a. b.txt', 'c']],
  [
    "Don't sort the user's list; open 'My Notes' at ~/notes.",
    "don't sort the user's list; open x at x.",
    ['my notes', '~/notes'],
  ],
  ['Leave cell "B2" as it is. Put 1.5 in A1:B9.', 'put x in x.', ['1.5', 'a1:b9']],
  ['Delete a.txt and leave b.txt alone.', 'delete x and leave x alone.', ['a.txt', 'b.txt']],
  ['Leave "a" alone.', 'leave x alone.', ['a']],
])('the gist of %s', (instruction, wording, values) => {
  expect(gistOf(instruction)).toMatchObject({ wording, values });
});

test('instances of a family are not duplicates, and are not even embedded', async () => {
  const tasks = Array.from({ length: 200 }, (_, seed) => draftTask(filesFamilies[0]!, String(seed), context));
  const refusing = { ...lexicalEmbedder, embed: () => Promise.reject(new Error('Embedded.')) };
  expect((await findDuplicates(tasks, refusing, job)).pairs).toEqual([]);
});

test('tasks that are checked alike are one group in any wording, and other goals are not', async () => {
  const tasks = Array.from({ length: 60 }, (_, seed) =>
    draftTask(toggleSetting, String(seed), context),
  ).filter(({ difficulty }) => difficulty === 'easy');
  const { groups } = await findDuplicates(tasks, lexicalEmbedder, job);
  expect(new Set(tasks.map(({ id }) => groups.leaderOf(id))).size).toBe(3);
});

test('tasks of two built-in families are never duplicates, but written ones may be', async () => {
  const pairsOf = async (origin: 'built-in' | 'written') => {
    const lineage = { ...taskRecord().lineage, origin };
    const tasks = ['a', 'b'].map((id) => taskRecord({ id, family: id, lineage }));
    return (await findDuplicates(tasks, lexicalEmbedder, job)).pairs.length;
  };
  expect([await pairsOf('built-in'), await pairsOf('written')]).toEqual([0, 1]);
});

test('generation can ask about a draft, and add it', async () => {
  await using check = await openDuplicateCheck([{ id: 'a', instruction: 'Delete "a.txt".' }], job, {
    lexical: true,
  });
  expect(await check.find('Please delete a.txt.')).toMatchObject({ id: 'a' });
  expect(await check.find('Delete "b.txt".')).toBeUndefined();
  check.add({ id: 'b', instruction: 'Delete "b.txt".' });
  expect(await check.find('Delete "b.txt".')).toMatchObject({ id: 'b', similarity: 1 });
});

test('sketches keep similar vectors within reach, and put unrelated ones beyond it', () => {
  const random = new Random(0);
  const vector = () => normalised(Float32Array.from({ length: 384 }, () => random.next() - 0.5));
  for (let trial = 0; trial < 50; trial++) {
    const [one, other] = [vector(), vector()];
    const near = normalised(one.map((value, index) => value + 0.6 * other[index]!));
    expect(bitsApart(sketchOf(one), sketchOf(near))).toBeLessThan(reachOf(dot(one, near)));
    expect(bitsApart(sketchOf(one), sketchOf(other))).toBeGreaterThan(reachOf(0.83));
  }
});

test('offline, words are compared and the user is told; a folder that was named must work', async () => {
  const warnings: string[] = [];
  const env = { PROOFDESK_CACHE: temporaryFolder(), HF_HUB_OFFLINE: '1' };
  const embedder = await openEmbedder({ ...job, warn: (text) => void warnings.push(text) }, {}, env);
  expect([embedder.method, warnings]).toEqual(['lexical', [expect.stringContaining('words alone')]]);
  await expect(openEmbedder(job, { model: temporaryFolder() }, env)).rejects.toThrow(
    'no usable sentence embedding',
  );
});
