import type { Frame } from '../model/episode.ts';
import type { Evidence, EvidenceItem } from '../model/evidence.ts';
import type { Blobs } from './blobs.ts';

export function storeEvidence(blobs: Blobs, evidence: Evidence): Frame['evidence'] {
  return Object.fromEntries(
    Object.entries(evidence).map(([key, item]) => [key, blobs.put(JSON.stringify(item))]),
  );
}

export function loadEvidence(blobs: Blobs, stored: Frame['evidence']): Evidence {
  return Object.fromEntries(
    Object.entries(stored).map(([key, hash]) => [
      key,
      JSON.parse(blobs.get(hash).toString()) as EvidenceItem,
    ]),
  );
}
