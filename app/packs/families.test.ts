import { posix } from 'node:path';
import { describe, expect, test } from 'vitest';
import { draftTask } from '../generate/draft.ts';
import type { SourceDocument } from '../model/document.ts';
import { Random } from '../model/random.ts';
import { setupStepSchema } from '../model/task.ts';
import { verifierSchema } from '../model/verifier.ts';
import { awkwardDocuments, cleanDesktop, textDocument } from '../testing/documents.ts';
import { lintVerifier } from '../verify/lint.ts';
import { editorFamilies } from './editor/index.ts';
import type { Draft, Family, Variety } from './family.ts';
import { filesFamilies } from './files/index.ts';

const families = [...filesFamilies, ...editorFamilies];

function drafts(family: Family, count: number, variety: Variety, documents: SourceDocument[] = []): Draft[] {
  return Array.from({ length: count }, (_, seed) =>
    family.draft({ random: new Random(seed), variety, documents, desktop: cleanDesktop }),
  );
}

const named = (name: string) => families.find((family) => family.name === name)!;
const quoted = ({ instruction }: Draft) => [...instruction.matchAll(/"([^"]*)"/g)].map((match) => match[1]);
const typed = ({ solution }: Draft) => solution.flatMap((step) => (step.do === 'type' ? [step.text] : []));
const checks = ({ verifier }: Draft) =>
  verifier.nodes.flatMap((node) => (node.type === 'check' ? [node.check] : []));
const written = ({ setup }: Draft) => setup.filter((step) => step.do === 'write');

describe.each(families)('$name', (family) => {
  const builtIn = drafts(family, 120, 'full');
  const own = drafts(family, 60, 'full', awkwardDocuments);

  test('makes well-formed tasks whose typed text and clicked rows are quoted in the instruction', () => {
    for (const draft of [...builtIn, ...own]) {
      setupStepSchema.array().parse(draft.setup);
      expect(lintVerifier(verifierSchema.parse(draft.verifier))).toEqual([]);
      const rows = draft.solution.flatMap((step) =>
        'target' in step && step.target.role === 'table cell' ? [step.target.name] : [],
      );
      expect(quoted(draft)).toEqual(expect.arrayContaining([...typed(draft), ...rows]));
      expect(draft.solution.length).toBeLessThanOrEqual(draft.difficulty === 'hard' ? 11 : 8);

      const paths = written(draft).map(({ path }) => path.toLowerCase());
      expect(new Set(paths).size).toBe(paths.length);
      expect(paths.filter((path) => posix.basename(path).startsWith('.'))).toEqual([]);
    }
  });

  test('has a second solution that shares at most half of its steps with the first, and fits the step limit', () => {
    for (const seed of Array(60).keys()) {
      const context = {
        variety: 'full',
        documents: seed % 2 ? awkwardDocuments : [],
        desktop: cleanDesktop,
      } as const;
      const { solutions, maxSteps } = draftTask(family, String(seed), context);
      const [first, second] = solutions.map(({ steps }) => steps.map((step) => JSON.stringify(step)));
      expect(second!.length).toBeLessThan(maxSteps);
      expect(2 * second!.filter((step) => first!.includes(step)).length).toBeLessThanOrEqual(second!.length);
    }
  });

  test('repeats itself for a seed, and otherwise varies', () => {
    expect(drafts(family, 5, 'full', awkwardDocuments)).toEqual(own.slice(0, 5));
    expect(new Set(builtIn.map(({ instruction, setup }) => JSON.stringify([instruction, setup]))).size).toBe(
      120,
    );
  });

  test('keeps to two wordings in the basic variety, and uses all in the full one', () => {
    const basic = new Set(drafts(family, 30, 'basic').map(({ wording }) => wording));
    expect([...basic].toSorted()).toEqual([`${family.name}.1`, `${family.name}.2`]);
    const parts = builtIn.flatMap(({ wording }) => wording.split('+'));
    expect(new Set(parts.filter((part) => part.startsWith(family.name))).size).toBeGreaterThanOrEqual(6);
    const distracted = parts.filter((part) => part.startsWith('aside')).length;
    expect(distracted).toBeGreaterThan(40);
    expect(distracted).toBeLessThan(80);
  });

  test('names exactly the documents that it puts in the desktop', () => {
    expect(builtIn.flatMap(({ sources }) => sources)).toEqual([]);
    expect(own.filter(({ sources }) => sources.length > 0).length).toBeGreaterThan(30);
    for (const draft of own) {
      const contents = written(draft).map(({ base64 }) => Buffer.from(base64, 'base64'));
      const present = awkwardDocuments.filter((document) =>
        contents.some(
          (bytes) =>
            bytes.equals(document.bytes) || (document.kind === 'text' && String(bytes) === document.text),
        ),
      );
      expect(draft.sources).toEqual(present.map(({ name }) => name).toSorted());
    }
  });
});

