import type { Command } from 'commander';
import type { Kit, ResultOf, Summary } from './kit.ts';

export function addPool(_program: Command, _kit: Kit): void {}

export function reportPool(_result: ResultOf<'pool'>): Summary {
  return { lines: [] };
}
