import type { Action } from '../../model/action.ts';
import type { Episode, Frame } from '../../model/episode.ts';
import type { Evidence, EvidenceItem } from '../../model/evidence.ts';
import type { Tree } from '../../model/observation.ts';
import type { Blobs } from '../../store/blobs.ts';
import { loadEvidence, loadTree } from '../../store/evidence.ts';

/** A desktop before one step of an episode, or at its end, where there is no action. */
export interface Moment {
  tree: Tree;
  evidence: Evidence;
  action?: Action;
}

export function momentsOf(blobs: Blobs, { steps, end }: Episode): Moment[] {
  // Most steps change no file.
  const loaded = new Map<string, EvidenceItem>();
  const load = (frame: Frame): Moment => ({
    tree: loadTree(blobs, frame),
    evidence: loadEvidence(blobs, frame.evidence, loaded),
  });
  return [...steps.map(({ before, action }) => ({ ...load(before), action })), ...(end ? [load(end)] : [])];
}
