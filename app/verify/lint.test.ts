import { expect, test } from 'vitest';
import type { Check, Guard, Verifier } from '../model/verifier.ts';
import { VerifierBuilder } from './build.ts';
import { isGuarded, lintVerifier } from './lint.ts';
import { RESULT, verifierOf } from './testing.ts';

const sound = verifierOf({ kind: 'text-equals', text: 'done' });

function editing(id: string, change: object): Verifier {
  return { ...sound, nodes: sound.nodes.map((node) => (node.id === id ? { ...node, ...change } : node)) };
}
const guarding = (guard: Guard) =>
  new VerifierBuilder().guard('Rest', RESULT, guard).build({ mayChange: [] });
const atHome = (check: Check) =>
  new VerifierBuilder().check('Entry', '/home/user', check).build({ mayChange: [] });

test('a built verifier has no findings', () => {
  expect(lintVerifier(sound)).toEqual([]);
});

test('a verifier is guarded only if it cannot pass without its folder guard', () => {
  const ways = [{}, { inputs: ['check-1'] }, { op: 'any' }, { op: 'not', inputs: ['home-guard'] }];
  expect(ways.map((change) => isGuarded(editing('all', change)))).toEqual([true, false, false, false]);
});

test('an unknown option is never ignored', () => {
  const verifier = editing('check-1', { check: { kind: 'text-equals', text: '', fuzzy: true } });
  expect(lintVerifier(verifier)).toEqual([
    { kind: 'unknown-option', detail: expect.stringContaining('fuzzy') },
  ]);
});

test.each<[string, Verifier]>([
  ['"nowhere" is not a node', { ...sound, root: 'nowhere' }],
  ['must give a verdict', { ...sound, root: 'read-1' }],
  ['More than one node', editing('check-1', { id: 'home-guard' })],
  ['takes "gone"', editing('check-1', { input: 'gone' })],
  ['needs text, but "read-1" gives JSON', editing('read-1', { as: 'json' })],
  ['depends on itself', editing('all', { inputs: ['check-1', 'home-guard', 'all'] })],
  ['"check-1" does not lead to the root', editing('all', { inputs: ['home-guard'] })],
  ['exactly one input', editing('all', { op: 'not' })],
  ['must be empty or start with "/"', verifierOf({ kind: 'json-equals', pointer: 'a', value: 1 })],
  ['names no cell', verifierOf({ kind: 'cells', sheet: 'S', cells: {} })],
  ['expects nothing of A1', verifierOf({ kind: 'cells', sheet: 'S', cells: { A1: { format: {} } } })],
  ['outside the grid', verifierOf({ kind: 'cells', sheet: 'S', cells: { ZZZ1: { value: 1 } } })],
  ['not collected', atHome({ kind: 'entry', path: '.config/a', is: 'absent' })],
  ['not a plain relative path', atHome({ kind: 'entry', path: '/home/user/a', is: 'absent' })],
  ['only a file can have', atHome({ kind: 'entry', path: 'a', is: 'folder', sha256: 'a'.repeat(64) })],
  ['not a plain relative path', new VerifierBuilder().build({ mayChange: ['Documents/'] })],
  [
    'not a range',
    guarding({ kind: 'workbook', mayChange: [{ sheet: 'S', range: 'C9:A2', aspect: 'both' }] }),
  ],
  ['neither section/key', guarding({ kind: 'settings', mayChange: ['wrap'] })],
])('finds: %s', (words, verifier) => {
  expect(lintVerifier(verifier)).toContainEqual({
    kind: 'verifier-error',
    detail: expect.stringContaining(words),
  });
});
