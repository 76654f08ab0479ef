import type { Episode, Frame } from '../model/episode.ts';
import { evidenceKey, type EvidenceSource } from '../model/evidence.ts';
import type { Task } from '../model/task.ts';
import { replayAgent } from '../policy/replay.ts';
import { runEpisode } from '../rollout/episode.ts';
import type { Services } from '../rollout/services.ts';
import type { Grading } from '../store/gradings.ts';
import { MissingError } from '../store/missing.ts';
import { sourcesOf } from '../verify/sources.ts';
import { evidenceReader, type Obstacle, preparesAlike } from './regrade-episode.ts';
import { firstDifference } from './same-evidence.ts';

type Replay = NonNullable<Grading['replay']>;
type Moment = 'start' | 'last step' | 'end';

const FRAMES: Record<Moment, (episode: Episode) => Frame | undefined> = {
  start: ({ steps, end }) => steps[0]?.before ?? end,
  'last step': ({ steps }) => steps.at(-1)?.before,
  end: ({ end }) => end,
};

/** Repeats an episode's actions on a fresh desktop, and grades them with `task`. */
export function replayEpisode(
  services: Services,
  episode: Episode,
  task: Task,
  signal: AbortSignal,
): Promise<Episode> {
  const agent = replayAgent(episode.steps);
  return runEpisode(services, {
    task,
    agent,
    policy: 'replay',
    purpose: 'replay',
    group: episode.id,
    signal,
  });
}

/**
 * Gets the evidence that `next` needs and the episode lacks. The replay also collects all that the episode has, and
 * counts only if that is equal.
 */
export async function replayForEvidence(
  services: Services,
  episode: Episode,
  { current, next }: { current: Task; next: Task },
  signal: AbortSignal,
): Promise<Replay | Obstacle> {
  const { episodes, tasks, blobs } = services.workspace;
  const earlier = episodes.gradings(episode.id).map(({ taskVersion }) => tasks.get(next.id, taskVersion));
  const sources = earlier.flatMap(({ verifier }) => sourcesOf(verifier));
  const keys = sources.map(evidenceKey);
  const read = evidenceReader(blobs);

  async function confirmed(task: Task, moments: Moment[]): Promise<Replay | Obstacle> {
    const replay = await replayEpisode(services, episode, alsoCollecting(task, sources), signal);
    const { id, end, outcome } = replay;
    if (!end) {
      const cause = outcome.status === 'invalid' ? outcome.detail : '';
      return { why: 'replay-failed', detail: `The replay ${id} broke off. ${cause}` };
    }
    for (const moment of moments) {
      const [was, is] = [episode, replay].map(FRAMES[moment]);
      const differing = was && is && firstDifference(sources, read(was, keys), read(is, keys));
      if (differing !== undefined) {
        return {
          why: 'replay-diverged',
          detail: `${differing} differs at the ${moment} of the replay ${id}.`,
        };
      }
    }
    const start = { ...FRAMES.start(replay)?.evidence, ...FRAMES.start(episode)?.evidence };
    return { episode: id, start, end: end.evidence };
  }

  try {
    // A lost blob is found before a desktop is spent on it.
    for (const frame of Object.values(FRAMES).flatMap((frameOf) => frameOf(episode) ?? [])) read(frame, keys);
    if (preparesAlike(current, next)) {
      const replay = await confirmed(next, ['start', 'end']);
      return 'why' in replay ? replay : { ...replay, end: { ...replay.end, ...episode.end?.evidence } };
    }
    // Other steps before grading give another end, so it takes a replay with the old ones to show that it repeats.
    const control = await confirmed(current, ['start', 'end']);
    return 'why' in control ? control : await confirmed(next, ['start', 'last step']);
  } catch (error) {
    if (!(error instanceof MissingError)) throw error;
    return { why: 'evidence-lost', detail: error.message };
  }
}

function alsoCollecting(task: Task, sources: readonly EvidenceSource[]): Task {
  const own = new Set(sourcesOf(task.verifier).map(evidenceKey));
  const others = new Map(sources.map((source) => [evidenceKey(source), source]));
  const added = [...others]
    .filter(([key]) => !own.has(key))
    .map(([, source], index) => ({ type: 'collect', id: `collected earlier ${index}`, source }) as const);
  return { ...task, verifier: { ...task.verifier, nodes: [...added, ...task.verifier.nodes] } };
}
