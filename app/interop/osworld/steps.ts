import { existsSync, realpathSync } from 'node:fs';
import { join, posix, relative, resolve, sep } from 'node:path';
import { z } from 'zod';
import { SCREEN } from '../../model/action.ts';
import type { SetupStep } from '../../model/task.ts';
import { parseSmallFile } from '../small-file.ts';
import { argvOf, guestPath, type OsworldStep } from './file.ts';

/** Stands in for the folder on the host in which OSWorld keeps a step's output. */
const CACHE = '/tmp/.osworld-cache';
const LONGEST_WAIT_SECONDS = 30;

const PLACEHOLDERS = {
  '{CLIENT_PASSWORD}': 'password',
  '{SCREEN_WIDTH}': SCREEN.width,
  '{SCREEN_HEIGHT}': SCREEN.height,
  '{SCREEN_WIDTH_HALF}': SCREEN.width / 2,
  '{SCREEN_HEIGHT_HALF}': SCREEN.height / 2,
};

const uploads = z.array(z.object({ local_path: z.string(), path: z.string() }));

/** Something that a task needs and that desktops here do not have. Its message names that thing. */
export class Lack extends Error {}

export function cachePath(name: string): string {
  return posix.join(CACHE, encodeURIComponent(name).replaceAll('.', '%2E'));
}

/** `folder` holds the task's file. `keepsOutput` is for steps that run after the agent, which then cannot read it. */
export function convertStep(
  { type, parameters }: OsworldStep,
  { folder, keepsOutput }: { folder: string; keepsOutput: boolean },
): SetupStep[] {
  switch (type) {
    case 'execute':
    case 'command': {
      if (parameters['until']) throw new Lack('the "until" of a step');
      const argv = argvOf(parameters).map((word) =>
        Object.entries(PLACEHOLDERS).reduce(
          (text, [name, value]) => text.replaceAll(name, String(value)),
          word,
        ),
      );
      const [out, errors] = [parameters['stdout'], parameters['stderr']].map((name) =>
        typeof name === 'string' && name ? cachePath(name) : '/dev/null',
      );
      if (!keepsOutput || (out === '/dev/null' && errors === '/dev/null')) return [{ do: 'run', argv }];
      const script = 'out=$1 errors=$2; shift 2; exec "$@" >"$out" 2>"$errors"';
      return [
        { do: 'folder', path: CACHE },
        { do: 'run', argv: ['sh', '-c', script, 'sh', out ?? '', errors ?? '', ...argv] },
      ];
    }
    case 'launch':
      return [{ do: 'launch', argv: argvOf(parameters) }];
    case 'sleep': {
      const seconds = z.number().min(0).max(3600).parse(parameters['seconds']);
      return Array.from({ length: Math.ceil(seconds / LONGEST_WAIT_SECONDS) }, (_, index) => ({
        do: 'act',
        action: {
          type: 'wait',
          seconds: Math.min(LONGEST_WAIT_SECONDS, seconds - index * LONGEST_WAIT_SECONDS),
        },
      }));
    }
    case 'upload_file':
      return uploads.parse(parameters['files']).map((file) => ({
        do: 'write',
        path: guestPath(file.path),
        base64: readBeside(folder, file.local_path).toString('base64'),
      }));
    default:
      throw new Lack(`the step "${type}"`);
  }
}

/** A task from someone else must not be able to carry the user's other files into a desktop. */
function readBeside(folder: string, name: string): Buffer {
  const given = resolve(folder, name);
  const path = existsSync(given) ? realpathSync(given) : join(realpathSync(folder), name);
  if (relative(realpathSync(folder), path).split(sep)[0] === '..')
    throw new Lack(`an upload from outside the task's folder (${name})`);
  return parseSmallFile(path, (bytes) => bytes);
}
