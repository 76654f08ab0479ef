import { posix } from 'node:path';
import type { EvidenceSource } from '../../model/evidence.ts';
import type { Verifier, VerifierNode } from '../../model/verifier.ts';
import { inputsOf } from '../../verify/graph.ts';

/** The nodes that must each pass for the verifier to pass. */
export function conditionsOf({ nodes, root }: Verifier): VerifierNode[] {
  const below = (id: string): VerifierNode[] => {
    const node = nodes.find((candidate) => candidate.id === id);
    if (node?.type === 'combine' && node.op === 'all') return node.inputs.flatMap(below);
    return node ? [node] : [];
  };
  return [...new Set(below(root))];
}

/** A verifier that passes when all of `conditions` do. It takes their inputs from `pool`. */
export function allOf(conditions: readonly VerifierNode[], pool: readonly VerifierNode[]): Verifier {
  const byId = new Map([...pool, ...conditions].map((node) => [node.id, node]));
  const used = new Set<VerifierNode>();
  const use = (node: VerifierNode | undefined) => {
    if (!node || used.has(node)) return;
    for (const id of inputsOf(node)) use(byId.get(id));
    used.add(node);
  };
  conditions.forEach(use);
  let root = 'all';
  while ([...used].some(({ id }) => id === root)) root += '+';
  const inputs = conditions.map(({ id }) => id);
  return { nodes: [...used, { type: 'combine', id: root, op: 'all', inputs }], root };
}

/** The evidence that a node rests on. */
export function sourcesBelow(node: VerifierNode, nodes: readonly VerifierNode[]): EvidenceSource[] {
  if (node.type === 'collect') return [node.source];
  const inputs = inputsOf(node);
  return nodes.filter(({ id }) => inputs.includes(id)).flatMap((input) => sourcesBelow(input, nodes));
}

/** The file or folder that a check or a guard reads. */
export function pathBelow(node: VerifierNode, nodes: readonly VerifierNode[]): string | undefined {
  const [source] = sourcesBelow(node, nodes);
  return source && 'path' in source ? source.path : undefined;
}

/** The files and folders that a node demands something of. A listing as a whole is not among them. */
export function checkedPaths(node: VerifierNode, nodes: readonly VerifierNode[]): string[] {
  if (node.type === 'guard') return [];
  if (node.type === 'collect') return node.source.kind === 'file' ? [node.source.path] : [];
  if (node.type === 'check' && node.check.kind === 'entry')
    return [posix.join(pathBelow(node, nodes) ?? '/', node.check.path)];
  const inputs = inputsOf(node);
  return nodes.filter(({ id }) => inputs.includes(id)).flatMap((input) => checkedPaths(input, nodes));
}

/** What the folder guards let change, as absolute paths that may end in `/**`. */
export function allowedPaths({ nodes }: Verifier): string[] {
  return nodes.flatMap((node) =>
    node.type === 'guard' && node.guard.kind === 'folder'
      ? node.guard.mayChange.map((pattern) => posix.join(pathBelow(node, nodes) ?? '/', pattern))
      : [],
  );
}
