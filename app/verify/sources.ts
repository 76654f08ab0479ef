import { evidenceKey, type EvidenceSource } from '../model/evidence.ts';
import type { Verifier } from '../model/verifier.ts';

/** What must be collected from a desktop at the end of an episode to grade it. Each source appears once. */
export function sourcesOf(verifier: Verifier): EvidenceSource[] {
  const sources = verifier.nodes.flatMap((node) => (node.type === 'collect' ? [node.source] : []));
  return [...new Map(sources.map((source) => [evidenceKey(source), source])).values()];
}

/** What is collected before each step, the first included. A command may be slow, or change the desktop. */
export function stepSourcesOf(verifier: Verifier): EvidenceSource[] {
  return sourcesOf(verifier).filter(({ kind }) => kind !== 'command');
}
