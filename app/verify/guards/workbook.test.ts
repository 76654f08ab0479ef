import { describe, expect, test } from 'vitest';
import type { GuardOf } from '../graph.ts';
import { isEmpty, readWorkbook, type Cell } from '../readers/workbook.ts';
import { cell, fixture, runGuard, STYLE, xlsx } from '../testing.ts';
import { guardWorkbook } from './workbook.ts';

const NOTHING: GuardOf<'workbook'> = { kind: 'workbook', mayChange: [] };

const allowing = (range: string, aspect: 'content' | 'format' | 'both'): GuardOf<'workbook'> => ({
  kind: 'workbook',
  mayChange: [{ sheet: 'S', range, aspect }],
});
const passes = (guard: GuardOf<'workbook'>, start: string, end: string) =>
  runGuard(guard, xlsx({ S: start }), xlsx({ S: end })).passed;

describe.each(['xlsxwriter', 'openpyxl'])('%s.xlsx, saved again by Calc', (name) => {
  test('is unchanged', () => {
    expect(runGuard(NOTHING, fixture(name), fixture(`${name}.resaved`)).reason).toBe('Nothing else changed.');
  });

  test('fails on any one damaged cell', () => {
    const start = readWorkbook(fixture(name));
    const end = readWorkbook(fixture(`${name}.resaved`));
    const cells = end.sheets[0]?.cells ?? new Map<string, Cell>();
    const used = [...cells].filter(([, original]) => !isEmpty(original));
    expect(used.length).toBeGreaterThan(30);
    for (const [address, original] of used) {
      const { format } = original;
      for (const damage of [
        { value: null, formula: undefined },
        original.formula === undefined ? { value: 'wrong' } : { formula: undefined },
        { format: { ...format, bold: !format.bold } },
        { format: { ...format, italic: !format.italic } },
        { format: { ...format, underline: !format.underline } },
        { format: { ...format, numberFormat: '0.0000' } },
      ]) {
        cells.set(address, { ...original, ...damage });
        expect(guardWorkbook(NOTHING, start, end).reason).toContain(`Stock!${address} was changed`);
      }
      cells.set(address, original);
    }
  });
});

test('an allowance covers its own range and aspect alone', () => {
  const bold = { style: STYLE.bold };
  expect(passes(allowing('A1:B2', 'content'), cell('B2', 1), cell('B2', 2))).toBe(true);
  expect(passes(allowing('A1:B2', 'content'), cell('B2', 1), cell('B2', 2, bold))).toBe(false);
  expect(passes(allowing('A1:B2', 'format'), cell('B2', 1), cell('B2', 1, bold))).toBe(true);
  expect(passes(allowing('A1:B2', 'format'), cell('B2', 1), cell('B2', 2, bold))).toBe(false);
  expect(passes(allowing('A1:B2', 'both'), cell('B2', 1), cell('B2', 2, bold))).toBe(true);
  expect(passes(allowing('A1:B2', 'both'), '', cell('B3', 2))).toBe(false);
  expect(
    runGuard(allowing('A1', 'both'), xlsx({ S: '', T: '' }), xlsx({ S: '', T: cell('A1', 1) })).passed,
  ).toBe(false);
});

test('formats that cannot be seen, or that Calc chooses, are free', () => {
  expect(passes(NOTHING, '', cell('A1', '', { style: STYLE.bold }))).toBe(true);
  expect(passes(allowing('A1', 'content'), '', cell('A1', 1, { formula: 'B1', style: STYLE.percent }))).toBe(
    true,
  );
  const saved = `<c r="A1" t="b" s="${STYLE.boolean}"><f>TRUE()</f><v>1</v></c>`;
  expect(passes(NOTHING, '<c r="A1" t="b"><v>1</v></c>', saved)).toBe(true);
});

test('bold on part of a cell is a change', () => {
  const part = '<c r="A1" t="inlineStr"><is><r><t>a</t></r><r><rPr><b/></rPr><t>b</t></r></is></c>';
  expect(runGuard(NOTHING, xlsx({ S: cell('A1', 'ab') }), xlsx({ S: part })).found).toContain('bold on "b"');
});

test('formulas may follow a renamed sheet, but strings in them may not', () => {
  const guard: GuardOf<'workbook'> = { ...NOTHING, renamedSheets: [{ from: 'Old', to: "Q1's plan" }] };
  const start = xlsx({ Old: '', S: cell('A1', 0, { formula: 'Old!A1+LEN("Old!A1")' }) });
  const end = (formula: string) => xlsx({ "Q1's plan": '', S: cell('A1', 6, { formula }) });
  expect(runGuard(guard, start, end(`'Q1''s plan'!A1+LEN("Old!A1")`)).passed).toBe(true);
  expect(runGuard(guard, start, end(`'Q1''s plan'!A1+LEN("'Q1''s plan'!A1")`)).passed).toBe(false);
  expect(runGuard(guard, start, start).passed).toBe(true);
  expect(runGuard(guard, start, xlsx({ Old: '', "Q1's plan": '', S: '' })).passed).toBe(false);
});

test.each([
  [{ A: '', B: '', C: '' }, 'Sheet C was added.'],
  [{ A: '' }, 'Sheet B was removed or renamed.'],
  [{ B: '', A: '' }, 'The sheets were put in another order.'],
])('sheets %j fail', (sheets, reason) => {
  expect(runGuard(NOTHING, xlsx({ A: '', B: '' }), xlsx(sheets))).toMatchObject({ passed: false, reason });
});
