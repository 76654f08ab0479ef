import { expect, test } from 'vitest';
import type { CellValue } from '../../model/verifier.ts';
import type { CheckOf } from '../graph.ts';
import { sameNumberFormat } from '../readers/xlsx/number-format.ts';
import { cell, runCheck, STYLE, xlsx } from '../testing.ts';

type Case = [name: string, expected: CheckOf<'cells'>['cells'][string], xml: string];

const sum = cell('A1', 3, { formula: 'SUM(B1:B2)' });
const checkA1 = (A1: Case[1], xml: string) =>
  runCheck({ kind: 'cells', sheet: 'S', cells: { A1 } }, xlsx({ S: xml }));

test.each<Case>([
  ['1 as 1.0', { value: 1 }, '<c r="A1"><v>1.0</v></c>'],
  ['float noise', { value: 0.1 + 0.2 }, cell('A1', 0.3)],
  ['noise round zero', { value: 0.1 + 0.2 - 0.3 }, cell('A1', 0)],
  ['noise from a difference', { value: 10_000.1 - 10_000 }, cell('A1', 0.1)],
  ['a missing cell as empty', { value: null }, ''],
  ['empty text as empty', { value: null }, cell('A1', '')],
  ['absent bold as false', { format: { bold: false } }, cell('A1', 1)],
  [
    'bold that is switched off',
    { format: { bold: false, underline: false } },
    cell('A1', 1, { style: STYLE.boldOff }),
  ],
  [
    'an escaped format',
    { format: { numberFormat: 'yyyy-mm-dd' } },
    cell('A1', 1, { style: STYLE.escapedDate }),
  ],
  ['a formula in other case and spacing', { formula: '= sum( b1:b2 )', value: 3 }, sum],
  ['any formula', { formula: true }, sum],
  ['TRUE() as a plain boolean', { value: true, formula: false }, '<c r="A1" t="b"><f>TRUE()</f><v>1</v></c>'],
])('cells accepts %s', (_name, expected, xml) => {
  expect(checkA1(expected, xml).passed).toBe(true);
});

test.each<Case>([
  ['the text 1 for the number', { value: 1 }, cell('A1', '1')],
  ['1 for true', { value: true }, cell('A1', 1)],
  ['0 for empty', { value: null }, cell('A1', 0)],
  ['a digit appended', { value: 1234.56 }, cell('A1', 1234.561)],
  ['a cent in a billion', { value: 1e9 + 0.01 }, cell('A1', 1e9 + 0.02)],
  ['the last digit of an identifier', { value: 400_638_133_393_101 }, cell('A1', 400_638_133_393_102)],
  ['another tiny number', { value: 1e-12 }, cell('A1', 2e-12)],
  ['another case', { value: 'Leeds' }, cell('A1', 'leeds')],
  ['a value for a formula', { formula: true, value: 3 }, cell('A1', 3)],
  ['a formula for a value', { formula: false }, sum],
  ['another range', { formula: 'SUM(B1:B3)' }, sum],
  ['a right formula with a wrong result', { formula: true, value: 4 }, sum],
  ['other case in a string', { formula: 'LEN("a b")' }, cell('A1', 3, { formula: 'LEN("A b")' })],
  ['other spaces in a string', { formula: 'LEN("a b")' }, cell('A1', 3, { formula: 'LEN("ab")' })],
  ['italic for bold', { format: { bold: true } }, cell('A1', 1, { style: STYLE.italic })],
  ['other decimals', { format: { numberFormat: '0.00%' } }, cell('A1', 1, { style: STYLE.percent })],
])('cells refuses %s', (_name, expected, xml) => {
  const result = checkA1(expected, xml);
  expect(result).toMatchObject({ passed: false, reason: expect.stringContaining('S!A1') });
  expect(result.found).not.toBe(result.expected);
});

test.each([
  ['[$$-409]#,##0.00', '"$"#,##0.00', true],
  ['[$-409]d mmm', 'D\\ MMM', true],
  ['[$€-407]0', '[$£-809]0', false],
  ['0%', '0"%"', false],
  ['0.00', '#,##0.00', false],
  ['dd.mm.yyyy', 'dd/mm/yyyy', false],
  ['0 "m"', '0 "M"', false],
])('number formats %s and %s are the same: %s', (a, b, same) => {
  expect(sameNumberFormat(a, b)).toBe(same);
});

test('sheet-equals compares the whole sheet', () => {
  const rows: CellValue[][] = [['Cost', null], [0.1 + 0.2], [2]];
  const passes = (rowOrder: 'exact' | 'any', ...cells: string[]) =>
    runCheck(
      { kind: 'sheet-equals', sheet: 'S', rows, rowOrder },
      xlsx({ S: cell('A1', 'Cost') + cells.join('') }),
    ).passed;
  expect(passes('exact', cell('A2', 0.3), cell('A3', 2), cell('F9', ''))).toBe(true);
  expect(passes('exact', cell('A2', 0.3), cell('A3', 2), cell('F9', 0))).toBe(false);
  expect(passes('exact', cell('A2', 2), cell('A3', 0.3))).toBe(false);
  expect(passes('any', cell('A2', 2), cell('A3', 0.3))).toBe(true);
  expect(passes('any', cell('A2', '2'), cell('A3', 0.3))).toBe(false);
  expect(passes('any', cell('A2', 2))).toBe(false);
});

test('sheets are found by exact name, and listed in order', () => {
  const book = xlsx({ 'R&amp;D': '', Plan: '' });
  expect(runCheck({ kind: 'sheet-names', names: ['R&D', 'Plan'] }, book).passed).toBe(true);
  expect(runCheck({ kind: 'sheet-names', names: ['Plan', 'R&D'] }, book).reason).toMatch(/another order/);
  expect(runCheck({ kind: 'cells', sheet: 'plan', cells: { A1: { value: null } } }, book).passed).toBe(false);
});
