import { mkdir } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import type * as Onnx from 'onnxruntime-node';
import { messageOf, UserError } from '../model/errors.ts';
import { defaultSetupContext } from './context.ts';
import { cacheFolder } from './folders.js';
import { manifest } from './manifest.ts';
import { npmCommand } from './npm.js';
import { runProgram } from './programs.js';
import { provideFolder } from './provide.js';

const NAME = 'onnxruntime-node';

let loading: Promise<typeof Onnx> | undefined;

/**
 * The package is optional because its install script fails wherever CUDA's files cannot be downloaded, and npm then
 * leaves it out. It needs none of them here, so it is installed in the cache folder without that script.
 */
export function loadOnnx(): Promise<typeof Onnx> {
  loading ??= load().catch((error: unknown) => {
    loading = undefined;
    throw new UserError(`${NAME} cannot be loaded: ${messageOf(error)}`, { cause: error });
  });
  return loading;
}

async function load(): Promise<typeof Onnx> {
  try {
    return createRequire(import.meta.url)(NAME) as typeof Onnx;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'MODULE_NOT_FOUND') throw error;
  }
  const setup = defaultSetupContext();
  const wanted = `${NAME}@${manifest.optionalDependencies[NAME]}`;
  const folder = join(cacheFolder(), wanted.replace('@', '-'));
  await provideFolder(setup, { folder, inputs: wanted, doing: `installing ${NAME}` }, async () => {
    setup.say(`Installing ${wanted} in ${folder}.`);
    await mkdir(folder, { recursive: true });
    await runProgram(setup, npmCommand(process.execPath, folder, ['install', wanted]), { cwd: folder });
  });
  return createRequire(join(folder, 'package.json'))(NAME) as typeof Onnx;
}
