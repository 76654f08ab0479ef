import { EMPHASES, sheetNamesOf } from '../../verify/checks/workbook.ts';
import { sameContent, sameFormat } from '../../verify/guards/workbook.ts';
import { type Cell, cellAt, isEmpty, type Workbook } from '../../verify/readers/workbook.ts';
import { addressOf } from '../../verify/readers/xlsx/address.ts';
import { PLAIN } from '../../verify/readers/xlsx/styles.ts';

/** A cell that holds something before or after. */
export interface CellChange {
  sheet: number;
  place: string;
  was: Cell;
  is: Cell;
  edited: boolean;
  reformatted: boolean;
}

export interface SheetChange {
  index: number;
  name: string;
  /** Its name before, or nothing for a new sheet. */
  was: string | undefined;
}

/** Compares as the workbook guard does, so what Calc changes by itself on saving is no change. */
export function workbookChange(before: Workbook, after: Workbook) {
  const [oldNames, names] = [sheetNamesOf(before), sheetNamesOf(after)];
  const sheets = names.map((name, index): SheetChange => {
    const replaced = oldNames[index];
    return {
      index,
      name,
      was: oldNames.includes(name)
        ? name
        : replaced !== undefined && !names.includes(replaced)
          ? replaced
          : undefined,
    };
  });
  const renames = new Map(
    sheets.flatMap(({ name, was }) => (was === undefined || was === name ? [] : [[was, name] as const])),
  );

  const cells = after.sheets.flatMap((sheet, index) => {
    const old = before.sheets.find(({ name }) => name === sheets[index]?.was);
    const used = new Map([...(old?.cells ?? []), ...sheet.cells].filter(([, cell]) => !isEmpty(cell)));
    return [...used.values()]
      .sort((a, b) => a.row - b.row || a.column - b.column)
      .map(({ row, column }): CellChange => {
        const was = old ? cellAt(old, { row, column }) : { row, column, value: null, format: PLAIN };
        const is = cellAt(sheet, { row, column });
        const edited = !sameContent(was, is, renames);
        const reformatted = !isEmpty(is) && !sameFormat(was, is, edited);
        return { sheet: index, place: `${sheet.name}!${addressOf(is)}`, was, is, edited, reformatted };
      });
  });

  const parts = new Map<string, string>();
  if (names.join('\n') !== oldNames.join('\n')) parts.set('sheets', JSON.stringify(names));
  for (const { place, is, edited, reformatted } of cells) {
    if (edited) parts.set(place, JSON.stringify(is.value));
    if (reformatted)
      parts.set(
        `${place} format`,
        JSON.stringify([EMPHASES.map((aspect) => is.format[aspect]), is.format.numberFormat]),
      );
  }
  return { sheets, cells, parts };
}
