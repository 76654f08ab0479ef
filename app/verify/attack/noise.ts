import { WORD } from './formats/row-changes.ts';

/** Two runs a moment apart agree on most of a time stamp, yet none of it is the solution's work. */
const TIME_STAMP =
  /\d{4}-\d\d-\d\d(?:[T _]\d\d:?\d\d[\d:.,]*(?:Z| ?[+-]\d\d:?\d\d)?)?|\d+[/.]\d+[/.]\d+|(?:\w{3},? +(?:\w{3} +\d+|\d+ \w{3} \d{4}) +)?\d\d?:\d\d[\d:.,]*(?: [AP]M)?(?: [A-Z]{3,4}| [+-]\d{4})?(?: \d{4})?/g;

/** The word at `at` of a row that differs between two runs, if that word is the same in both and no part of a time. */
export function steadyWord(row: string, again: string, at: number): string | undefined {
  const words = [...row.matchAll(WORD)];
  const others = again.match(WORD) ?? [];
  const place = words.findIndex(({ index }) => index === at);
  const isTime = row
    .matchAll(TIME_STAMP)
    .some(({ index, 0: stamp }) => at >= index && at < index + stamp.length);
  return !isTime && words.length === others.length && words[place]?.[0] === others[place]
    ? others[place]
    : undefined;
}
