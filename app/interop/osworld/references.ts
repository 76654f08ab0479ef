import { posix } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { Finding } from '../../model/proof.ts';
import { type Call, type Getter, givenBy, guestPath, type OsworldFile } from './file.ts';

const FROM_GUEST = new Set(['vm_file', 'vm_command_line', 'vm_command_error']);
const WRITABLE = /^\/(?:home|tmp|var\/tmp)\//;
const NAMES_WRITABLE = /~|\$\{?HOME|\/home\/|\/tmp\//;

/** Whether the expected side of a metric is the result itself, or lies where the agent can change it. */
export function referenceFindings({ func, result, expected }: Call, { evaluator }: OsworldFile): Finding[] {
  if (!result || !expected) return [];
  const same = samenessOf(result, expected);
  if (same) return [{ kind: 'self-comparison', detail: `${func} compares the result with itself: ${same}.` }];
  // With a constant as `result`, the roles are swapped, and `expected` is what the agent is meant to change.
  if (!FROM_GUEST.has(expected.type) || result.type === 'rule' || result.type === 'cloud_file') return [];

  const afterwards = JSON.stringify(evaluator.postconfig ?? []);
  const command = [expected['command']]
    .flat()
    .filter((word) => typeof word === 'string')
    .join(' ');
  const mutable =
    expected.type === 'vm_file'
      ? pathsOf(expected).filter((path) => WRITABLE.test(path) && !afterwards.includes(posix.basename(path)))
      : NAMES_WRITABLE.test(command) && !evaluator.postconfig?.length
        ? [`what "${command}" reads`]
        : [];
  return mutable.map((place) => ({
    kind: 'reference-mutable',
    detail: `${func} takes its expected value from ${place}, which the agent can overwrite.`,
  }));
}

function pathsOf(getter: Getter): string[] {
  return getter.type === 'vm_file' ? givenBy(getter, 'path').map(guestPath) : [];
}

function samenessOf(result: Getter, expected: Getter): string | undefined {
  const path = pathsOf(result).find((one) => pathsOf(expected).includes(one));
  if (path) return `both sides are ${path}`;
  // Files are fetched into one folder by their `dest`. The second overwrites the first, or is not fetched at all.
  const dest = givenBy(result, 'dest').find((one) => givenBy(expected, 'dest').includes(one));
  if (dest) return `both sides are saved as ${dest}`;
  return result.type !== 'rule' && isDeepStrictEqual(result, expected)
    ? `both sides are the same ${result.type}`
    : undefined;
}
