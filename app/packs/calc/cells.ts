import type { Random } from '../../model/random.ts';
import { isEmpty, type Cell } from '../../verify/readers/workbook.ts';
import { addressOf } from '../../verify/readers/xlsx/address.ts';
import { button, click, key, menu, type } from '../steps.ts';
import { GOODS, PLACES, TOPICS } from '../vocabulary.ts';
import { isAmount, isConstant, pickBlock } from './blocks.ts';
import { calcFamily, select } from './family.ts';
import { capital } from './tables.ts';

const BLOCK = { rows: 5, columns: 4 };
const EMPHASES = [
  { aspect: 'bold', word: 'bold', keys: 'ctrl+b', tool: 'Bold' },
  { aspect: 'italic', word: 'italic', keys: 'ctrl+i', tool: 'Italic' },
  { aspect: 'underline', word: 'underlined', keys: 'ctrl+u', tool: 'Underline' },
] as const;

function isPlainText(cell: Cell): boolean {
  return isConstant(cell) && typeof cell.value === 'string' && !cell.runs;
}

/** A value of the same kind as the old one, and for a number, of about its size. */
function otherValue(random: Random, old: Cell['value']): string | number {
  if (typeof old !== 'number') {
    return random.pick([...PLACES, ...GOODS, ...TOPICS].map(capital).filter((word) => word !== old));
  }
  const scale = Number.isInteger(old) ? 1 : 10;
  const most = Math.min(Math.max(Math.ceil(Math.abs(old)) * 2, 50), 999_999);
  for (;;) {
    const value = random.int(1, most * scale) / scale;
    if (Math.abs(value - old) >= 1) return value;
  }
}

export const setCell = calcFamily({
  name: 'set-cell',
  difficulty: 'easy',
  wordings: [
    'Set cell {cell} to {value} and save the file.',
    'In {file}, enter {value} in cell {cell}, then save.',
    'Change the contents of {cell} to {value} and save the workbook.',
    'Could you put {value} into cell {cell} and save the spreadsheet?',
    'Cell {cell} should read {value} in the saved file.',
    'Type {value} over what is now in {cell}, and save your change.',
    'The entry in {cell} of {file} is wrong. Correct it to {value} and save.',
  ],
  plan({ cells }, random) {
    const choices = cells.filter((cell) => isAmount(cell) || isPlainText(cell));
    if (choices.length === 0) return undefined;
    const cell = random.pick(choices);
    const address = addressOf(cell);
    const value = otherValue(random, cell.value);
    return {
      values: { cell: address, value: String(value) },
      steps: [...select(address), type(String(value)), key('Return')],
      edit: {
        label: `${address} holds ${value}`,
        range: address,
        aspect: 'content',
        expected: { [address]: { value, formula: false } },
        cells: [cell],
      },
    };
  },
});

export const emphasiseRange = calcFamily({
  name: 'emphasise-range',
  difficulty: 'easy',
  wordings: [
    'Make the cells {range} {style:bare} and save the file.',
    'In {file}, format the range {range} as {style:bare}, then save.',
    'Apply {style:bare} text to {range} and save the workbook.',
    'Could you set the text in {range} to {style:bare} and save the spreadsheet?',
    'The cells {range} should be {style:bare} in the saved file.',
    'Use {style:bare} type for everything in {range}, and save your change.',
    'The range {range} of {file} needs to stand out. Make it {style:bare} and save.',
  ],
  plan({ cells }, random) {
    const { aspect, word, keys, tool } = random.pick(EMPHASES);
    // The chord is a toggle, so no cell may have the emphasis already, even in a part of its text.
    const plain = cells.filter((cell) => !isEmpty(cell) && !cell.format[aspect] && !cell.runs);
    const block = pickBlock(random, plain, BLOCK);
    if (!block) return undefined;
    const { range } = block;
    // The guard frees the whole format of the range, so the check pins the rest of it.
    const expected = block.cells.map(
      (cell) => [addressOf(cell), { format: { ...cell.format, [aspect]: true } }] as const,
    );
    return {
      values: { range, style: word },
      steps: [...select(range), key(keys)],
      byMenus: [...select(range), click({ name: tool, within: { role: 'tool bar', name: 'Formatting' } })],
      edit: {
        ...block,
        label: `${range} is ${word}`,
        aspect: 'format',
        expected: Object.fromEntries(expected),
      },
    };
  },
});

export const clearRange = calcFamily({
  name: 'clear-range',
  difficulty: 'easy',
  wordings: [
    'Clear the cells {range} and save the file.',
    'In {file}, delete the contents of the range {range}, then save.',
    'Empty {range} without moving any other cell, and save the workbook.',
    'Could you erase what is in {range} and save the spreadsheet?',
    'The cells {range} should be blank in the saved file.',
    'Remove the entries from {range}, keep the cells in place, and save your change.',
    'The data in {range} of {file} is out of date. Wipe it and save.',
  ],
  plan({ cells }, random) {
    const filled = cells.filter((cell) => !isEmpty(cell));
    const block = pickBlock(random, filled, BLOCK);
    if (!block) return undefined;
    const { range } = block;
    const expected = block.cells.map((cell) => [addressOf(cell), { value: null, formula: false }] as const);
    return {
      values: { range },
      steps: [...select(range), key('Delete')],
      byMenus: [...select(range), ...menu('Sheet', 'Clear Cells...'), button('OK')],
      // "Clear" may or may not take the format with it.
      edit: { ...block, label: `${range} is empty`, aspect: 'both', expected: Object.fromEntries(expected) },
    };
  },
});
