import { expect, test } from 'vitest';
import type { Action } from '../../model/action.ts';
import { evidenceKey } from '../../model/evidence.ts';
import type { TreeNode } from '../../model/observation.ts';
import { HOME_SOURCE, VerifierBuilder } from '../../verify/build.ts';
import { cell, evidenceOf, RESULT, verifierOf, xlsx } from '../../verify/testing.ts';
import { firstDeviation } from './deviation.ts';
import type { Moment } from './moments.ts';
import { differenceOf } from './same-state.ts';

const verifier = new VerifierBuilder()
  .entry('It has arrived', '/home/user/box/pear', 'file')
  .entry('It has gone', '/home/user/pear', 'absent')
  .build({ mayChange: ['box/pear', 'pear'] });

const node = (name: string, changes: Partial<TreeNode> = {}): TreeNode => ({
  role: 'label',
  name,
  states: [],
  box: [0, 0, 10, 10],
  parent: 0,
  ...changes,
});

/** Each line is `SCREEN FILES ACTION`: a window's title, the files that exist, and a chord or `=TEXT`. */
function play(...lines: string[]): Moment[] {
  return lines.map((line) => {
    const [screen = '', files = '', keys] = line.split(' ');
    const entries = files.split(',').map((path) => ({ path, type: 'file' as const }));
    let action: Action | undefined =
      keys === 'stop' ? { type: 'stop' } : keys ? { type: 'key', keys } : undefined;
    if (keys?.startsWith('=')) action = { type: 'type', text: keys };
    const evidence = { [evidenceKey(HOME_SOURCE)]: { kind: 'folder' as const, entries } };
    return { tree: [node(screen, { parent: -1 })], evidence, action };
  });
}

const SOLUTION = play(
  'home pear,plum select',
  'selected pear,plum cut',
  'selected pear,plum open',
  'box pear,plum paste',
  'box box/pear,plum stop',
  'box box/pear,plum',
);

test.for([
  [
    'a wrong first step',
    ['home pear,plum help', 'help pear,plum stop', 'help pear,plum'],
    0,
    0,
    /left the solution/,
  ],
  [
    'an early stop',
    ['home pear,plum select', 'selected pear,plum stop', 'selected pear,plum'],
    1,
    1,
    /stopped before/,
  ],
  [
    'damage',
    ['home pear,plum select', 'selected pear,plum purge', 'selected pear stop', 'selected pear'],
    1,
    1,
    /plum was removed/,
  ],
  [
    'a detour that it comes back from',
    [
      'home pear,plum help',
      'help pear,plum close',
      'home pear,plum select',
      'selected pear,plum cut',
      'selected pear,plum help',
      'help pear,plum',
    ],
    4,
    2,
    /left the solution/,
  ],
  [
    'another action with the same effect',
    ['home pear,plum down', 'selected pear,plum help', 'help pear,plum'],
    1,
    1,
    /left/,
  ],
  [
    'Copy in place of Cut, which looks the same',
    [
      'home pear,plum select',
      'selected pear,plum copy',
      'selected pear,plum open',
      'box pear,plum paste',
      'box box/pear,pear,plum',
    ],
    1,
    1,
    /left the solution/,
  ],
  [
    'Copy after Cut',
    [
      'home pear,plum select',
      'selected pear,plum cut',
      'selected pear,plum copy',
      'selected pear,plum open',
      'box pear,plum',
    ],
    2,
    2,
    /left the solution/,
  ],
  [
    'half a goal, by deleting the file',
    ['home pear,plum select', 'selected pear,plum delete', 'home plum stop', 'home plum'],
    1,
    1,
    /left/,
  ],
  ['running out of steps', ['home pear,plum select', 'selected pear,plum'], 1, 1, /ran out/],
] as const)('the first deviation with %s', ([, lines, step, position, reason]) => {
  expect(firstDeviation(verifier, play(...lines), [SOLUTION])).toMatchObject({
    step,
    position,
    passes: false,
    reason: expect.stringMatching(reason),
  });
});

test('text that has left the screen is not taken to be the right text', () => {
  const start = ['A1 pear,plum goto', 'B2 pear,plum =right', 'right pear,plum enter'];
  const solution = play(...start, 'B3 pear,plum save', 'B3 box/pear,plum');
  const stepOf = (...lines: string[]) => firstDeviation(verifier, play(...lines), [solution]).step;
  expect(
    stepOf(start[0], 'B2 pear,plum =wrong', 'wrong pear,plum enter', 'B3 pear,plum save', 'B3 pear,plum'),
  ).toBe(1);
  expect(
    stepOf('A1 pear,plum =junk', 'junk pear,plum enter', ...start, 'B3 pear,plum save', 'B3 box/pear'),
  ).toBe(0);
});

test('a goal that is met by an unknown route and then spoilt counts as reached', () => {
  const episode = play('home pear,plum drag', 'other box/pear,plum purge', 'other box/pear');
  expect(firstDeviation(verifier, episode, [SOLUTION])).toMatchObject({ step: 1, passes: true });
});

test('an episode is compared with the solution that it followed furthest', () => {
  const byMenu = play('home pear,plum menu', 'menu pear,plum move', 'ask pear,plum ok', 'home box/pear,plum');
  const episode = play(
    'home pear,plum menu',
    'menu pear,plum move',
    'ask pear,plum cancel',
    'home pear,plum',
  );
  expect(firstDeviation(verifier, episode, [SOLUTION, byMenu])).toMatchObject({
    step: 2,
    solution: 1,
    position: 2,
  });
});

test('screens may differ in times and a few labels, but not in a field or a selection', () => {
  const labels = Array.from({ length: 20 }, (_, index) => node(`label ${index}`));
  const differs = (a: TreeNode[], b: TreeNode[]) =>
    differenceOf(
      verifier,
      { tree: [...labels, ...a], evidence: {} },
      { tree: [...labels, ...b], evidence: {} },
    );
  const selected = (name: string) => [node(name, { states: ['selected'] })];
  const field = (text: string) => [node('', { text, states: ['editable'] })];
  expect(differs(selected('14\u200E∶26'), selected('14\u200E∶31'))).toBeUndefined();
  expect(differs([node('A tip')], [])).toBeUndefined();
  expect(differs(selected('pear'), selected('plum'))).toMatch(/selected label "pear"/);
  expect(differs(field('at 14:26'), field('at 14:31'))).toMatch(/at 14:26/);
  expect(differs(labels, [])).toMatch(/differ in 20 of 60/);
});

test('a workbook is compared by its cells, not its bytes', () => {
  const checked = verifierOf({ kind: 'sheet-names', names: ['Fruit'] });
  const saved = (value: string, at: string) => ({
    tree: [],
    evidence: evidenceOf(xlsx({ Fruit: cell('A1', value) }, { 'docProps/core.xml': `<at>${at}</at>` })),
  });
  expect(differenceOf(checked, saved('pear', 'noon'), saved('pear', 'dusk'))).toBeUndefined();
  expect(differenceOf(checked, saved('pear', 'noon'), saved('plum', 'noon'))).toMatch(
    `${RESULT} differs. The content of Fruit!A1`,
  );
});