/** The basic drafts that have this document open in the editor. */
function editing(family: string, document: SourceDocument): Draft[] {
  return drafts(named(family), 20, 'basic', [document]).filter(({ setup }) =>
    setup.some((step) => step.do === 'launch' && step.argv[1]?.endsWith(`/${document.name}`)),
  );
}

test('a word is replaced only where case and word boundaries cannot matter', () => {
  const document = textDocument(
    'words.txt',
    'Port port; ship shipping; café cafe; well-known well; dock, dock.\n',
  );
  const found = editing('replace-word', document);
  expect(new Set(found.map((draft) => typed(draft)[0]))).toEqual(new Set(['dock', 'shipping']));
  const draft = found.find((one) => typed(one)[0] === 'dock')!;
  const to = typed(draft)[1];
  expect(checks(draft)).toEqual([
    { kind: 'text-equals', text: `Port port; ship shipping; café cafe; well-known well; ${to}, ${to}.\n` },
  ]);
});

test('a line is appended on a line of its own, with or without a final newline before it', () => {
  for (const [text, returns] of [
    ['one\r\ntwo\r\n', 0],
    ['one\r\ntwo', 1],
  ] as const) {
    const [draft] = editing('append-line', textDocument('list.txt', text));
    expect(checks(draft!)).toEqual([{ kind: 'text-equals', text: `one\ntwo\n${typed(draft!)[0]}` }]);
    expect(draft!.solution.filter((step) => step.do === 'key' && step.keys === 'Return')).toHaveLength(
      returns,
    );
  }
});

test('a JSON value keeps its type, and a value that occurs twice is never chosen', () => {
  const found = editing(
    'change-json-value',
    textDocument('a.json', '{"a": {"port": 8080}, "b": "xy", "c": "xy"}'),
  );
  expect(found.length).toBeGreaterThan(10);
  for (const draft of found) {
    const value = { a: { port: Number(typed(draft)[1]) }, b: 'xy', c: 'xy' };
    expect(checks(draft)).toEqual([{ kind: 'json-equals', pointer: '', value }]);
  }
});

test('a document that does not suit a family is not opened', () => {
  expect(editing('change-json-value', textDocument('broken.json', '{"port": 80'))).toEqual([]);
  expect(editing('append-line', textDocument('empty.txt', ''))).toEqual([]);
  expect(editing('overwrite-text', textDocument('wide.txt', 'x'.repeat(50_000)))).toEqual([]);
});

test('a setting is turned to the opposite of its real value', () => {
  const editorSettings = { 'word-wrap': 'true', 'auto-indent': 'true', 'show-line-numbers': 'true' };
  const desktop = { ...cleanDesktop, editorSettings };
  const draft = named('toggle-setting').draft({
    random: new Random(1),
    variety: 'basic',
    documents: [],
    desktop,
  });
  expect(draft.instruction).toMatch(/^(Turn off|Disable) /);
  expect(checks(draft)).toMatchObject([{ value: 'false', unset: 'true' }]);
});

test('a title above a table, or spaces round its fields, do not change what a column is called', () => {
  const document = textDocument(
    'stock.csv',
    'Stock in May,\n\nFruit, Crates\npear, 12\nplum, 37\nquince, 58\n',
  );
  const made = drafts(named('change-csv-value'), 30, 'basic', [document]).filter(({ sources }) => sources[0]);
  expect(made.length).toBeGreaterThan(10);
  for (const draft of made) {
    expect(quoted(draft)).toContain(/^\d+$/.test(typed(draft)[0]) ? 'Crates' : 'Fruit');
  }
});
