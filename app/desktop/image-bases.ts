import type Dockerode from 'dockerode';
import { createReadStream } from 'node:fs';
import { mkdtempDisposable } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { messageOf } from '../model/errors.ts';
import type { SetupContext } from '../setup/context.ts';
import { findProgram, runProgram } from '../setup/programs.js';
import { installPackages } from '../setup/system.ts';
import { followEngine } from './image-engine.ts';

/** An image that the desktop can be built on. */
export interface Base {
  name: string;
  /** Brings it into an engine that lacks it. */
  fetch: (docker: Dockerode, setup: SetupContext) => Promise<void>;
}

/** How long a registry has to begin its answer. The download itself may take any time. */
const FIRST_ANSWER_MS = 20_000;
const UNREACHABLE = /dial tcp|no such host|timeout|did not answer/i;

export function defaultBases(): Base[] {
  return [...pulledBases(['ubuntu:24.04', 'debian:bookworm-slim']), bootstrappedDebian('proofdesk-base')];
}

/** Images of one registry. Once that proves to be out of reach, the rest fail without another wait. */
export function pulledBases(names: string[], patienceMs = FIRST_ANSWER_MS): Base[] {
  let unreachable = false;
  return names.map((name) => ({
    name,
    async fetch(docker, setup) {
      if (unreachable) throw new Error('Its registry is out of reach.');
      setup.say(`Pulling ${name}.`);
      try {
        await followEngine(setup, () => beginPull(docker, name, patienceMs, setup.signal));
      } catch (error) {
        unreachable = UNREACHABLE.test(messageOf(error));
        throw error;
      }
    },
  }));
}

async function beginPull(docker: Dockerode, name: string, patienceMs: number, signal?: AbortSignal) {
  const patience = new AbortController();
  const timer = setTimeout(() => patience.abort(), patienceMs);
  try {
    return await docker.pull(name, {
      abortSignal: AbortSignal.any([patience.signal, signal ?? patience.signal]),
    });
  } catch (error) {
    if (!patience.signal.aborted) throw error;
    throw new Error(`Its registry did not answer in ${patienceMs / 1000} s.`, { cause: error });
  } finally {
    clearTimeout(timer);
  }
}

/** Debian from its package archive, for a machine that reaches no image registry. */
export function bootstrappedDebian(repository: string): Base {
  const suite = 'bookworm';
  return {
    name: `${repository}:${suite}`,
    async fetch(docker, setup) {
      const packages = ['mmdebstrap', 'debian-archive-keyring'];
      if (!findProgram(['mmdebstrap']) && !(await installPackages(setup, packages, 'to make a base image'))) {
        throw new Error(
          `It needs mmdebstrap. On Debian or Ubuntu: sudo apt-get install ${packages.join(' ')}`,
        );
      }
      setup.say(`Bootstrapping Debian ${suite} with mmdebstrap.`);
      await using scratch = await mkdtempDisposable(join(tmpdir(), 'proofdesk-base-'));
      const archive = join(scratch.path, 'root.tar');
      await runProgram(setup, ['mmdebstrap', '--variant=minbase', suite, archive]);
      // Podman ignores a tag that is given apart.
      const options = { repo: `${repository}:${suite}`, abortSignal: setup.signal };
      await followEngine(setup, () => docker.importImage(createReadStream(archive), options));
    },
  };
}
