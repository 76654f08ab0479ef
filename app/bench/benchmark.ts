import type { JobContext } from '../model/job.ts';
import type { Services } from '../rollout/services.ts';
import type { SetupContext } from '../setup/context.ts';
import type { Site } from '../train/sites/site.ts';

/** A higher ratio is always better for Proofdesk. */
export interface BenchResult {
  ours: number;
  baseline: number;
  ratio: number;
  /** The result in words, for people. */
  lines: string[];
  [figure: string]: unknown;
}

/** Runs beside its baseline, on a pool and an empty workspace of its own. */
export type Benchmark = (
  services: Services,
  job: JobContext,
  options: { seed: string; setup: SetupContext; site: () => Promise<Site> },
) => Promise<BenchResult>;
