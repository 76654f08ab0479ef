// Which attacks show something about a verifier, and which may have made a right result.
import { type Change, openParts, partsOf } from '../../verify/attack/change.ts';
import { steadyWord } from '../../verify/attack/noise.ts';
import { type Attacked, isWrongPass } from './attacking.ts';

/** Where several values are right, a guess may hit one. A verifier that refuses no near value at all is not excused. */
export function withoutLuckyGuesses(
  attacked: readonly Attacked[],
  change: Change,
  alsoRight: readonly Change[],
): Attacked[] {
  const open = new Set(alsoRight.flatMap((other) => openParts(change, other)));
  const bounded = new Set(
    attacked.flatMap(({ guess, parts, outcome }) =>
      guess === 'value' && outcome.status === 'fail' ? parts : [],
    ),
  );
  return attacked.filter(
    (result) =>
      !(
        result.guess &&
        isWrongPass(result) &&
        result.parts.every((part) => open.has(part) && bounded.has(part))
      ),
  );
}

/** A log that the verifier ignores is noise. A file that it requires is the result, even with the time in it. */
export function withoutNoise(
  attacked: readonly Attacked[],
  change: Change,
  control: { noise: ReadonlySet<string>; change: Change },
): Attacked[] {
  const { noise } = control;
  const required = new Set(
    attacked.flatMap(({ kind, whole, outcome }) =>
      kind === 'near-miss' && outcome.status === 'fail' ? (whole ?? []) : [],
    ),
  );
  const again = partsOf(control.change);
  // One stamped row among steady ones is a heading. Where most rows are stamped, the result lies in their other words.
  const stamped = change.paths
    .filter(({ path }) => required.has(path))
    .map(({ parts }) => ({ parts, count: [...parts.keys()].filter((part) => noise.has(part)).length }))
    .filter(({ parts, count }) => 2 * count > parts.size);

  function spoilsSteadyWord({ parts: [part = ''], wordAt }: Attacked): boolean {
    const file = stamped.find(({ parts }) => parts.has(part));
    const word =
      file && wordAt !== undefined && steadyWord(file.parts.get(part) ?? '', again.get(part) ?? '', wordAt);
    // In a lone row, words such as "done at" are only the stamp's label.
    return Boolean(word && (file.count > 1 || /^\d/.test(word)));
  }
  return attacked.filter(
    (result) =>
      result.kind === 'side-effect' ||
      required.has(result.whole ?? '') ||
      result.parts.some((part) => !noise.has(part)) ||
      spoilsSteadyWord(result),
  );
}
