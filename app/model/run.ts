import type { Tally } from './outcome.ts';

export type Json =
  string | number | boolean | null | readonly Json[] | { readonly [key: string]: Json | undefined };

export interface Run {
  id: string;
  createdAt: string;
  settings: Json;
  /** What training needs in order to go on. Null until it is first saved. */
  state: Json;
}

/** The figures of one update, such as `passRate`, `loss` and `entropy`. */
export interface Metric {
  step: number;
  values: Record<string, number>;
}

export interface Evaluation {
  step: number;
  /** The moment, such as `before` or `after`. */
  name: string;
  /** The tasks, such as `held-out` or `unseen-family`. */
  set: string;
  tally: Tally;
}

export interface Checkpoint {
  id: string;
  run: string;
  step: number;
  kind: 'warm-start' | 'grpo';
  /** Blobs by file name, such as `policy.onnx`. */
  files: Record<string, string>;
  state: Json;
  createdAt: string;
}
