import { join } from 'node:path';
import { firstToAnswer, userEndpoints } from '../desktop/engine-discovery.ts';
import { privateEndpoint } from '../desktop/engine-private.ts';
import { findImage } from '../desktop/image.ts';
import { defaultSetupContext } from '../setup/context.ts';
import { cacheFolder } from '../setup/folders.js';

/** Looks only. It starts no container engine and builds nothing. */
export async function imageIsBuilt(): Promise<boolean> {
  const endpoints = [...userEndpoints(), privateEndpoint(join(cacheFolder(), 'engine'))];
  const docker = await firstToAnswer(defaultSetupContext(), endpoints);
  return docker !== undefined && (await findImage(docker)) !== undefined;
}
