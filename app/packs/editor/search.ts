import type { Random } from '../../model/random.ts';
import type { SolutionStep } from '../../model/task.ts';
import { button, click, key, menu, type } from '../steps.ts';
import { GOODS, PLACES, SUBJECTS, TOPICS } from '../vocabulary.ts';
import { quotable } from '../wording.ts';

/** Each candidate costs a pass over the text, so a long document is not searched for every one of its words. */
const MAX_CANDIDATES = 200;

/** Blurs at least as much as the editor's search, which ignores case. */
const fold = (text: string): string =>
  text.normalize('NFKD').replaceAll(/\p{M}/gu, '').toUpperCase().toLowerCase();

const count = (text: string, part: string): number => text.split(part).length - 1;

/** Runs of letters and digits, with inner apostrophes and hyphens, so that "don" is no word of "don't". */
export const wordsOf = (text: string): string[] =>
  text.match(/[\p{L}\p{M}\p{N}_]+(?:['’-][\p{L}\p{M}\p{N}_]+)*/gu) ?? [];

/** A word whose replacement means the same whether or not case and word boundaries are heeded. */
export function findReplaceableWord(random: Random, text: string): string | undefined {
  const folded = fold(text);
  const uses = Map.groupBy(wordsOf(text), (word) => word);
  const words = random.shuffle([...uses.keys()].filter((word) => /^\p{L}{4,20}$/u.test(word)));
  const times = (word: string) => uses.get(word)?.length ?? 0;
  const safe = words.slice(0, MAX_CANDIDATES).filter((word) => count(folded, fold(word)) === times(word));
  return (random.chance(0.7) ? safe.find((word) => times(word) > 1) : undefined) ?? safe[0];
}

/** One of the items whose value a search of the text finds exactly once. */
export function findSoleValue<T extends { value: string }>(
  random: Random,
  text: string,
  items: readonly T[],
): T | undefined {
  const folded = fold(text);
  return random
    .shuffle(items)
    .slice(0, MAX_CANDIDATES)
    .find(
      ({ value }) =>
        quotable(value) && !value.includes('\\') && text.includes(value) && count(folded, fold(value)) === 1,
    );
}

/** Another value of the same sort: a number keeps its shape, and anything else becomes a word. */
export function otherValue(random: Random, value: string): string {
  const numeric = /^-?\d[\d.,]*$/.test(value);
  for (;;) {
    const other = numeric
      ? value.replaceAll(/\d/g, () => String(random.int(1, 9)))
      : random.pick(/^\p{Lu}/u.test(value) ? PLACES : [...GOODS, ...SUBJECTS, ...TOPICS]);
    if (fold(other) !== fold(value)) return other;
  }
}

export function replaceAllAndSave(from: string, to: string): SolutionStep[] {
  return [
    key('ctrl+r'),
    type(from),
    key('Tab'),
    type(to),
    click({ role: 'check box', name: 'Replace all in:' }),
    click({ role: 'push button', name: 'Replace All' }),
    key('Escape'),
    key('ctrl+s'),
  ];
}

export function replaceAllByMenus(from: string, to: string): SolutionStep[] {
  return [
    ...menu('Search', 'Find and Replace...'),
    type(from),
    key('Tab'),
    type(to),
    click({ role: 'check box', name: 'Replace all in:' }),
    button('Replace All'),
    button('Close'),
    ...menu('File', 'Save'),
  ];
}

/** For text that occurs once: the search bar selects it, and typing replaces the selection. */
export function findAndTypeOver(from: string, to: string): SolutionStep[] {
  return [
    ...menu('Search', 'Find'),
    type(from),
    key('Return'),
    key('Escape'),
    type(to),
    ...menu('File', 'Save'),
  ];
}
