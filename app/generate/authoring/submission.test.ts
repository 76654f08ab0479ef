import { createHash } from 'node:crypto';
import { describe, expect, test } from 'vitest';
import { type Evidence, evidenceKey, type EvidenceItem } from '../../model/evidence.ts';
import type { Task } from '../../model/task.ts';
import { writeWorkbook } from '../../packs/calc/writer.ts';
import { grade } from '../../verify/grade.ts';
import { sourcesOf } from '../../verify/sources.ts';
import { lintTask } from '../lint.ts';
import { EXAMPLE } from './example.ts';
import { compileSubmission, jsonSchemaOf, parseDraft, submissionSchema, treeText } from './index.ts';

type Files = Record<string, string | Uint8Array>;

const LIST = 'Documents/shopping.txt';

function compile(changes: object): Task {
  return compileSubmission(parseDraft(submissionSchema, { ...EXAMPLE, ...changes }), {
    origin: 'mcp',
    author: 'a',
  });
}

const checking = (check: object, mayChange = [LIST]) => ({
  verifier: { checks: [{ label: 'It', ...check }], mayChange },
});

function evidenceOf(task: Task, files: Map<string, Buffer>): Evidence {
  const items = sourcesOf(task.verifier).map((source): [string, EvidenceItem] => {
    const path = 'path' in source ? source.path : '';
    const bytes = files.get(path);
    if (source.kind === 'file')
      return [
        evidenceKey(source),
        bytes ? { kind: 'file', base64: bytes.toString('base64') } : { kind: 'absent', why: 'missing' },
      ];
    const entries = [...files]
      .filter(([full]) => full.startsWith(`${path}/`))
      .map(([full, contents]) => ({
        path: full.slice(path.length + 1),
        type: 'file' as const,
        sha256: createHash('sha256').update(contents).digest('hex'),
      }));
    return [evidenceKey(source), { kind: 'folder', entries }];
  });
  return Object.fromEntries(items);
}

/** Grades the state in which `written` has been added to the task's own setup. */
function statusAfter(task: Task, written: Files): string {
  const start = new Map(
    task.setup.flatMap((step) =>
      step.do === 'write' ? [[step.path, Buffer.from(step.base64, 'base64')] as const] : [],
    ),
  );
  const end = new Map(start);
  for (const [path, contents] of Object.entries(written))
    end.set(`/home/user/${path}`, Buffer.from(contents));
  return grade(task.verifier, { start: evidenceOf(task, start), end: evidenceOf(task, end) }).status;
}

