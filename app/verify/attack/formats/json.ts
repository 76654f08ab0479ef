import { isDeepStrictEqual } from 'node:util';
import { applyEdits, type JSONPath, modify } from 'jsonc-parser';
import { readJson } from '../../readers/json.ts';
import { type Format, GUESS, MOST_PARTS, SLIP, spread, type Variant } from '../format.ts';
import { inOtherCase, numberSlips, quoted, withDigit, wrongValue } from '../values.ts';
import { TextFile } from './text-file.ts';

/** A value that holds no other, or a member that is gone. */
interface Leaf {
  path: JSONPath;
  old: unknown;
  value: unknown;
}

interface Walk {
  leaves: Leaf[];
  /** The items of each list that the solution added or moved. */
  lists: { path: JSONPath; items: unknown[]; indexes: number[] }[];
}

const pointerOf = (path: JSONPath) =>
  path.map((key) => `/${String(key).replaceAll('~', '~0').replaceAll('/', '~1')}`).join('') || 'the document';
const isObject = (value: unknown): value is object =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

function walk(old: unknown, value: unknown, path: JSONPath, found: Walk): Walk {
  if (Array.isArray(value) && (value.length > 0 || Array.isArray(old)))
    return walkList(Array.isArray(old) ? old : [], value, path, found);
  if (isObject(value) && (Object.keys(value).length > 0 || isObject(old))) {
    const [before, after] = [
      new Map(isObject(old) ? Object.entries(old) : []),
      new Map(Object.entries(value)),
    ];
    for (const key of new Set([...after.keys(), ...before.keys()]))
      walk(before.get(key), after.get(key), [...path, key], found);
  } else found.leaves.push({ path, old, value });
  return found;
}

function walkList(old: unknown[], items: unknown[], path: JSONPath, found: Walk): Walk {
  // Items are matched from both ends, so that one more or less does not make all that follow it look changed.
  const shared = Math.min(old.length, items.length);
  let tail = 0;
  while (tail < shared && isDeepStrictEqual(old.at(-1 - tail), items.at(-1 - tail))) tail += 1;
  const oldAt = (index: number) =>
    index >= items.length - tail ? items[index] : index < old.length - tail ? old[index] : undefined;
  for (const [index, item] of items.entries()) walk(oldAt(index), item, [...path, index], found);
  for (const item of old.slice(items.length - tail, old.length - tail))
    found.leaves.push({ path: [...path, items.length - tail], old: item, value: undefined });
  const earlier = new Set(old.map((item) => JSON.stringify(item)));
  const isPlaced = (index: number) =>
    oldAt(index) === undefined ||
    (!isDeepStrictEqual(oldAt(index), items[index]) && earlier.has(JSON.stringify(items[index])));
  found.lists.push({ path, items, indexes: [...items.keys()].filter(isPlaced) });
  return found;
}

function spoilt(value: unknown, spoil: (text: string) => string): unknown {
  if (typeof value === 'string') return spoil(value);
  if (typeof value === 'number') return Number(spoil(String(value)));
  return typeof value === 'boolean' ? !value : 0;
}

export const jsonFormat: Format = {
  name: 'JSON',
  holdsSettings: true,
  compare({ path: name, before, after, isBookkeeping }) {
    const file = new TextFile(after);
    if (!/\.json$/i.test(name) && !/^\s*[[{]/.test(file.text)) return undefined;
    const document = readJson(after);
    const found = walk(before?.length ? readJson(before) : undefined, document, [], {
      leaves: [],
      lists: [],
    });
    const leaves = found.leaves.filter(({ path }) => !isBookkeeping(pointerOf(path)));
    const changed = leaves.filter(({ old, value }) => !isDeepStrictEqual(old, value));

    function variants(): Variant[] {
      const made = file.equivalents();
      const add = (
        kind: Variant['kind'],
        path: JSONPath,
        words: string,
        value: unknown,
        { inserts = false, ...more }: Partial<Variant> & { inserts?: boolean } = {},
      ) =>
        made.push({
          kind,
          name: `${pointerOf(path)} ${words}`,
          parts: changed
            .map((leaf) => pointerOf(leaf.path))
            .filter((part) => path.length === 0 || `${part}/`.startsWith(`${pointerOf(path)}/`)),
          bytes() {
            const bytes = file.write(
              applyEdits(file.text, modify(file.text, path, value, { isArrayInsertion: inserts })),
            );
            // An edit to a key that occurs twice may have no effect.
            return bytes.length > 0 && isDeepStrictEqual(readJson(bytes), document) ? undefined : bytes;
          },
          ...more,
        });
      const set = (kind: Variant['kind'], { path, value }: Leaf, wrong: unknown, more?: Partial<Variant>) =>
        add(kind, path, `is ${quoted(wrong)}, not ${quoted(value)}`, wrong, more);

      const thorough = new Set(spread(changed));
      for (const leaf of new Set([...spread(changed, MOST_PARTS), ...thorough])) {
        const { path, old, value } = leaf;
        add('near-miss', path, 'is as it was', old, {
          inserts: value === undefined && typeof path.at(-1) === 'number',
        });
        if (value === undefined) continue;
        set('near-miss', leaf, spoilt(value, wrongValue), GUESS);
        if (!thorough.has(leaf) || typeof value === 'object') continue;
        if (typeof value !== 'boolean') set('near-miss', leaf, spoilt(value, withDigit), GUESS);
        if (typeof value === 'number')
          for (const slip of numberSlips(value)) set('near-miss', leaf, slip, SLIP);
        if (typeof value !== 'string') set('near-miss', leaf, JSON.stringify(value));
        else if (inOtherCase(value)) set('near-miss', leaf, inOtherCase(value), { freedom: 'letter-case' });
      }
      for (const { path, items, indexes } of spread(found.lists.filter((list) => list.indexes.length > 0))) {
        const [first = 0, last = first] = spread(indexes, 2);
        add('near-miss', path, `lacks its item ${last}`, items.toSpliced(last, 1));
        add('near-miss', path, `has its item ${last} twice`, items.toSpliced(last, 0, items[last]));
        add(
          'near-miss',
          path,
          `has its items ${first} and ${last} swapped`,
          items.with(first, items[last]).with(last, items[first]),
          { freedom: 'row-order' },
        );
      }
      const kept = leaves.filter(({ old, value }) => isDeepStrictEqual(old, value));
      for (const leaf of spread(kept, MOST_PARTS)) set('side-effect', leaf, spoilt(leaf.value, wrongValue));
      const number = kept.find(({ value }) => typeof value === 'number');
      if (number) set('side-effect', number, JSON.stringify(number.value));
      if (isObject(document)) add('side-effect', ['stray'], 'is added', true);
      return made;
    }
    return {
      parts: new Map(changed.map(({ path, value }) => [pointerOf(path), JSON.stringify(value ?? null)])),
      variants,
    };
  },
};
