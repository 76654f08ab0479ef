import type { Command } from 'commander';
import type { Kit, ResultOf, Summary } from './kit.ts';

export function addRegrade(_program: Command, _kit: Kit): void {}

export function reportRegrade(_result: ResultOf<'regrade'>): Summary {
  return { lines: [] };
}
