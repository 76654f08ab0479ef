import type { Evidence } from '../../model/evidence.ts';
import type { Random } from '../../model/random.ts';
import type { Task } from '../../model/task.ts';
import type { Check, Guard, VerifierNode } from '../../model/verifier.ts';
import { type CheckOf, type GuardOf, inputsOf } from '../../verify/graph.ts';

/** A proven task, with the evidence from the end of its solution. */
export interface Host {
  task: Task;
  end: Evidence;
  random: Random;
}

/** A way in which verifiers go wrong. Gives the faulty task, or nothing where the fault has no place. */
export type Fault = (host: Host) => Task | undefined;

/** Leaves no node that names a removed one, and no reader whose result is unused. */
export function withNodes(task: Task, nodes: VerifierNode[]): Task {
  const ids = new Set(nodes.map(({ id }) => id));
  const wired = nodes.map((node) =>
    node.type === 'combine' ? { ...node, inputs: node.inputs.filter((id) => ids.has(id)) } : node,
  );
  const used = new Set(wired.flatMap(inputsOf));
  return {
    ...task,
    verifier: { ...task.verifier, nodes: wired.filter(({ type, id }) => type !== 'read' || used.has(id)) },
  };
}

/** Replaces the first node for which `change` gives anything. An empty list removes it. */
export function inNode(
  change: (node: VerifierNode, host: Host) => VerifierNode[] | undefined | false,
): Fault {
  return (host) => {
    const { nodes } = host.task.verifier;
    for (const [index, node] of nodes.entries()) {
      const changed = change(node, host);
      if (changed) return withNodes(host.task, nodes.toSpliced(index, 1, ...changed));
    }
    return undefined;
  };
}

/** `change` gives another check, or a script. That has the `check`, and what it read as `result` and `before`. */
export function inCheck<Kind extends Check['kind']>(
  kind: Kind,
  change: (check: CheckOf<Kind>, host: Host) => Check | string | undefined | false,
): Fault {
  return inNode((node, host) => {
    const changed =
      node.type === 'check' && node.check.kind === kind && change(node.check as CheckOf<Kind>, host);
    if (!changed) return undefined;
    if (typeof changed !== 'string') return [{ ...node, check: changed }];
    const { id, input, label, check } = node;
    const source = `const result = end["${input}"], before = start["${input}"], check = ${JSON.stringify(check)};\n${changed}`;
    return [{ type: 'script', id, inputs: [input], label, source }];
  });
}

export function inGuard<Kind extends Guard['kind']>(
  kind: Kind,
  change: (guard: GuardOf<Kind>, host: Host) => Guard | undefined | false,
): Fault {
  return inNode((node, host) => {
    const guard =
      node.type === 'guard' && node.guard.kind === kind && change(node.guard as GuardOf<Kind>, host);
    return guard && [{ ...node, guard }];
  });
}

/** The first of these that has a place in the task. */
export function either(...faults: Fault[]): Fault {
  return (host) =>
    faults
      .values()
      .map((fault) => fault(host))
      .find((task) => task !== undefined);
}

/** The one file that a verifier reads, and its bytes after the solution. */
export function resultOf({ task, end }: Host): { path: string; bytes: Buffer } | undefined {
  const [source] = task.verifier.nodes.flatMap((node) =>
    node.type === 'collect' && node.source.kind === 'file' ? [node.source] : [],
  );
  const item = source && end[`file:${source.path}`];
  return source && item?.kind === 'file'
    ? { path: source.path, bytes: Buffer.from(item.base64, 'base64') }
    : undefined;
}
