import type { GuardOf } from '../graph.ts';
import type { Settings } from '../readers/ini.ts';
import { fail, firstOf, showBoth, unchanged, type Verdict } from '../verdict.ts';

export function guardSettings({ mayChange }: GuardOf<'settings'>, start: Settings, end: Settings): Verdict {
  const changes: Verdict[] = [];
  for (const section of new Set([...start.keys(), ...end.keys()])) {
    if (mayChange.includes(`${section}/*`)) continue;
    const before = start.get(section) ?? new Map<string, string>();
    const after = end.get(section) ?? new Map<string, string>();
    for (const key of new Set([...before.keys(), ...after.keys()])) {
      const was = before.get(key);
      const is = after.get(key);
      if (was === is || mayChange.includes(`${section}/${key}`)) continue;
      const change = was === undefined ? 'set' : is === undefined ? 'removed' : 'changed';
      changes.push(fail(`${section}/${key} was ${change}.`, ...showBoth(was, is)));
    }
  }
  return firstOf(changes) ?? unchanged(mayChange);
}
