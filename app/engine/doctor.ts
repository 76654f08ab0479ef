import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type Dockerode from 'dockerode';
import { testHost } from '../desktop/engine-check.ts';
import { chosenHost } from '../desktop/engine-chosen.ts';
import { warningOfLimits } from '../desktop/engine-limits.ts';
import { ensureEngine, findEngine } from '../desktop/engine.ts';
import { ensureImage, findImage } from '../desktop/image.ts';
import { openChosenPool } from '../desktop/pool-chosen.ts';
import { messageOf } from '../model/errors.ts';
import { hostsInUse } from '../model/settings.ts';
import type { SetupContext } from '../setup/context.ts';
import { ensurePython, findDevice, findPython } from '../setup/python.ts';
import { readSettings } from '../setup/settings.ts';
import { ensureWorkbench, WORKBENCH } from '../setup/workbench.ts';

export interface Check {
  name: string;
  ok: boolean;
  detail: string;
}

export async function check(name: string, find: () => Promise<string | undefined>): Promise<Check> {
  try {
    const detail = await find();
    return { name, ok: detail !== undefined, detail: detail ?? 'It has not been set up yet.' };
  } catch (error) {
    return { name, ok: false, detail: messageOf(error) };
  }
}

/** Several hosts are ready when each of them answers and has the image. */
async function checkHosts(setup: SetupContext, install: boolean): Promise<string> {
  const settings = readSettings();
  const names = hostsInUse(settings);
  const faults: string[] = [];
  if (install) await (await openChosenPool(setup, { warn: (fault) => faults.push(fault) })).close();
  else {
    const tests = names.map(async (name) => {
      const { ok, detail, facts } = await testHost(
        settings.hosts.find((host) => host.name === name),
        setup.signal,
      );
      if (!ok) faults.push(detail ?? name);
      else if (facts['Desktop image'] !== 'Present') faults.push(`It is not on ${name} yet.`);
    });
    await Promise.all(tests);
  }
  if (faults.length > 0) throw new Error(faults.join(' '));
  return `on ${names.join(', ')}`;
}

/** Looks at every part, or sets it up, going on past a failure so that one run names everything that is missing. */
export async function checkParts(setup: SetupContext, { install }: { install: boolean }): Promise<Check[]> {
  let docker: Dockerode | undefined;
  const parts: Record<string, () => Promise<string | undefined>> = {
    async 'container engine'() {
      docker = install ? await ensureEngine(setup) : (await findEngine(setup, chosenHost())).docker;
      const version = `version ${(await docker.version()).Version}`;
      return [version, warningOfLimits(await docker.info())].filter(Boolean).join('. ');
    },
    async 'desktop image'() {
      if (hostsInUse(readSettings()).length > 1) return checkHosts(setup, install);
      if (!docker) throw new Error('It needs the container engine.');
      return install ? ensureImage(docker, setup) : findImage(docker);
    },
    trainer: () => (install ? ensurePython(setup) : findPython(setup)),
    'device for models': () => findDevice(setup),
    async workbench() {
      if (install) return ensureWorkbench(setup);
      return existsSync(join(WORKBENCH, 'index.html')) ? WORKBENCH : undefined;
    },
  };
  const checks: Check[] = [];
  for (const [name, find] of Object.entries(parts)) {
    checks.push(await check(name, find));
    setup.signal?.throwIfAborted();
  }
  return checks;
}
