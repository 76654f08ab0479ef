import { isDeepStrictEqual } from 'node:util';
import { type Episode, type Frame, NO_EVIDENCE } from '../model/episode.ts';
import { type Evidence, evidenceKey, type EvidenceItem } from '../model/evidence.ts';
import type { Tree } from '../model/observation.ts';
import type { Outcome } from '../model/outcome.ts';
import type { Task } from '../model/task.ts';
import type { Verifier } from '../model/verifier.ts';
import type { Blobs } from '../store/blobs.ts';
import { MissingError } from '../store/missing.ts';
import { gradeEpisode } from '../verify/episode.ts';
import { inputsOf } from '../verify/graph.ts';
import { lintVerifier } from '../verify/lint.ts';

/** Why an episode keeps the outcome that it has. */
export interface Obstacle {
  why:
    | 'broke-off'
    | 'imported'
    | 'other-task'
    | 'unproven'
    | 'verifier-error'
    | 'evidence-lost'
    | 'needs-evidence'
    | 'replay-diverged'
    | 'replay-failed';
  detail: string;
  /** With `needs-evidence`: the keys of the evidence that the episode lacks. */
  missing?: string[];
}

export type Assessment = { outcome: Outcome } | Obstacle;

/** Gives the named evidence of a frame, as far as it has it. It throws `MissingError` for a lost blob. */
export type EvidenceReader = (frame: Frame, keys: readonly string[]) => Evidence;

/** A reader holds no more than this of what it has read. */
const MAX_HELD_BYTES = 32 * 1024 * 1024;

/** Equal evidence comes back as the same object, which grading parses only once. */
export function evidenceReader(blobs: Blobs): EvidenceReader {
  const held = new Map<string, unknown>();
  let heldBytes = 0;
  function read(hash: string): unknown {
    if (held.has(hash)) return held.get(hash);
    const bytes = blobs.get(hash);
    heldBytes += bytes.length;
    if (heldBytes > MAX_HELD_BYTES) {
      held.clear();
      heldBytes = bytes.length;
    }
    try {
      return held.set(hash, JSON.parse(bytes.toString())).get(hash);
    } catch {
      throw new MissingError(`This workspace's blob ${hash} is damaged.`);
    }
  }
  return (frame, keys) => {
    const evidence: Evidence = {};
    for (const key of keys) {
      const hash = frame.evidence[key];
      if (hash !== undefined) evidence[key] = read(hash) as EvidenceItem;
      // Every frame has its tree, whether or not a verifier asked for it.
      else if (key === 'tree') evidence[key] = { kind: 'tree', tree: read(frame.tree) as Tree };
    }
    return evidence;
  };
}

/**
 * What the version `next` makes of an episode that `current` graded. It stores nothing and needs no desktop. An
 * outcome is never `invalid`: a verifier that cannot grade is an obstacle.
 */
export function assess(episode: Episode, current: Task, next: Task, read: EvidenceReader): Assessment {
  const { steps, end, ending, outcome: old } = episode;
  if (episode.imported) return { why: 'imported', detail: NO_EVIDENCE };
  if (!end || (old.status === 'invalid' && old.cause !== 'verifier-error')) {
    return { why: 'broke-off', detail: 'The episode broke off, so it has no end to grade.' };
  }
  const difference = differenceOf(episode, current, next);
  if (difference) {
    const detail = `Version ${next.version} has another ${difference} than version ${current.version}, so the episode is no attempt at it.`;
    return { why: 'other-task', detail };
  }
  if (ending === 'wrecked') return { outcome: old };
  const keys = keysReadBy(next.verifier);
  const lack = lackOf(end, keys, current, next);
  if (lack) {
    // No replay would help a malformed verifier.
    const faults = lintVerifier(next.verifier).map(({ detail }) => detail);
    return faults.length > 0 ? cannotGrade(next, faults.join(' ')) : lack;
  }
  try {
    const evidence = { start: read(steps[0]?.before ?? end, keys), end: read(end, keys) };
    const outcome = gradeEpisode(next, evidence, ending);
    return outcome.status === 'invalid' ? cannotGrade(next, outcome.detail) : { outcome };
  } catch (error) {
    if (!(error instanceof MissingError)) throw error;
    return { why: 'evidence-lost', detail: error.message };
  }
}

/** Whether two versions leave the agent's work in the same state for grading. */
export function preparesAlike(a: Task, b: Task): boolean {
  return isDeepStrictEqual(a.beforeGrading ?? [], b.beforeGrading ?? []);
}

function differenceOf({ steps, ending }: Episode, current: Task, next: Task): string | undefined {
  if (next.instruction !== current.instruction) return 'instruction';
  if (!isDeepStrictEqual(next.setup, current.setup)) return 'setup';
  const limitMatters = ending === 'out-of-steps' || steps.length > next.maxSteps;
  return next.maxSteps !== current.maxSteps && limitMatters ? 'step limit' : undefined;
}

function keysReadBy({ nodes }: Verifier): string[] {
  const inputs = new Set(nodes.flatMap((node) => (node.type === 'collect' ? [] : inputsOf(node))));
  const keys = nodes.flatMap((node) =>
    node.type === 'collect' && inputs.has(node.id) ? [evidenceKey(node.source)] : [],
  );
  return [...new Set(keys)];
}

function lackOf(end: Frame, keys: string[], current: Task, next: Task): Obstacle | undefined {
  if (!preparesAlike(current, next)) {
    const detail = `Version ${next.version} has other steps before grading, so it needs anew: ${keys.join(', ')}.`;
    return { why: 'needs-evidence', detail, missing: keys };
  }
  const missing = keys.filter((key) => key !== 'tree' && end.evidence[key] === undefined);
  if (missing.length === 0) return undefined;
  const detail = `Version ${next.version} reads evidence that was not collected: ${missing.join(', ')}.`;
  return { why: 'needs-evidence', detail, missing };
}

function cannotGrade({ version }: Task, detail: string): Obstacle {
  return { why: 'verifier-error', detail: `The verifier of version ${version} cannot grade. ${detail}` };
}
