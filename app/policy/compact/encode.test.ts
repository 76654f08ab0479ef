import { expect, test } from 'vitest';
import { folderView } from '../../testing/turns.ts';
import { findChoice } from './choices.ts';
import { MAX_ELEMENTS } from './elements.ts';
import { EpisodeEncoder } from './encode.ts';
import { readInstruction } from './instruction.ts';
import { CompactPolicy } from './policy.ts';

const see = (instruction, names) => new EpisodeEncoder(instruction).observe(folderView(names));

test('a quoted span is one argument, whatever it holds', () => {
  const tokens = readInstruction('Rename "a, b. and c.txt" to B7, then stop.');
  expect(tokens.filter(({ argument }) => argument).map(({ text }) => text)).toEqual([
    'a, b. and c.txt',
    'B7',
  ]);
  expect(new Set(tokens.map(({ sentence }) => sentence)).size).toBe(1);
});

test('the policy sees how names relate, and not how they are spelt', () => {
  const first = see('Delete "pears.txt".', ['pears.txt', 'plums.txt']).inputs;
  expect(see('Delete "figs.txt".', ['figs.txt', 'dates.txt']).inputs).toEqual(first);
  expect(see('Delete "plums.txt".', ['pears.txt', 'plums.txt']).inputs).not.toEqual(first);
});

test('every choice is one plain action, and only visible text can be typed', () => {
  const { choices } = see('Rename "pears.txt" to "figs.txt".', ['pears.txt', 'plums.txt']);
  const actions = choices.flatMap((choice) => choice?.action ?? []);
  expect(new Set(actions.map(({ type }) => type))).toEqual(new Set(['stop', 'key', 'type', 'click']));
  expect(actions.flatMap(({ text }) => text ?? []).toSorted()).toEqual([
    'Documents',
    'Rename',
    'figs.txt',
    'pears.txt',
    'plums.txt',
    'to',
  ]);
  expect(findChoice(choices, { type: 'type', text: 'quinces.txt' })).toBe(-1);
});

test('in a crowded window, the element that the instruction names is kept', () => {
  const view = folderView([]);
  const cell = (index) => ({
    role: 'table cell',
    name: `file ${index}`,
    states: [],
    box: [index, 100, 1, 1],
    parent: 0,
  });
  view.tree.push(...Array.from({ length: 500 }, (_, index) => cell(index)));
  const { choices } = new EpisodeEncoder('Delete "file 499".').observe(view);
  const names = choices.filter((choice) => choice?.deed === 'click').map(({ node }) => node.name);
  expect(names).toHaveLength(MAX_ELEMENTS);
  expect(names).toContain('file 499');
});

test('an overlong instruction and a file that is no model are refused by name', async () => {
  expect(() => readInstruction('pear '.repeat(401))).toThrow('this one has 401');
  await expect(CompactPolicy.load(Buffer.from('pears'))).rejects.toThrow('not a readable ONNX model');
});
