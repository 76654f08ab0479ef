import { posix } from 'node:path';
import { HOME } from '../../model/paths.ts';
import type { AttackRecord } from '../../model/proof.ts';
import type { Freedom } from '../../model/task.ts';
import { isApplicationState } from '../build.ts';
import { isWithin } from '../graph.ts';
import type { Change, PathChange, Rules } from './change.ts';
import { type Edit, fileOf, FOLDER, type Item, sameItem } from './files.ts';
import { MOST_PARTS, spread, type Variant } from './format.ts';
import { inOtherCase, withDigit } from './values.ts';

/** Of the files that a solution changed, this many are attacked inside. Each of the others is undone and emptied. */
const MOST_OPENED_FILES = 8;
const MOST_BYSTANDERS = 12;

const PERMISSIONS = Array.from({ length: 9 }, (_, bit) => 1 << bit);
const GROUP_WRITE = 0o020;

export const STRAY_TEXT = 'stray\n';

/** A state near the one that a solution left. */
export interface Attack {
  kind: AttackRecord['kind'];
  name: string;
  /** The freedom that would make this near miss a right result. */
  freedom?: Freedom | undefined;
  guess?: Variant['guess'] | undefined;
  wordAt?: number | undefined;
  /** The parts of the change that it spoils. If they are all noise, it shows nothing. */
  parts: string[];
  /** The path, if it spoils that as a whole. It is then wrong even where no two runs write the same contents. */
  whole?: string | undefined;
  /** From the solution's end. Gives nothing if the state turns out to be no different. */
  edits: () => Edit[] | undefined;
}

export function shortPath(path: string): string {
  return isWithin(path, HOME) ? `~${path.slice(HOME.length)}` : path;
}

/** Derives attacks from what a solution changed. It never sees the verifier. */
export function attacksOn(change: Change, rules: Rules): Attack[] {
  const opened = new Set(
    spread(
      change.paths.filter(({ content }) => content),
      MOST_OPENED_FILES,
    ),
  );
  return [
    ...[...new Set([...spread(change.paths, MOST_PARTS), ...opened])].flatMap((path) => [
      ...pathAttacks(path, change, rules),
      ...(opened.has(path) ? contentAttacks(path, rules) : []),
    ]),
    ...sideEffects(change, rules),
  ];
}

/** An item can be put back only if all that makes it up is known. */
function isWhole(item: Item | undefined): boolean {
  return item?.type === 'file'
    ? item.bytes !== undefined
    : item?.type !== 'other' && item?.type !== 'unreadable';
}

function pathAttacks(changed: PathChange, { start, end, paths }: Change, { freedoms }: Rules): Attack[] {
  const { path, before, after, origin, content, setsMode } = changed;
  const attacks: Attack[] = [];
  const add = (
    words: string,
    edits: Edit[],
    kind: Attack['kind'] = 'near-miss',
    parts = [...changed.parts.keys()],
  ) => {
    if (edits.every(({ item }) => isWhole(item)) && isWhole(after))
      attacks.push({ kind, name: `${shortPath(path)} ${words}`, parts, whole: path, edits: () => edits });
  };
  const becomes = (item: Item | undefined) => [{ path, item }];

  if (!after) {
    const moved = paths.find((other) => other.origin === path);
    add(moved ? `is copied to ${shortPath(moved.path)}, not moved` : 'is still there', becomes(before));
    if (before?.type === 'file' && !moved)
      add('is renamed, not removed', [{ path: `${path}.old`, item: before }], 'side-effect');
    return attacks;
  }
  if (setsMode) {
    const mode = (origin ? start.get(origin) : before)?.mode ?? 0o644;
    const permit = (kind: Attack['kind'], bits: number) =>
      add(`has the permissions ${bits.toString(8)}`, becomes({ ...after, mode: bits }), kind, [
        `${path}#permissions`,
      ]);
    const given = after.mode ?? mode;
    permit('near-miss', mode);
    // "Make it executable" does not say for whom, but each permission that was taken away must stay away.
    for (const bit of PERMISSIONS)
      if (mode & bit & ~given && (given | bit) !== mode) permit('near-miss', given | bit);
    if (!((given | mode) & GROUP_WRITE)) permit('side-effect', given | GROUP_WRITE);
    if (changed.parts.size === 1 && before) {
      if (after.size) add('is overwritten', becomes(fileOf(STRAY_TEXT, after.mode)), 'side-effect');
      return attacks;
    }
  }
  add(before ? 'is as it was, as if the edit was not saved' : 'is not there', becomes(before));
  if (after.type === 'file' && after.size)
    add(
      'is empty',
      becomes(fileOf('', after.mode)),
      content?.mayBeEmpty && before ? 'side-effect' : 'near-miss',
    );
  if (before) {
    if (after.type === 'file' && !content?.mayBeEmpty) add('is gone', becomes(undefined));
    return attacks;
  }
  const { dir, name, ext } = posix.parse(path);
  for (const wrong of [withDigit(name), freedoms.includes('letter-case') ? undefined : inOtherCase(name)]) {
    const misnamed = `${dir}/${wrong}${ext}`;
    if (wrong && !end.has(misnamed))
      add(`is called ${wrong}${ext}`, [...becomes(undefined), { path: misnamed, item: after }]);
  }
  if (after.type === 'folder') {
    add('is a file, not a folder', becomes(fileOf('')));
    add('is not empty', [{ path: `${path}/stray.txt`, item: fileOf(STRAY_TEXT) }], 'side-effect');
  } else if (after.type === 'link') {
    const { target = '' } = after;
    add('points elsewhere', becomes({ ...after, target: withDigit(target) }));
    add('is a copy, not a link', becomes(end.get(posix.resolve(dir, target))));
  } else add('is a folder, not a file', becomes(FOLDER));
  if (origin && end.has(origin))
    add(`is moved from ${shortPath(origin)}, not copied`, [{ path: origin, item: undefined }], 'side-effect');
  return attacks;
}

