import type { Episode } from '../model/episode.ts';
import type { Task } from '../model/task.ts';
import { CompactPolicy } from '../policy/compact/policy.ts';
import { runEpisode } from '../rollout/episode.ts';
import type { Services } from '../rollout/services.ts';
import { checkpointFile } from './checkpoints.ts';

/** The policy's own distribution. A greedy policy would repeat one episode, which says little of how reliable it is. */
export const SAMPLING_TEMPERATURE = 1;

/** Plays a checkpoint's episodes outside GRPO, to learn how it does at a task. */
export async function openSampling(services: Services, id: string, { recycle }: { recycle: boolean }) {
  const checkpoint = services.workspace.runs.checkpoint(id);
  const onnx = checkpointFile(services.workspace, checkpoint, 'policy.onnx');
  const policy = await CompactPolicy.load(onnx, checkpoint.step);
  return {
    play(task: Task, run: string, signal: AbortSignal): Promise<Episode> {
      const agent = policy.agent(task.instruction, { temperature: SAMPLING_TEMPERATURE });
      return runEpisode(services, { task, agent, policy: id, purpose: 'rollout', run, recycle, signal });
    },
    [Symbol.asyncDispose]: () => policy[Symbol.asyncDispose](),
  };
}
