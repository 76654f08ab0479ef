import { expect, test } from 'vitest';
import { evidenceKey } from '../../model/evidence.ts';
import { type Task, taskSchema } from '../../model/task.ts';
import type { Verifier } from '../../model/verifier.ts';
import { packs } from '../../packs/index.ts';
import { write } from '../../packs/steps.ts';
import { cleanDesktop } from '../../testing/documents.ts';
import { taskRecord } from '../../testing/records.ts';
import { HOME_SOURCE, VerifierBuilder } from '../../verify/build.ts';
import { grade } from '../../verify/grade.ts';
import { lintVerifier } from '../../verify/lint.ts';
import { draftTask } from '../draft.ts';
import { clausesOf } from './clauses.ts';
import { draftComposed, relatedPairs } from './compose.ts';
import { conditionsOf } from './graph.ts';
import { mergeVerifiers } from './merge.ts';
import { subVerifier } from './sub-verifier.ts';

const DOCUMENTS = '/home/user/Documents';
const drafts = packs.flatMap(({ families }) =>
  families.flatMap((family) =>
    Array.from({ length: 40 }, (_, seed) =>
      draftTask(family, `${family.name}/${seed}`, { variety: 'full', documents: [], desktop: cleanDesktop }),
    ),
  ),
);

function statusOf(verifier: Verifier, start: string[], end: string[]) {
  const listing = (names: string[]) => ({
    [evidenceKey(HOME_SOURCE)]: {
      kind: 'folder' as const,
      entries: names.map((name) => ({ path: `Documents/${name}`, type: 'file' as const })),
    },
  });
  return grade(verifier, { start: listing(start), end: listing(end) }).status;
}

function deletion(
  name: string,
  { files = {}, aside = '' }: { files?: Record<string, string>; aside?: string } = {},
) {
  const placed = Object.entries({ [name]: 'text', ...files }).map(([file, text]) =>
    write(`${DOCUMENTS}/${file}`, text),
  );
  return taskRecord({
    id: `delete-${name.replaceAll('/', '-')}`,
    instruction: `Delete "${name}".${aside && ` Leave "${aside}" alone.`}`,
    setup: [...placed, { do: 'launch', argv: ['thunar', DOCUMENTS] }],
    verifier: new VerifierBuilder()
      .entry('It is gone', `${DOCUMENTS}/${name}`, 'absent')
      .build({ mayChange: [`Documents/${name}`] }),
  });
}

