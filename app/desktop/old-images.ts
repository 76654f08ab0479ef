import type Dockerode from 'dockerode';
import type { SetupContext } from '../setup/context.ts';
import { describeImage } from './image-copy.ts';
import { desktopRecipe, imageName } from './image.ts';
import { LayerImages, LAYERS_REPOSITORY } from './layer-images.ts';

/** Removes our images whose recipes have changed since, and gives their names. One that a container uses stays. */
export async function removeOldImages(
  docker: Dockerode,
  setup: SetupContext,
  dryRun: boolean,
): Promise<string[]> {
  const recipe = desktopRecipe();
  const base = await describeImage(docker, imageName(recipe));
  const current = base ? [base.id, ...(await LayerImages.open([docker], base, setup)).ids] : [];
  const removed: string[] = [];
  for (const repository of [LAYERS_REPOSITORY, recipe.repository]) {
    const images = await docker.listImages({ filters: { reference: [repository] } });
    const names = images
      .filter(({ Id }) => !current.includes(Id))
      .flatMap(({ RepoTags }) => RepoTags ?? [])
      .filter((name) => name.replace(/^.*\//, '').startsWith(`${repository}:`));
    for (const name of names) {
      setup.signal?.throwIfAborted();
      const isGone =
        dryRun ||
        (await docker
          .getImage(name)
          .remove()
          .then(Boolean, () => false));
      if (isGone) removed.push(name);
    }
  }
  return removed;
}
