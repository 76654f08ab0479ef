import type { Random } from '../../model/random.ts';
import type { Cell } from '../../verify/readers/workbook.ts';
import { addressOf } from '../../verify/readers/xlsx/address.ts';

/** A rectangle of at least two cells. */
export interface Block {
  range: string;
  cells: Cell[];
}

/** A block that is made only of `cells` and is at most of the given size, or nothing where no two are neighbours. */
export function pickBlock(
  random: Random,
  cells: readonly Cell[],
  most: { rows: number; columns: number },
): Block | undefined {
  const byAddress = new Map(cells.map((cell) => [addressOf(cell), cell]));
  for (const corner of random.shuffle(cells)) {
    const blocks: Block[] = [];
    for (let rows = 1; rows <= most.rows; rows++) {
      for (let columns = rows === 1 ? 2 : 1; columns <= most.columns; columns++) {
        const addresses = Array.from({ length: rows * columns }, (_, index) =>
          addressOf({
            row: corner.row + Math.floor(index / columns),
            column: corner.column + (index % columns),
          }),
        );
        const found = addresses.flatMap((address) => byAddress.get(address) ?? []);
        if (found.length < addresses.length) break;
        blocks.push({ range: `${addresses[0]}:${addresses.at(-1)}`, cells: found });
      }
    }
    if (blocks.length > 0) return random.pick(blocks);
  }
  return undefined;
}

export function isConstant(cell: Cell): boolean {
  return cell.value !== null && cell.formula === undefined && !cell.error;
}

/** Whether a number typed into the cell stays that number, and is shown as one: not as a date, text or percentage. */
export function takesNumbers({ format: { numberFormat } }: Cell): boolean {
  const codes = numberFormat.replaceAll(/"[^"]*"|[\\_*].|\[(?![hms]+\])[^\]]*\]|General|;@$/gi, '');
  return !/[ymdhs%@]|boolean/i.test(codes);
}

export function isAmount(cell: Cell): boolean {
  return isConstant(cell) && typeof cell.value === 'number' && takesNumbers(cell);
}
