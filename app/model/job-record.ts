import type { Progress } from './job.ts';
import type { Json } from './run.ts';

export type JobKind = 'generate' | 'prove' | 'rollout' | 'train' | 'loop';
/** `interrupted` means that the engine stopped or crashed first; `cancelled` means that someone asked. */
export type JobStatus = 'queued' | 'running' | 'succeeded' | 'failed' | 'cancelled' | 'interrupted';

export interface Job {
  id: string;
  kind: JobKind;
  status: JobStatus;
  input: Json;
  progress: Progress | null;
  warnings: string[];
  /** The training run of a `train` or `loop` job, once it has one. */
  run: string | null;
  error: string | null;
  createdAt: string;
  startedAt: string | null;
  finishedAt: string | null;
}

export function isActive({ status }: Pick<Job, 'status'>): boolean {
  return status === 'queued' || status === 'running';
}