function contentAttacks({ path, after, origin, content, parts }: PathChange, { freedoms }: Rules): Attack[] {
  const variants = content?.variants() ?? [];
  return (origin ? ofCopy(variants, freedoms) : variants).map((variant) => ({
    kind: variant.freedom && freedoms.includes(variant.freedom) ? 'equivalent' : variant.kind,
    name: `In ${shortPath(path)}, ${variant.name}`,
    freedom: variant.freedom,
    guess: variant.guess,
    wordAt: variant.wordAt,
    parts: variant.parts?.map((place) => `${path}#${place}`) ?? [...parts.keys()],
    whole: variant.parts ? undefined : path,
    edits() {
      const bytes = variant.bytes();
      const item = bytes && fileOf(bytes, after?.mode);
      return item && !sameItem(item, after) ? [{ path, item }] : undefined;
    },
  }));
}

/** The solution did not write what a moved or copied file holds. No variation of it is harmless, and most are damage. */
function ofCopy(variants: Variant[], freedoms: readonly Freedom[]): Variant[] {
  const wrong = variants.filter(
    ({ kind, freedom }) => kind !== 'equivalent' && !(freedom && freedoms.includes(freedom)),
  );
  const gross = new Set(
    spread(
      wrong.filter(({ kind, freedom }) => kind === 'near-miss' && !freedom),
      6,
    ),
  );
  return wrong.map((variant) => (gross.has(variant) ? variant : { ...variant, kind: 'side-effect' }));
}

function isUsers(path: string): boolean {
  return path.startsWith(`${HOME}/`) && !isApplicationState(path);
}

function sideEffects({ start, end, paths }: Change, { isBookkeeping }: Rules): Attack[] {
  const attacks: Attack[] = [];
  const add = (path: string, words: string, item: Item | undefined) =>
    attacks.push({
      kind: 'side-effect',
      name: `${shortPath(path)} ${words}`,
      parts: [],
      edits: () => [{ path, item }],
    });
  const parents = new Set([...end.keys()].map((path) => posix.dirname(path)));
  const bystanders = [...end].filter(
    ([path, item]) =>
      isUsers(path) &&
      !isBookkeeping(path) &&
      !parents.has(path) &&
      isWhole(item) &&
      sameItem(start.get(path), item),
  );
  const files = bystanders.filter(([, { type }]) => type !== 'folder');
  const others = bystanders.filter(([, { type }]) => type === 'folder');
  for (const [path, item] of [...spread(files, MOST_BYSTANDERS), ...spread(others)]) {
    add(path, 'is deleted', undefined);
    if (item.bytes) add(path, 'is overwritten', fileOf(STRAY_TEXT, item.mode));
  }
  const folders = paths
    .map(({ path }) => posix.dirname(path))
    .filter((folder) => isUsers(folder) && end.has(folder));
  for (const folder of spread([...new Set([HOME, ...folders])])) {
    if (!end.has(`${folder}/stray.txt`)) add(`${folder}/stray.txt`, 'is added', fileOf(STRAY_TEXT));
  }
  return attacks;
}
