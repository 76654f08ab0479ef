import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { strFromU8, strToU8, unzipSync, zipSync } from 'fflate';
import { describe, expect, test } from 'vitest';
import { draftTask } from '../../generate/draft.ts';
import type { SourceDocument } from '../../model/document.ts';
import { Random } from '../../model/random.ts';
import { awkwardDocuments, cleanDesktop } from '../../testing/documents.ts';
import { checkCells, checkSheetNames } from '../../verify/checks/workbook.ts';
import { lintVerifier } from '../../verify/lint.ts';
import { readWorkbook } from '../../verify/readers/workbook.ts';
import { addressOf, contains, parseAddress, parseRange } from '../../verify/readers/xlsx/address.ts';
import type { Draft, Family, Variety } from '../family.ts';
import { isAmount } from './blocks.ts';
import { openBook } from './book.ts';
import { setCell } from './cells.ts';
import { enterFormula } from './formula.ts';
import { calcFamilies } from './index.ts';

const sample = (name: string) =>
  readFileSync(join(import.meta.dirname, '../../../fixtures/documents/workbooks', name));
const workbook = (name: string, bytes: Uint8Array = sample(name)): SourceDocument => ({
  kind: 'workbook',
  name,
  bytes,
  sheets: [],
});
const csv = (name: string, rows: string[][]): SourceDocument => ({
  kind: 'csv',
  name,
  rows,
  bytes: Buffer.from(rows.join('\n')),
});

const DOCUMENTS = [
  ...awkwardDocuments,
  ...['budget.xlsx', 'harvest log.xlsx', 'tools.xlsx'].map((name) => workbook(name)),
  csv('one cell.csv', [['=1+1']]),
  csv('a "ragged" one.csv', [['Title'], [''], ['code', 'count', ''], ['007', '-4', '0.5'], ['008', '0']]),
];

function drafts(family: Family, count: number, documents = DOCUMENTS, variety: Variety = 'full'): Draft[] {
  return Array.from({ length: count }, (_, seed) =>
    family.draft({ random: new Random(seed), variety, documents, desktop: cleanDesktop }),
  );
}

function openedBytes({ setup }: Draft): Buffer {
  const path = setup.find((step) => step.do === 'launch')?.argv[1];
  return Buffer.from(
    setup.filter((step) => step.do === 'write').find((step) => step.path === path)!.base64,
    'base64',
  );
}

const checksOf = ({ verifier }: Draft) =>
  verifier.nodes.flatMap((node) => (node.type === 'check' ? node.check : []));

/** The sample budget, with one piece of one part replaced. */
function budgetWith(part: string, from: string, to: string): Uint8Array {
  const parts = unzipSync(sample('budget.xlsx'));
  const xml = strFromU8(parts[`xl/${part}.xml`]!);
  expect(xml).toContain(from);
  return zipSync({ ...parts, [`xl/${part}.xml`]: strToU8(xml.replace(from, to)) });
}

describe.each(calcFamilies)('$name', (family) => {
  const all = drafts(family, 150);

  test('no check passes on the untouched workbook', () => {
    for (const draft of all) {
      expect(lintVerifier(draft.verifier)).toEqual([]);
      const start = readWorkbook(openedBytes(draft));
      const passed = checksOf(draft).map((check) =>
        check.kind === 'cells'
          ? checkCells(check, start).passed
          : check.kind !== 'sheet-names' || checkSheetNames(check, start).passed,
      );
      expect(new Set(passed), draft.instruction).toEqual(new Set([false]));
    }
  });

  test('the instruction asks for saving and quotes all that is typed', () => {
    for (const { instruction, solution } of all) {
      expect(instruction).toMatch(/\bsaved?\b/);
      expect(solution.at(-1)).toEqual({ do: 'key', keys: 'ctrl+s' });
      for (const { text } of solution.filter((step) => step.do === 'type'))
        expect(instruction).toContain(`"${text}"`);
    }
  });

  test('what is to be left alone may not change', () => {
    const distracted = all.filter(({ wording }) => wording.includes('aside'));
    expect(distracted.length).toBeGreaterThan(50);
    for (const { instruction, solution, verifier } of distracted) {
      const used = solution.map((step) =>
        step.do === 'type' ? step.text : 'target' in step ? step.target.name : '',
      );
      const unused = instruction
        .split('"')
        .filter((text, index) => index % 2 === 1 && !used.includes(text) && !text.endsWith('.xlsx'));
      expect(unused, instruction).toHaveLength(1);
      const cell = parseAddress(unused[0]!);
      const ranges = verifier.nodes.flatMap((node) =>
        node.type === 'guard' && node.guard.kind === 'workbook' ? node.guard.mayChange : [],
      );
      expect(ranges.filter(({ range }) => cell && contains(parseRange(range)!, cell))).toEqual([]);
    }
  });

  test("a user's workbook goes in unchanged, and is the only source", () => {
    const fromWorkbooks = all.filter(({ sources }) => sources[0]?.endsWith('.xlsx'));
    expect(fromWorkbooks.length).toBeGreaterThan(30);
    for (const draft of fromWorkbooks) {
      expect(draft.sources).toHaveLength(1);
      expect(openedBytes(draft).equals(sample(draft.sources[0]!))).toBe(true);
    }
  });

  test('equal seeds give equal drafts, and basic ones keep to two wordings', () => {
    expect(drafts(family, 10)).toEqual(all.slice(0, 10));
    const wordings = drafts(family, 20, [], 'basic').map(({ wording }) => wording);
    expect(new Set(wordings)).toEqual(new Set([`${family.name}.1`, `${family.name}.2`]));
  });
});

