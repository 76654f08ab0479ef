import type { CellValue } from '../../model/verifier.ts';
import { withUnixLineEnds } from '../readers/text.ts';

/** Spreadsheets save 15 significant digits, and a sum taken in another order loses a few of those. */
const RELATIVE_NOISE = 1e-13;
/** What is left when nearly equal amounts cancel, as in 0.1 + 0.2 - 0.3. */
const ABSOLUTE_NOISE = 1e-10;

/** Equal in type and in value. Empty text is an empty cell, and so is a missing one. */
export function sameValue(a: CellValue | undefined, b: CellValue | undefined): boolean {
  if (typeof a === 'number' && typeof b === 'number') return sameNumber(a, b);
  if (typeof a === 'string' && typeof b === 'string')
    return a === b || withUnixLineEnds(a) === withUnixLineEnds(b);
  return (a ?? '') === (b ?? '');
}

function sameNumber(a: number, b: number): boolean {
  const size = Math.max(Math.abs(a), Math.abs(b));
  // Long whole numbers are identifiers, in which every digit that is saved counts.
  if (Number.isInteger(a) && Number.isInteger(b) && size < 1e16)
    return a.toPrecision(15) === b.toPrecision(15);
  const gap = Math.abs(a - b);
  if (gap <= RELATIVE_NOISE * size) return true;
  // Two tiny measurements, such as 1e-12 and 2e-12, are not noise round zero.
  return gap <= ABSOLUTE_NOISE && (a === 0 || b === 0 || gap <= 1e-9 * size);
}
