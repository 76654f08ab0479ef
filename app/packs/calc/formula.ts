import type { Random } from '../../model/random.ts';
import { isEmpty, type Cell } from '../../verify/readers/workbook.ts';
import { addressOf } from '../../verify/readers/xlsx/address.ts';
import { key, type } from '../steps.ts';
import { isAmount, pickBlock, takesNumbers } from './blocks.ts';
import { calcFamily, select } from './family.ts';

const sum = (numbers: number[]) => numbers.reduce((total, number) => total + number, 0);

const FUNCTIONS = Object.entries({
  SUM: sum,
  AVERAGE: (numbers: number[]) => sum(numbers) / numbers.length,
  MAX: (numbers: number[]) => Math.max(...numbers),
  MIN: (numbers: number[]) => Math.min(...numbers),
});

const OPERATORS = Object.entries({
  '+': sum,
  '-': ([first = 0, ...rest]: number[]) => first - sum(rest),
  '*': (numbers: number[]) => numbers.reduce((product, number) => product * number, 1),
});

interface Calculation {
  formula: string;
  value: number;
  inputs: Cell[];
  target: Cell | undefined;
}

const numbersIn = (cells: Cell[]) => cells.map(({ value }) => Number(value));

/** A function of a stretch of one column, in the first blank below it or, under a long table, beside it. */
function ofColumn(random: Random, amounts: Cell[], blanks: Cell[]): Calculation | undefined {
  const block = pickBlock(random, amounts, { rows: 12, columns: 1 });
  const last = block?.cells.at(-1);
  if (!block || !last) return undefined;
  const [name, compute] = random.pick(FUNCTIONS);
  return {
    formula: `=${name}(${block.range})`,
    value: compute(numbersIn(block.cells)),
    inputs: block.cells,
    target:
      blanks.find(({ row, column }) => column === last.column && row > last.row) ?? blankBeside(last, blanks),
  };
}

/** Arithmetic on two neighbours in a row, in the first blank to their right. */
function ofRow(random: Random, amounts: Cell[], blanks: Cell[]): Calculation | undefined {
  const block = pickBlock(random, amounts, { rows: 1, columns: 2 });
  const last = block?.cells.at(-1);
  if (!block || !last) return undefined;
  const [operator, compute] = random.pick(OPERATORS);
  return {
    formula: `=${block.cells.map(addressOf).join(operator)}`,
    value: compute(numbersIn(block.cells)),
    inputs: block.cells,
    target: blankBeside(last, blanks),
  };
}

function blankBeside(cell: Cell, blanks: Cell[]): Cell | undefined {
  return blanks.find(({ row, column }) => row === cell.row && column > cell.column);
}

export const enterFormula = calcFamily({
  name: 'enter-formula',
  difficulty: 'medium',
  wordings: [
    'Enter the formula {formula} in cell {cell} and save the file.',
    'In {file}, give cell {cell} the formula {formula}, then save.',
    'Make {cell} calculate {formula} as a live formula and save the workbook.',
    'Could you put the formula {formula} into {cell} and save the spreadsheet?',
    'Cell {cell} should hold the formula {formula} in the saved file.',
    'Use {formula} as the formula for {cell}, and save your change.',
    'A formula is missing from {cell} of {file}. Fill in {formula} and save.',
  ],
  plan({ cells }, random) {
    // Only constants are inputs: the saved result of a formula may be stale, and could depend on the target.
    const amounts = cells.filter(isAmount);
    const blanks = cells.filter((cell) => isEmpty(cell) && takesNumbers(cell));
    const calculation = random
      .shuffle([ofColumn, ofRow])
      .map((make) => make(random, amounts, blanks))
      .find((made) => made?.target && Number.isFinite(made.value));
    if (!calculation?.target) return undefined;
    const { formula, value, inputs, target } = calculation;
    const address = addressOf(target);
    return {
      values: { cell: address, formula },
      steps: [...select(address), type(formula), key('Return')],
      edit: {
        label: `${address} holds ${formula} and its result`,
        range: address,
        // Calc gives a new formula the number format of its inputs.
        aspect: 'both',
        expected: { [address]: { formula, value } },
        cells: [target, ...inputs],
      },
    };
  },
});