test('every built-in instruction comes apart into its goals, without its distracting clause', () => {
  for (const task of drafts) {
    const wordings = task.lineage.wording.split('+');
    const clauses = clausesOf(task);
    expect(clauses.map(({ wording }) => wording)).toEqual(
      wordings.filter((one) => !one.startsWith('aside.')),
    );
    const rest = task.instruction.replace(clauses.map(({ stated }) => stated).join(' '), '').trim();
    expect(rest).toMatch(clauses.length < wordings.length ? /^[^".]*"[^"]+"[^".]*\.$/ : /^$/);
    for (const { text } of clauses) expect(text).toMatch(/^(?!Then|After that|Next)[A-Z].*[.?]$/);
  }
});

test('an instruction that no family worded stays whole', () => {
  const { lineage } = taskRecord();
  const instruction = 'Open it. Then close it.';
  const clauses = clausesOf({ instruction, lineage: { ...lineage, origin: 'model', wording: 'a.1+b.1' } });
  expect(clauses.map(({ text }) => text)).toEqual([instruction]);
});

test('the verifier of one goal keeps a met goal met, and a later goal untouched', () => {
  const builder = new VerifierBuilder();
  for (const name of ['a', 'b', 'c']) builder.entry(name, `${DOCUMENTS}/${name}`, 'absent');
  const whole = builder.build({ mayChange: ['Documents/a', 'Documents/b', 'Documents/c'] });
  const second = subVerifier(whole, { met: ['check-1'], wanted: ['check-2'], later: ['check-3'] });
  const ends = [['c'], ['b', 'c'], ['a', 'c'], []];
  expect(ends.map((end) => statusOf(second, ['b', 'c'], end))).toEqual(['pass', 'fail', 'fail', 'fail']);
});

test.for(['toggle-setting', 'set-cell'])(
  "a part of a %s task allows no change for the other's sake",
  (family) => {
    const { verifier } = drafts.find((task) => task.family === family && task.difficulty === 'hard');
    const allowances = (some: Verifier) =>
      conditionsOf(some).flatMap((node) =>
        node.type === 'guard' ? (node.guard.mayChange as unknown[]) : [],
      );
    const first = subVerifier(verifier, { met: [], wanted: ['check-1'], later: ['check-2'] });
    const secondAllowance = allowances(verifier)[1];
    expect(allowances(first)).toEqual(allowances(verifier).filter((one) => one !== secondAllowance));
  },
);

test('a composed task demands both goals and guards everything else', () => {
  const task = draftComposed(deletion('a'), deletion('b', { files: { c: 'text' }, aside: 'c' })) as Task;
  expect(task).toMatchObject({
    instruction: 'Delete "a". Then start again from the same folder. Delete "b". Leave "c" alone.',
    lineage: { origin: 'composed', parents: ['delete-a', 'delete-b'] },
  });
  const ends = [['c'], ['a', 'c'], ['b', 'c'], []];
  const statuses = ends.map((end) => statusOf(task.verifier, ['a', 'b', 'c'], end));
  expect(statuses).toEqual(['pass', 'fail', 'fail', 'fail']);
  expect(draftComposed(deletion('b'), deletion('a'))).toHaveProperty('id', task.id);
});

test.for([
  [
    'other contents at a path',
    deletion('a', { files: { c: '1' } }),
    deletion('b', { files: { c: '2' } }),
    /different things/,
  ],
  [
    'names that differ by case',
    deletion('a', { files: { c: '1' } }),
    deletion('b', { files: { C: '1' } }),
    /different things/,
  ],
  ['a file where a folder is', deletion('a', { files: { c: '1' } }), deletion('c/b'), /different things/],
  ['one goal', deletion('a'), deletion('a', { aside: 'c' }), /Both change/],
  [
    "a goal on the other's file",
    deletion('a'),
    deletion('b', { files: { a: 'text' } }),
    /which delete-b sets up/,
  ],
  [
    'a goal in a folder to leave alone',
    deletion('box/a'),
    deletion('b', { aside: 'box' }),
    /delete-b names "box"/,
  ],
  [
    'a name in two places',
    deletion('a'),
    deletion('b', { files: { 'box/a': '1' } }),
    /"a" would have a meaning/,
  ],
] as const)('%s is a conflict, in either order', ([, a, b, detail]) => {
  for (const draft of [draftComposed(a, b), draftComposed(b, a)])
    expect(draft).toEqual({ reason: 'conflict', detail: expect.stringMatching(detail) });
});

test('two tasks on one setting conflict', () => {
  const [a, b] = drafts.filter(({ instruction }) => instruction.includes('word wrap'));
  expect(draftComposed(a, b)).toHaveProperty('detail', expect.stringMatching(/setting word-wrap/));
});

test('scripts that use the same names for other files both go on working', () => {
  const holds = (file: string, text: string) =>
    new VerifierBuilder()
      .script(
        file,
        { notes: { path: `/${file}`, as: 'text' } },
        `return end.notes === '${text}' && start.notes === ''; // end`,
      )
      .build({ mayChange: [] });
  const merged = mergeVerifiers(holds('a', 'pear'), holds('b', 'plum'));
  const state = (a: string, b: string) => ({
    'file:/a': { kind: 'file' as const, base64: btoa(a) },
    'file:/b': { kind: 'file' as const, base64: btoa(b) },
    [evidenceKey(HOME_SOURCE)]: { kind: 'folder' as const, entries: [] },
  });
  const ends = [state('pear', 'plum'), state('pear', 'pear'), state('plum', 'plum')];
  expect(ends.map((end) => grade(merged, { start: state('', ''), end }).status)).toEqual([
    'pass',
    'fail',
    'fail',
  ]);
});

test('most pairs of built-in tasks compose into well-formed ones, and the applications take turns', () => {
  const pairs = relatedPairs(drafts.filter((_, index) => index % 8 === 0));
  expect(new Set(pairs.slice(0, 3).map(([first]) => first.pack)).size).toBe(3);
  expect(new Set(pairs.slice(0, 30).flat()).size).toBe(60);
  const tasks = pairs.map((pair) => draftComposed(...pair)).filter((draft) => 'id' in draft);
  expect(tasks.length).toBeGreaterThan(0.7 * pairs.length);
  expect(tasks.flatMap((task) => lintVerifier(taskSchema.parse(task).verifier))).toEqual([]);
});
