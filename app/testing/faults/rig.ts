import { execFileSync } from 'node:child_process';
import { mkdtempDisposableSync, readFileSync, statfsSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type Dockerode from 'dockerode';
import { clientOf, type Connection } from '../../cli/connection.ts';
import { copyImage, describeImage, findCopy } from '../../desktop/image-copy.ts';
import { privateEndpoint, startPrivateEngine } from '../../desktop/engine-private.ts';
import { findDockerd, systemEngineRuns } from '../../desktop/engine-system.ts';
import { ensureEngine } from '../../desktop/engine.ts';
import { desktopRecipe, ensureImage, imageName } from '../../desktop/image.ts';
import { removeOldImages } from '../../desktop/old-images.ts';
import { readAddress } from '../../engine/address.ts';
import { UserError } from '../../model/errors.ts';
import type { SetupContext } from '../../setup/context.ts';
import { cacheFolder, PROJECT } from '../../setup/folders.js';
import { isRoot } from '../../setup/system.ts';
import { commandOf, Program, signal, until } from './processes.ts';

const DISK_BYTES = 6 * 1024 ** 3;
/** It is kept, so that the image is copied only when it has changed. */
const ENGINE_FOLDER = join(cacheFolder(), 'faults');

/** It mounts a disk, and starts a container engine, which would delete the bridge of a system's own. */
export function canRunFaults(): boolean {
  return process.platform === 'linux' && isRoot() && findDockerd() !== undefined && !systemEngineRuns();
}

/** All that the faults strike. Each part is the suite's own: a container engine, a disk, an engine and a model's server. */
export class Rig implements AsyncDisposable {
  readonly workspace: string;
  readonly docker: Dockerode;
  readonly image: string;
  readonly engine: Program;
  readonly modelServer: Program;
  readonly #setup: SetupContext;
  readonly #disk: string;
  readonly #stack: AsyncDisposableStack;
  #modelPort = '0';

  private constructor(
    setup: SetupContext,
    docker: Dockerode,
    image: string,
    disk: string,
    stack: AsyncDisposableStack,
  ) {
    this.#setup = setup;
    this.docker = docker;
    this.image = image;
    this.#disk = disk;
    this.#stack = stack;
    this.workspace = join(disk, 'workspace');
    const serve = [join(PROJECT, 'app', 'cli', 'main.ts'), 'serve', '--json', '--workspace', this.workspace];
    const env = {
      DOCKER_HOST: privateEndpoint(ENGINE_FOLDER).address,
      PROOFDESK_SETTINGS: join(disk, 'no-settings.json'),
      PROOFDESK_DESKTOPS: '3',
      HF_HUB_OFFLINE: '1',
    };
    this.modelServer = stack.use(
      new Program(() => [join(import.meta.dirname, 'solver-server.ts'), this.#modelPort]),
    );
    this.engine = stack.use(new Program(() => serve, env));
  }

  static async open(setup: SetupContext): Promise<Rig> {
    if (!canRunFaults())
      throw new UserError('The fault suite needs Linux, root and dockerd, with no Docker service running.');
    const from = await ensureEngine(setup);
    await ensureImage(from, setup);
    const original = await describeImage(from, imageName(desktopRecipe()));
    if (!original) throw new UserError('The desktop image is gone.');

    await using stack = new AsyncDisposableStack();
    const to = await startPrivateEngine(setup, ENGINE_FOLDER);
    stack.defer(() => stopContainerEngine('SIGTERM'));
    for (const { Id } of await to.listContainers({ all: true }))
      await to.getContainer(Id).remove({ force: true });
    const image = (await findCopy(to, original)) ?? (await copyImage(original, { from, to }, setup));
    await removeOldImages(to, setup, false);
    const { path: disk } = stack.use(mkdtempDisposableSync(join(tmpdir(), 'proofdesk-faults-')));
    execFileSync('mount', ['-t', 'tmpfs', '-o', `size=${DISK_BYTES}`, 'tmpfs', disk]);
    stack.defer(() => void execFileSync('umount', ['--lazy', disk]));
    return new Rig(setup, to, image, disk, stack.move());
  }

  get api(): Connection['api'] {
    const address = readAddress(this.workspace);
    if (!address) throw new Error('The engine has left no address.');
    return clientOf(address);
  }

  get model(): string {
    return `openai:solver@http://127.0.0.1:${this.#modelPort}/v1`;
  }

  async startModelServer(): Promise<void> {
    this.#modelPort = await this.modelServer.start();
  }

  async restartContainerEngine(how: NodeJS.Signals): Promise<void> {
    await stopContainerEngine(how);
    await startPrivateEngine({ ...this.#setup, say() {} }, ENGINE_FOLDER);
  }

  /** Disposing gives the room back. */
  async fillDisk(): Promise<Disposable> {
    const resize = (bytes: number) =>
      execFileSync('mount', ['-o', `remount,size=${bytes}`, this.#disk], { stdio: 'ignore' });
    await until('the disk to shrink', () => {
      const { blocks, bfree, bsize } = statfsSync(this.#disk);
      try {
        return resize((blocks - bfree) * bsize);
      } catch {
        // More was written meanwhile.
        return false;
      }
    });
    return { [Symbol.dispose]: () => void resize(DISK_BYTES) };
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.#stack.disposeAsync();
  }
}

async function stopContainerEngine(how: NodeJS.Signals): Promise<void> {
  const pid = Number(readFileSync(join(ENGINE_FOLDER, 'pid'), 'utf8'));
  const isOurs = () => commandOf(pid).includes(ENGINE_FOLDER);
  if (isOurs()) signal(pid, how);
  await until('the container engine to stop', () => !isOurs());
}
