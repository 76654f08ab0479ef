import { createHash } from 'node:crypto';
import { join } from 'node:path';
import type Dockerode from 'dockerode';
import { messageOf, UserError } from '../model/errors.ts';
import type { SetupContext } from '../setup/context.ts';
import { cacheFolder } from '../setup/folders.js';
import { type Layer, layerNamed } from '../setup/layers.ts';
import { withLock } from '../setup/lock.js';
import { describeImage, type Original } from './image-copy.ts';
import { buildLayer } from './layer-build.ts';
import { testLayer } from './smoke.ts';

export const LAYERS_REPOSITORY = 'proofdesk-layers';
const LABEL = 'proofdesk.layers';

/**
 * The images that add layers to one desktop image. Each set of layers has its own, so adding a pack makes no other
 * task's proof stale.
 */
export class LayerImages {
  readonly #engines: readonly [Dockerode, ...Dockerode[]];
  readonly #base: Original;
  readonly #setup: SetupContext;
  /** Each recipe is read once, so that an edit does not change the desktops of a job that is under way. */
  readonly #recipes = new Map<string, Layer>();
  readonly #built = new Map<string, Original>();
  readonly #building = new Map<string, Promise<Original>>();

  private constructor(engines: readonly [Dockerode, ...Dockerode[]], base: Original, setup: SetupContext) {
    this.#engines = engines;
    this.#base = base;
    this.#setup = setup;
  }

  /** Looks for images on every engine, and builds none. The first engine, which must have `base`, builds later ones. */
  static async open(
    engines: readonly [Dockerode, ...Dockerode[]],
    base: Original,
    setup: SetupContext,
  ): Promise<LayerImages> {
    const images = new LayerImages(engines, base, setup);
    for (const docker of engines) {
      for (const { Labels } of await docker.listImages({ filters: { reference: [LAYERS_REPOSITORY] } })) {
        const layers = images.#currentLayers(Labels[LABEL]?.split(',') ?? []);
        if (layers.length > 0) await images.#find(images.#nameOf(layers), [docker]);
      }
    }
    return images;
  }

  /** The ids of the images that are built from their recipes as they stand. */
  get ids(): string[] {
    return Array.from(this.#built.values(), ({ id }) => id);
  }

  isBuilt(names: readonly string[]): boolean {
    return names.length === 0 || this.#built.has(this.#nameOf(this.#layersOf(names)));
  }

  /** Builds what is missing. A failure is remembered, so that many tasks do not each wait for it. */
  async ensure(names: readonly string[]): Promise<Original> {
    return this.#ensure(this.#layersOf(names), this.#engines);
  }

  async #ensure(layers: readonly Layer[], engines: readonly Dockerode[]): Promise<Original> {
    const top = layers.at(-1);
    if (!top) return this.#base;
    const name = this.#nameOf(layers);
    const building = this.#building.get(name) ?? this.#make(name, layers, top, engines);
    this.#building.set(name, building);
    return building;
  }

  async #make(name: string, layers: readonly Layer[], top: Layer, engines: readonly Dockerode[]) {
    const known = this.#built.get(name) ?? (await this.#find(name, engines));
    if (known) return known;
    const [docker] = this.#engines;
    const below = await this.#ensure(layers.slice(0, -1), [docker]);
    const lock = {
      path: join(cacheFolder(), `${name.replace(':', '-')}.lock`),
      doing: `building the ${top.name} layer`,
    };
    return withLock(this.#setup, lock, async () => {
      if (!(await describeImage(docker, name))) await this.#build(name, layers, top, below);
      const built = await this.#find(name, [docker]);
      if (!built) throw new UserError(`The image ${name} was removed as soon as it was built.`);
      return built;
    });
  }

  /** Only an image that has passed its test is tagged, and so found again. */
  async #build(name: string, layers: readonly Layer[], top: Layer, below: Original): Promise<void> {
    const [[docker], setup] = [this.#engines, this.#setup];
    try {
      setup.say(`Building the ${top.name} layer. The first build takes a few minutes.`);
      const labels = { [LABEL]: layers.map((layer) => layer.name).join(',') };
      const image = await buildLayer(docker, setup, top, { base: below.name, labels });
      setup.say(`Testing the ${top.name} layer.`);
      await testLayer(docker, image, top);
      await docker
        .getImage(image)
        .tag({ repo: LAYERS_REPOSITORY, tag: name.slice(LAYERS_REPOSITORY.length + 1) });
    } catch (error) {
      setup.signal?.throwIfAborted();
      throw new UserError(
        `The ${top.name} layer could not be built from ${top.folder}.\n${messageOf(error)}`,
      );
    }
  }

  async #find(name: string, engines: readonly Dockerode[]): Promise<Original | undefined> {
    for (const docker of engines) {
      const found = this.#built.get(name) ?? (await describeImage(docker, name));
      if (found) return this.#built.set(name, found).get(name);
    }
    return undefined;
  }

  #nameOf(layers: readonly Layer[]): string {
    const recipe = [this.#base.content, ...layers.map(({ name, digest }) => [name, digest])];
    const hash = createHash('sha256').update(JSON.stringify(recipe)).digest('hex').slice(0, 16);
    return `${LAYERS_REPOSITORY}:${layers.at(-1)?.name}-${hash}`;
  }

  /** In a fixed order, so that tasks which name the same layers share an image. */
  #layersOf(names: readonly string[]): Layer[] {
    return [...new Set(names)].sort().map((name) => {
      const layer = this.#recipes.get(name) ?? layerNamed(name);
      this.#recipes.set(name, layer);
      return layer;
    });
  }

  /** An image may outlive its pack. */
  #currentLayers(names: readonly string[]): Layer[] {
    try {
      return this.#layersOf(names);
    } catch (error) {
      if (error instanceof UserError) return [];
      throw error;
    }
  }
}
