import { evidenceKey, type EvidenceSource } from '../model/evidence.ts';
import type { Verifier } from '../model/verifier.ts';

/** What must be collected from a desktop, at the start and at the end, to grade it. Each source appears once. */
export function sourcesOf(verifier: Verifier): EvidenceSource[] {
  const sources = verifier.nodes.flatMap((node) => (node.type === 'collect' ? [node.source] : []));
  return [...new Map(sources.map((source) => [evidenceKey(source), source])).values()];
}