describe('a draft', () => {
  test('becomes a task that passes its goal, and nothing less or more', () => {
    const task = compile({});
    const goal = { [LIST]: 'To buy\nflour\n\nBought\nmilk\neggs\n' };
    expect(lintTask(task)).toEqual([]);
    expect(statusAfter(task, goal)).toBe('pass');
    expect(statusAfter(task, {})).toBe('fail');
    expect(statusAfter(task, { ...goal, 'Documents/shopping-old.txt': '' })).toBe('fail');
  });

  test.each([`~/${LIST}`, `./${LIST}`, `/home/user/${LIST}`])('may name a file as %s', (open) => {
    expect(compile({ setup: { ...EXAMPLE.setup, open } })).toEqual(compile({}));
  });

  test('may give null for what it leaves out', () => {
    expect(compile({ infeasible: null, setup: { ...EXAMPLE.setup, folders: null } })).toEqual(compile({}));
  });

  test('asks for the contents that the setup gave to a file', () => {
    const task = compile(checking({ kind: 'same-contents', path: 'copy.txt', original: LIST }, ['copy.txt']));
    expect(statusAfter(task, { 'copy.txt': 'To buy\neggs\nflour\n\nBought\nmilk\n' })).toBe('pass');
    expect(statusAfter(task, { 'copy.txt': 'To buy\neggs\nrice\n' })).toBe('fail');
  });

  test('gives a script files and folders by name', () => {
    const inputs = [
      { name: 'list', path: LIST, as: 'text' },
      { name: 'documents', path: 'Documents', as: 'folder' },
    ];
    const source = 'return end.list === start.list && end.documents.length === start.documents.length + 1;';
    const task = compile(checking({ kind: 'script', inputs, source }, ['Documents/**']));
    expect(lintTask(task)).toEqual([]);
    expect(statusAfter(task, { 'Documents/new': '' })).toBe('pass');
    expect(statusAfter(task, { 'Documents/new': '', [LIST]: '' })).toBe('fail');
    expect(statusAfter(task, {})).toBe('fail');
  });

  test('keeps numbers, text and empty cells apart', () => {
    const workbooks = [{ path: 'a.xlsx', sheets: [{ name: 'S', rows: [['007', 1.25, null, 'old']] }] }];
    const cells = [
      { cell: 'A1', value: '007' },
      { cell: 'B1', value: 1.25 },
      { cell: 'D1', value: '' },
    ];
    const task = compile({
      setup: { pack: 'calc', workbooks, open: 'a.xlsx' },
      ...checking({ kind: 'cells', path: 'a.xlsx', sheet: 'S', cells }, ['a.xlsx']),
    });
    const book = (amount: string | { value: number; decimals: number }) => ({
      'a.xlsx': writeWorkbook([{ name: 'S', rows: [['007', amount]] }]),
    });
    expect(statusAfter(task, book({ value: 1.25, decimals: 0 }))).toBe('pass');
    expect(statusAfter(task, book('1.25'))).toBe('fail');
    expect(statusAfter(task, {})).toBe('fail');
  });

  const setup = (changes: object) => ({ setup: { ...EXAMPLE.setup, ...changes } });
  const sheet = (rows: unknown[][]) =>
    setup({ workbooks: [{ path: 'a.xlsx', sheets: [{ name: 'S', rows }] }] });
  const twice = ['a', 'b'].map((path) => ({ name: 'file', path, as: 'text' }));
  test.each<[object, RegExp]>([
    [{ lineage: { origin: 'built-in' } }, /has no field "lineage". Its fields are instruction/],
    [{ family: undefined }, /^family: is missing/],
    [setup({ open: '../x' }), /^setup.open: must be a path such as/],
    [
      setup({ open: 'missing.txt' }),
      /^setup.open: \/home\/user\/missing.txt is not a file that the setup makes/,
    ],
    [setup({ folders: [`~/${LIST}`] }), /^setup.folders\[0\]: .* also given at setup.files\[0\].path/],
    [setup({ folders: [`${LIST}/inner`] }), /is a file, so nothing can be inside it/],
    [setup({ folders: ['/etc/x'] }), /Put it below \/home\/user/],
    [sheet([['=1+1']]), /rows\[0\]\[0\]: would be stored as text/],
    [sheet([[{}]]), /rows\[0\]\[0\]: must be of type string or number or null/],
    [
      checking({ kind: 'same-contents', path: 'a', original: 'b' }),
      /^verifier.checks\[0\]: The setup writes no file/,
    ],
    [checking({ kind: 'json-equals', path: 'a', json: 'word' }), /must be JSON text/],
    [
      checking({ kind: 'cells', path: 'a', sheet: 'S', cells: [{ cell: 'A1' }, { cell: 'A1' }] }),
      /A1 is listed twice/,
    ],
    [checking({ kind: 'script', inputs: twice, source: 'return true' }), /The name "file" is taken/],
    [checking({ kind: 'entry', path: 'a', is: 'file' }, ['~/**']), /cannot be left unguarded/],
    [checking({ kind: 'entry', path: 'a', is: 'file' }, ['*.txt']), /The only pattern is/],
    [{ verifier: { checks: [], mayChange: [] } }, /Nothing checks the goal/],
    [
      { solutions: [{ steps: [{ do: 'script', script: 'true' }] }] },
      /^solutions\[0\].steps\[0\]: .* mouse and keyboard/,
    ],
    [{ solutions: [{ steps: [{ do: 'give-up' }] }] }, /Giving up fails a task that can be done/],
    [{ infeasible: 'No eggs.' }, /must be give-up/],
  ])('is refused with the place and the cure: %j', (changes, message) => {
    expect(() => compile(changes)).toThrow(message);
  });
});

test('the JSON Schema has nothing that structured output refuses', () => {
  const text = JSON.stringify(jsonSchemaOf(submissionSchema));
  expect(text).toContain('"const":"same-contents"');
  expect(text).not.toMatch(/"(\$ref|oneOf|allOf|propertyNames)"|"additionalProperties":(?!false)/);
});

test('a tree is shown with what a selector needs', () => {
  const node = (role: string, name: string, parent: number, more = {}) => ({
    role,
    name,
    parent,
    states: [],
    box: [10, 20, 100, 40] as [number, number, number, number],
    ...more,
  });
  const tree = [
    node('dialog', 'Save', -1, { states: ['active'] }),
    node('panel', '', 0),
    node('text', '', 1, { text: 'a\nb' }),
    node('text', '', 1),
  ];
  expect(treeText(tree)).toBe(
    'dialog "Save" [active] @60,40\n text "" text="a\\nb" @60,40\n text "" nth=1 @60,40',
  );
  expect(treeText(tree, { maxLines: 1 })).toMatch(/\n… and 2 more elements$/);
});
