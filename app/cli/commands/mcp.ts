import type { Command } from 'commander';
import type { Kit } from './kit.ts';

export function addMcp(_program: Command, _kit: Kit): void {}
