import type { EvidenceSource } from '../../model/evidence.ts';
import type { NodeOf } from '../graph.ts';
import type { State } from '../state.ts';
import type { Verdict } from '../verdict.ts';

export function metricFaults({ func }: NodeOf<'metric'>): string[] {
  return [`names the unknown metric "${func}"`];
}

export function judgeMetric(
  { func }: NodeOf<'metric'>,
  _sourceOf: (id: string) => EvidenceSource,
  _end: State,
): Verdict {
  throw new Error(`There is no metric "${func}".`);
}
