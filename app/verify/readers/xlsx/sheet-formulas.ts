import { UnreadableError } from '../unreadable.ts';
import { addressOf, contains, parseRange, type Position, type Range } from './address.ts';
import { moveFormula } from './formula.ts';
import { attribute, textOf, type XmlElement } from './xml.ts';

/** Calc's own limit is 8,192 tokens, and Excel's is as many characters. */
const MAX_FORMULA_LENGTH = 65_536;

/** Gives each cell of a sheet its formula. A shared or array formula is written only in the first of its cells. */
export class SheetFormulas {
  readonly #shared = new Map<string | undefined, { formula: string; at: Position }>();
  #arrays: { formula: string; range: Range }[] = [];

  /** Cells must come row by row. One with no formula gives the empty string. */
  read(element: XmlElement | undefined, at: Position): string {
    const formula = textOf(element);
    if (formula.length > MAX_FORMULA_LENGTH)
      throw new UnreadableError(`The formula in ${addressOf(at)} is too long.`);
    const type = attribute(element, 't');
    if (type === 'shared') return this.#readShared(attribute(element, 'si'), formula, at);
    const range = type === 'array' ? parseRange(attribute(element, 'ref') ?? '') : undefined;
    if (range)
      this.#arrays = [...this.#arrays.filter((array) => array.range.last.row >= at.row), { formula, range }];
    return formula || (this.#arrays.find((array) => contains(array.range, at))?.formula ?? '');
  }

  #readShared(index: string | undefined, formula: string, at: Position): string {
    if (formula !== '') {
      this.#shared.set(index, { formula, at });
      return formula;
    }
    const origin = this.#shared.get(index);
    if (!origin) throw new UnreadableError(`The shared formula in ${addressOf(at)} is missing.`);
    return moveFormula(origin.formula, origin.at, at);
  }
}
