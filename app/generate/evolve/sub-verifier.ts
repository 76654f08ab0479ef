import { posix } from 'node:path';
import type { Guard, Verifier, VerifierNode } from '../../model/verifier.ts';
import { contains, parseAddress, parseRange } from '../../verify/readers/xlsx/address.ts';
import { allOf, checkedPaths, conditionsOf, pathBelow } from './graph.ts';

/**
 * A verifier for one of several goals. The conditions of goals that are met stay in it, those of later goals are left
 * out, and the guards no longer let anything change for the sake of either.
 */
export function subVerifier(
  verifier: Verifier,
  { wanted, met, later }: Record<'wanted' | 'met' | 'later', readonly string[]>,
): Verifier {
  const { nodes } = verifier;
  const own = nodes.filter(({ id }) => wanted.includes(id));
  const others = nodes.filter(({ id }) => met.includes(id) || later.includes(id));
  const conditions = conditionsOf(verifier)
    .filter(({ id }) => !later.includes(id))
    .map((node) => {
      if (node.type !== 'guard') return node;
      const isStillNeeded = (needs: (condition: VerifierNode) => boolean) =>
        own.some(needs) || !others.some(needs);
      return { ...node, guard: narrow(node.guard, pathBelow(node, nodes) ?? '/', nodes, isStillNeeded) };
    });
  return allOf(conditions, nodes);
}

function narrow(
  guard: Guard,
  path: string,
  nodes: readonly VerifierNode[],
  isStillNeeded: (needs: (condition: VerifierNode) => boolean) => boolean,
): Guard {
  const checkOf = (node: VerifierNode) =>
    node.type === 'check' && pathBelow(node, nodes) === path ? node.check : undefined;
  if (guard.kind === 'folder') {
    const mayChange = guard.mayChange.filter((entry) =>
      isStillNeeded((node) => checkedPaths(node, nodes).includes(posix.join(path, entry))),
    );
    return { ...guard, mayChange };
  }
  if (guard.kind === 'settings') {
    const mayChange = guard.mayChange.filter((entry) =>
      isStillNeeded((node) => {
        const check = checkOf(node);
        return check?.kind === 'setting-equals' && `${check.section}/${check.key}` === entry;
      }),
    );
    return { ...guard, mayChange };
  }
  const mayChange = guard.mayChange.filter(({ sheet, range }) =>
    isStillNeeded((node) => {
      const [check, area] = [checkOf(node), parseRange(range)];
      if (check?.kind !== 'cells' || check.sheet !== sheet || !area) return false;
      return Object.keys(check.cells)
        .flatMap((address) => parseAddress(address) ?? [])
        .some((cell) => contains(area, cell));
    }),
  );
  return { ...guard, mayChange };
}
