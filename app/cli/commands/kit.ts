import type { Command } from 'commander';
import type { JobKind, JobRequest } from '../../model/job-request.ts';
import type { ApiOutputs } from '../../server/router.ts';
import * as parse from '../arguments.ts';
import type { Invocation, Report } from '../invocation.ts';

/** What the program gives each command. */
export interface Kit {
  invocation: () => Invocation;
  /** Runs a job to its end and prints its result. */
  start: (request: JobRequest) => Promise<void>;
}

export type ResultOf<Kind extends JobKind> = Extract<ApiOutputs['jobs']['result'], { kind: Kind }>['value'];
export type Summary = Omit<Report, 'json'>;

export interface SourceFlags {
  from?: string;
  apps?: string[];
}

export function withSources(command: Command): Command {
  return command
    .option('--from <dir>', 'make tasks from the text, CSV and xlsx files in this folder', parse.absolutePath)
    .option('--apps <a,b>', 'use only these apps', parse.names);
}

export function describeSources(sources: string[]): string[] {
  return sources.length > 0 ? [`Documents used: ${sources.join(', ')}`] : [];
}
