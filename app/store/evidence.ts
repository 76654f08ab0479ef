import type { Frame } from '../model/episode.ts';
import type { Evidence, EvidenceItem } from '../model/evidence.ts';
import { type Tree, treeSchema } from '../model/observation.ts';
import type { Blobs } from './blobs.ts';

export function storeEvidence(blobs: Blobs, evidence: Evidence): Frame['evidence'] {
  return Object.fromEntries(
    Object.entries(evidence).map(([key, item]) => [key, blobs.pack(JSON.stringify(item))]),
  );
}

/** Calls that share `loaded` get one object for equal items, which grading then parses only once. */
export function loadEvidence(
  blobs: Blobs,
  stored: Frame['evidence'],
  loaded = new Map<string, EvidenceItem>(),
): Evidence {
  return Object.fromEntries(
    Object.entries(stored).map(([key, hash]) => {
      const item = loaded.get(hash) ?? (JSON.parse(blobs.get(hash).toString()) as EvidenceItem);
      loaded.set(hash, item);
      return [key, item];
    }),
  );
}

export function loadTree(blobs: Blobs, { tree }: Frame): Tree {
  return treeSchema.parse(JSON.parse(blobs.get(tree).toString()));
}
