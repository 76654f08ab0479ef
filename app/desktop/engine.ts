import type Dockerode from 'dockerode';
import { join } from 'node:path';
import type { SetupContext } from '../setup/context.ts';
import { cacheFolder } from '../setup/folders.js';
import { installPackages } from '../setup/system.ts';
import { type Endpoint, firstToAnswer, userEndpoints } from './engine-discovery.ts';
import { privateEndpoint, startPrivateEngine } from './engine-private.ts';
import { findDockerd, noEngine, systemEngineRuns, reachSystemEngine } from './engine-system.ts';

/** The user's Docker or Podman if one answers, and otherwise a private engine, started if need be. */
export async function ensureEngine(
  setup: SetupContext,
  { endpoints = userEndpoints(), folder = join(cacheFolder(), 'engine') }: Places = {},
): Promise<Dockerode> {
  const docker = await firstToAnswer(setup, [...endpoints, privateEndpoint(folder)]);
  if (docker) return docker;
  if (process.platform !== 'linux') throw noEngine();
  if (!findDockerd()) await installPackages(setup, ['docker.io'], 'to run desktops in containers');
  // A dockerd without a bridge deletes docker0, so one must never start beside the system's own.
  return systemEngineRuns() ? reachSystemEngine(setup) : startPrivateEngine(setup, folder);
}

interface Places {
  endpoints?: Endpoint[];
  /** Where the private engine lives. */
  folder?: string;
}