test('a formula is expected to give what arithmetic gives', () => {
  const results = {
    '=A1+B1': 8.5,
    '=A1-B1': 3.5,
    '=A1*B1': 15,
    '=SUM(A1:A2)': 4,
    '=AVERAGE(A1:A2)': 2,
    '=MAX(A1:A2)': 6,
    '=MIN(A1:A2)': -2,
  };
  const found = drafts(enterFormula, 80, [csv('numbers.csv', [['6', '2.5'], ['-2']])], 'basic')
    .filter(({ sources }) => sources.length > 0)
    .flatMap(checksOf)
    .flatMap((check) => (check.kind === 'cells' ? Object.values(check.cells) : []));
  expect(Object.fromEntries(found.map(({ formula, value }) => [formula, value]))).toEqual(results);
});

test.each([
  ['a protected sheet', 'worksheets/sheet1', '</sheetData>', '</sheetData><sheetProtection sheet="1"/>'],
  ['grouped tabs', 'worksheets/sheet2', '<sheetView ', '<sheetView tabSelected="1" '],
  ['a locked structure', 'workbook', '<bookViews>', '<workbookProtection lockStructure="1"/><bookViews>'],
  ['a read-only prompt', 'workbook', '<workbookPr', '<fileSharing readOnlyRecommended="1"/><workbookPr'],
  [
    'a lost table',
    'worksheets/sheet1',
    '</worksheet>',
    '<tableParts><tablePart r:id="rId1"/></tableParts></worksheet>',
  ],
])('a workbook with %s gives way to a built-in one', (_, part, from, to) => {
  const made = drafts(setCell, 5, [workbook('odd.xlsx', budgetWith(part, from, to))]);
  expect(made.flatMap(({ sources }) => sources)).toEqual([]);
});

test.each([
  ['merged', '</sheetData>', '</sheetData><mergeCells><mergeCell ref="A3:B3"/></mergeCells>'],
  [
    'validated',
    '</sheetData>',
    '</sheetData><dataValidations><dataValidation sqref="A1 B2:B1048576"/></dataValidations>',
  ],
  ['hidden', '<row r="3"', '<row hidden="1" r="3"'],
  ['array formula', '<f>B2-C2</f>', '<f t="array" ref="B3:B4">1</f>'],
])('%s cells are never a target', (_, from, to) => {
  const addresses = openBook(budgetWith('worksheets/sheet1', from, to))?.cells.map(addressOf);
  expect(addresses).toContain('C2');
  expect(addresses).not.toContain('B3');
});

test('goals are set on the sheet that opens, and hidden sheets have no tab', () => {
  const parts = unzipSync(budgetWith('workbook', '<workbookView ', '<workbookView activeTab="1" '));
  parts['xl/worksheets/sheet1.xml'] = strToU8(
    strFromU8(parts['xl/worksheets/sheet1.xml']!).replace('tabSelected="1"', ''),
  );
  expect(openBook(zipSync(parts))?.sheet).toBe('Summary');
  expect(openBook(budgetWith('workbook', 'name="Summary"', 'name="Summary" state="hidden"'))?.tabs).toEqual([
    'Budget',
  ]);
});

test('dates and formulas are not amounts, but prices are', () => {
  const row = openBook(sample('tools.xlsx'))!.cells.filter((cell) => cell.row === 4);
  expect(row.filter(isAmount).map(addressOf)).toEqual(['B4', 'C4']);
});

test("three families have a second solution, which fits the task's step limit and saves by the toolbar", () => {
  const context = { variety: 'full', documents: [], desktop: cleanDesktop } as const;
  const tasks = calcFamilies
    .flatMap((family) => Array.from({ length: 12 }, (_, seed) => draftTask(family, String(seed), context)))
    .filter(({ solutions }) => solutions.length === 2);
  expect(new Set(tasks.map(({ family }) => family))).toEqual(
    new Set(['emphasise-range', 'clear-range', 'rename-sheet']),
  );
  for (const { solutions, maxSteps } of tasks) {
    expect(solutions[1]!.steps.length).toBeLessThan(maxSteps);
    expect(solutions[1]!.steps.at(-1)).toMatchObject({ target: { name: 'Save' } });
  }
});
