import { addAbortListener } from 'node:events';
import type Dockerode from 'dockerode';
import { messageOf, UserError } from '../model/errors.ts';
import { AUTOMATIC, hostsInUse, type Settings } from '../model/settings.ts';
import type { SetupContext } from '../setup/context.ts';
import { readSettings } from '../setup/settings.ts';
import { removeAbandoned } from './container.ts';
import { reachHost } from './engine-chosen.ts';
import { userEndpoints } from './engine-discovery.ts';
import { warnOfLimits } from './engine-limits.ts';
import { ensureEngine } from './engine.ts';
import { Host, HOST_TIMES } from './host.ts';
import { copyImage, describeImage, findCopy, type Original } from './image-copy.ts';
import { desktopRecipe, ensureImage, imageName, type Recipe } from './image.ts';
import { LayerImages } from './layer-images.ts';
import { sizeOf } from './pool-size.ts';
import { DesktopPool } from './pool.ts';

interface Options {
  /** The fewest desktops that a host is given. */
  least?: number;
  warn(this: void, message: string): void;
  settings?: Settings;
  recipe?: Recipe;
  times?: typeof HOST_TIMES;
}

interface Reached {
  name: string;
  docker: Dockerode;
  architecture: string;
}

/** A pool of every host that Settings has in use, all with one image. A host that is down is left out for now. */
export async function openChosenPool(setup: SetupContext, options: Options): Promise<DesktopPool> {
  const {
    least = 1,
    warn,
    settings = readSettings(),
    recipe = desktopRecipe(),
    times = HOST_TIMES,
  } = options;
  const names = hostsInUse(settings);
  function reach(name: string, signal = setup.signal): Promise<Dockerode> {
    const entry = settings.hosts.find((host) => host.name === name);
    return entry
      ? reachHost(entry, signal)
      : ensureEngine({ ...setup, signal }, { endpoints: userEndpoints() });
  }
  if (names.every((name) => name === AUTOMATIC)) {
    const docker = await reach(AUTOMATIC);
    await warnOfLimits(docker, warn);
    return openLocalPool(docker, setup, { size: Math.max(least, await sizeOf(docker)), recipe });
  }

  const faults = new Map<string, string>();
  const tried = names.map(async (name): Promise<Reached[]> => {
    try {
      const docker = await reach(name);
      return [{ name, docker, architecture: (await docker.version()).Arch }];
    } catch (error) {
      faults.set(name, messageOf(error));
      return [];
    }
  });
  const reached = (await Promise.all(tried)).flat();
  const noHost = () => new UserError([...faults.values()].join('\n'));
  setup.signal?.throwIfAborted();
  const [first] = reached;
  if (!first) throw noHost();
  const refuseUnlike = ({ name, architecture }: Omit<Reached, 'docker'>) => {
    if (architecture === first.architecture) return;
    throw new UserError(
      `The container host ${name} is ${architecture}, and ${first.name} is ${first.architecture}. Hosts that are used ` +
        'together must have one architecture, since a proof holds for one image. Choose again in Settings.',
    );
  };
  reached.forEach(refuseUnlike);
  const { original, holder } = await originalAmong(first, reached, setup, recipe);
  const others = reached.map(({ docker }) => docker).filter((docker) => docker !== holder);
  const layers = await LayerImages.open([holder, ...others], original, setup);

  async function bring(image: Original, name: string, to: Dockerode, { say }: Pick<SetupContext, 'say'>) {
    const present = await findCopy(to, image);
    if (present) return present;
    for (const other of names.filter((one) => one !== name)) {
      const from = await reach(other).catch(() => undefined);
      if (!from || !(await findCopy(from, image))) continue;
      say(`Copying the desktop image from ${other} to ${name}.`);
      return copyImage(image, { from, to }, { ...setup, say });
    }
    throw new Error('it lacks the desktop image, and no host that has it answers');
  }
  const hosts = names.map(
    (name) =>
      new Host({
        name,
        warn,
        times,
        reach: (signal) => reach(name, signal),
        async prepare(docker, reporter) {
          refuseUnlike({ name, architecture: (await docker.version()).Arch });
          const localImage = await bring(original, name, docker, reporter);
          await removeAbandoned(docker);
          await warnOfLimits(docker, (message) => warn(`${name}: ${message}`));
          const receive = (image: Original) => bring(image, name, docker, setup);
          return { image: original.id, localImage, receive, size: Math.max(least, await sizeOf(docker)) };
        },
      }),
  );

  const pool = new DesktopPool({ image: original.id, layers, hosts, patienceMs: times.patienceMs });
  using _stop = setup.signal && addAbortListener(setup.signal, () => void pool.close());
  await Promise.all(
    hosts.map(async (host) => {
      const docker = reached.find(({ name }) => name === host.name)?.docker;
      if (docker)
        await host.join(docker, setup).catch((error: unknown) => faults.set(host.name, messageOf(error)));
    }),
  );
  setup.signal?.throwIfAborted();
  if (faults.size === hosts.length) throw noHost();
  for (const host of hosts) {
    const fault = faults.get(host.name);
    if (fault !== undefined) host.leaveOut(fault);
  }
  return pool;
}

/** The image of the first host that has one, so that adding a host leaves proofs as they are. */
async function originalAmong(
  first: Reached,
  all: Reached[],
  setup: SetupContext,
  recipe: Recipe,
): Promise<{ original: Original; holder: Dockerode }> {
  for (const { docker } of all) {
    const original = await describeImage(docker, imageName(recipe));
    if (original) return { original, holder: docker };
  }
  return { original: await ensureOriginal(first.docker, setup, recipe), holder: first.docker };
}

async function ensureOriginal(docker: Dockerode, setup: SetupContext, recipe: Recipe): Promise<Original> {
  await ensureImage(docker, setup, recipe);
  const built = await describeImage(docker, imageName(recipe));
  if (!built) throw new UserError('The desktop image was removed as soon as it was built.');
  return built;
}

/** A pool on one engine, whatever Settings has in use. */
export async function openLocalPool(
  docker: Dockerode,
  setup: SetupContext,
  { size, recipe = desktopRecipe() }: { size?: number | undefined; recipe?: Recipe } = {},
): Promise<DesktopPool> {
  const base = await ensureOriginal(docker, setup, recipe);
  const layers = await LayerImages.open([docker], base, setup);
  return DesktopPool.open({ docker, image: base.id, layers, size });
}
