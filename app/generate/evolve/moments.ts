import type { Action } from '../../model/action.ts';
import type { Episode, Frame } from '../../model/episode.ts';
import type { Evidence, EvidenceItem } from '../../model/evidence.ts';
import { type Tree, treeSchema } from '../../model/observation.ts';
import type { Blobs } from '../../store/blobs.ts';

/** A desktop before one step of an episode, or at its end, where there is no action. */
export interface Moment {
  tree: Tree;
  evidence: Evidence;
  action?: Action;
}

export function momentsOf(blobs: Blobs, { steps, end }: Episode): Moment[] {
  // Most steps change no file, and an item that is shared is parsed only once.
  const items = new Map<string, EvidenceItem>();
  const item = (hash: string) => {
    const loaded = items.get(hash) ?? (JSON.parse(blobs.get(hash).toString()) as EvidenceItem);
    items.set(hash, loaded);
    return loaded;
  };
  const load = ({ tree, evidence }: Frame): Moment => ({
    tree: treeSchema.parse(JSON.parse(blobs.get(tree).toString())),
    evidence: Object.fromEntries(Object.entries(evidence).map(([key, hash]) => [key, item(hash)])),
  });
  return [...steps.map(({ before, action }) => ({ ...load(before), action })), ...(end ? [load(end)] : [])];
}
