import type { CheckOf } from '../graph.ts';
import type { Settings } from '../readers/ini.ts';
import { fail, pass, show, showBoth, type Verdict } from '../verdict.ts';

export function checkSetting(
  { section, key, value, unset }: CheckOf<'setting-equals'>,
  settings: Settings,
): Verdict {
  const name = `${section}/${key}`;
  const stored = settings.get(section)?.get(key);
  const found = stored ?? unset;
  if (found === value) {
    return pass(
      stored === undefined ? `${name} is not set, and its default is right.` : `${name} is as expected.`,
      show(value),
    );
  }
  return fail(
    stored === undefined ? `${name} is not set.` : `${name} has another value.`,
    ...showBoth(value, found),
  );
}
