import type { Command } from 'commander';
import type { Kit, ResultOf, Summary } from './kit.ts';

export function addEvolve(_program: Command, _kit: Kit): void {}

export function reportEvolve(_result: ResultOf<'evolve'>): Summary {
  return { lines: [] };
}
