import type Dockerode from 'dockerode';
import { join } from 'node:path';
import type { SetupContext } from '../setup/context.ts';
import { cacheFolder } from '../setup/folders.js';
import { type Endpoint, firstToAnswer, userEndpoints } from './engine-discovery.ts';
import { privateEndpoint, startPrivateEngine } from './engine-private.ts';

/** The user's Docker or Podman if one answers, and otherwise a private engine, started if need be. */
export async function ensureEngine(
  setup: SetupContext,
  { endpoints = userEndpoints(), folder = join(cacheFolder(), 'engine') }: Places = {},
): Promise<Dockerode> {
  const docker = await firstToAnswer(setup, [...endpoints, privateEndpoint(folder)]);
  return docker ?? startPrivateEngine(setup, folder);
}

interface Places {
  endpoints?: Endpoint[];
  /** Where the private engine lives. */
  folder?: string;
}
