import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { PROJECT } from './folders.js';

interface Manifest {
  version: string;
  description: string;
  optionalDependencies: Record<string, string>;
}

/** It is read and not imported, so that the built package has no second copy of it. */
export const manifest = JSON.parse(readFileSync(join(PROJECT, 'package.json'), 'utf8')) as Manifest;
