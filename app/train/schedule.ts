import type { TrainSettings } from './settings.ts';

/** The learning rates fall in a straight line, so that a run does not end on the noise of its last groups. */
export function rateShareAt(
  seconds: number,
  { minutes, finalRateShare }: Pick<TrainSettings, 'minutes' | 'finalRateShare'>,
): number {
  return 1 - (1 - finalRateShare) * Math.min(1, seconds / (minutes * 60));
}
