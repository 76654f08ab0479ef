import type Dockerode from 'dockerode';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { pack } from 'tar-fs';
import { messageOf, UserError } from '../model/errors.ts';
import type { SetupContext } from '../setup/context.ts';
import { digestFiles, listFiles } from '../setup/digest.ts';
import { cacheFolder, PROJECT } from '../setup/folders.js';
import { withLock } from '../setup/lock.js';
import { type Base, defaultBases } from './image-bases.ts';
import { followEngine, imageId } from './image-engine.ts';
import { smokeTest } from './smoke.ts';

export interface Recipe {
  repository: string;
  /** A folder whose Dockerfile takes `ARG BASE`. */
  context: string;
  /** Tried in order, until one gives an image that passes the test. */
  bases: Base[];
  test: (docker: Dockerode, image: string) => Promise<void>;
}

export function desktopRecipe(): Recipe {
  const context = join(PROJECT, 'native', 'desktop');
  return { repository: 'proofdesk-desktop', context, bases: defaultBases(), test: smokeTest };
}

/** The id of the image that the recipe gives as it stands, if the engine has it. Builds nothing. */
export function findImage(docker: Dockerode, recipe = desktopRecipe()): Promise<string | undefined> {
  return imageId(docker, imageName(recipe));
}

export function imageName(recipe: Recipe): string {
  return `${recipe.repository}:${tagOf(recipe)}`;
}

/** The id of the desktop image. Only an image that has passed its test is tagged, and so found again. */
export async function ensureImage(
  docker: Dockerode,
  setup: SetupContext,
  recipe = desktopRecipe(),
): Promise<string> {
  const lock = {
    path: join(cacheFolder(), `${recipe.repository}.lock`),
    doing: 'building the desktop image',
  };
  return (
    (await findImage(docker, recipe)) ??
    withLock(setup, lock, async () => (await findImage(docker, recipe)) ?? makeImage(docker, setup, recipe))
  );
}

function tagOf({ context }: Recipe): string {
  return digestFiles(context, listFiles(context));
}

async function makeImage(docker: Dockerode, setup: SetupContext, recipe: Recipe): Promise<string> {
  const tag = tagOf(recipe);
  const failures: string[] = [];
  for (const [index, base] of recipe.bases.entries()) {
    try {
      if (!(await imageId(docker, base.name))) await base.fetch(docker, setup);
      setup.say(`Building the desktop image on ${base.name}. The first build takes a few minutes.`);
      const image = await buildImage(docker, setup, recipe.context, base.name);
      setup.say('Testing the desktop image.');
      await recipe.test(docker, image);
      await docker.getImage(image).tag({ repo: recipe.repository, tag });
      setup.say(`The desktop image is ready: ${recipe.repository}:${tag}, on ${base.name}.`);
      return image;
    } catch (error) {
      setup.signal?.throwIfAborted();
      const failure = `${base.name}: ${messageOf(error)}`;
      failures.push(failure);
      const next = recipe.bases[index + 1];
      if (next) setup.say(`No desktop image from ${failure}\nFalling back to ${next.name}.`);
    }
  }
  throw new UserError(
    [
      'The desktop image could not be built on any base.',
      ...failures.map((failure) => `- ${failure.replaceAll('\n', '\n    ')}`),
      'Check that the container engine has a network and 5 GB of free disk, then run "proofdesk doctor".',
    ].join('\n'),
  );
}

export async function buildImage(
  docker: Dockerode,
  setup: SetupContext,
  context: string,
  base: string,
): Promise<string> {
  const { image } = await followEngine(setup, () =>
    docker.buildImage(
      archiveOf(context),
      // The private engine has no bridge, so the host's network is the only one.
      { buildargs: { BASE: base }, networkmode: 'host', forcerm: true, abortSignal: setup.signal },
    ),
  );
  if (!image) throw new Error('The engine did not name the image that it built.');
  return image;
}

/** The checkout's owner and umask must not decide what the desktop's user may read. */
function archiveOf(context: string): NodeJS.ReadableStream {
  const archive = pack(context, {
    map: (header) => ({ ...header, uid: 0, gid: 0, mode: header.mode & 0o100 ? 0o755 : 0o644 }),
  });
  return Readable.from(archive, { objectMode: false });
}
