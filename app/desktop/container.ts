import { addAbortListener } from 'node:events';
import { Duplex, PassThrough } from 'node:stream';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import type Dockerode from 'dockerode';
import { messageOf } from '../model/errors.ts';
import { BrokenDesktopError, DesktopLostError } from './errors.ts';
import { execute, type ExecuteLimits, type Execution } from './execute.ts';
import { claimContainer, findOrphans } from './orphans.ts';
import { Probe } from './probe.ts';

const MEBIBYTE = 1024 * 1024;
const MEMORY_LIMIT = 1536 * MEBIBYTE;
const SCREEN_USER = '1001:1001';
const ANSWER_LIMIT_MS = 10_000;

const SEALED: Dockerode.HostConfig = {
  NetworkMode: 'none',
  IpcMode: 'none',
  CapDrop: ['ALL'],
  SecurityOpt: ['no-new-privileges'],
  ReadonlyRootfs: true,
  Tmpfs: {
    '/home': 'rw,nosuid,nodev,exec,size=512m,mode=1777',
    '/tmp': 'rw,nosuid,nodev,size=256m,mode=1777',
  },
  Memory: MEMORY_LIMIT,
  MemorySwap: MEMORY_LIMIT,
  PidsLimit: 512,
  // Programs that close every possible descriptor start slowly under an engine's default of a million.
  Ulimits: [
    { Name: 'nofile', Soft: 1024, Hard: 4096 },
    { Name: 'core', Soft: 0, Hard: 0 },
  ],
  // The probe must be the first process, and its replies must not fill the engine's log.
  Init: false,
  LogConfig: { Type: 'none', Config: {} },
  AutoRemove: true,
};

function statusOf(error: unknown): unknown {
  return error instanceof Error && 'statusCode' in error ? error.statusCode : undefined;
}

/** One sealed container with its probe and screen server. It ends when its stream closes. */
export class Container {
  readonly probe: Probe;
  readonly #docker: Dockerode;
  readonly #container: Dockerode.Container;
  readonly #gone: AbortSignal | undefined;
  #removal: Promise<void> | undefined;

  private constructor(
    docker: Dockerode,
    container: Dockerode.Container,
    probe: Probe,
    gone: AbortSignal | undefined,
  ) {
    this.#docker = docker;
    this.#gone = gone;
    this.#container = container;
    this.probe = probe;
  }

  /** `gone` says that its host is lost. A hung host closes no stream by itself. */
  static async start(docker: Dockerode, image: string, gone?: AbortSignal): Promise<Container> {
    let container: Dockerode.Container | undefined;
    let probe: Probe | undefined;
    const claim = claimContainer();
    try {
      container = await docker.createContainer({
        Image: image,
        Hostname: 'desktop',
        Labels: claim.labels,
        OpenStdin: true,
        StdinOnce: true,
        AttachStdin: true,
        AttachStdout: true,
        HostConfig: SEALED,
      });
      const stream = endedBy(gone, await attach(container));
      stream.once('close', claim[Symbol.dispose]);
      probe = new Probe(stream, outputOf(container, stream));
      await container.start();
      const screen = await container.exec({ Cmd: ['proofdesk-screen'], User: SCREEN_USER });
      (await screen.start({ Detach: true })).resume();
      await probe.send({ op: 'hello' });
      return new Container(docker, container, probe, gone);
    } catch (error) {
      probe?.lose('it did not start');
      claim[Symbol.dispose]();
      if (container) await removeContainer(container);
      throw new DesktopLostError(`A desktop did not start: ${messageOf(error)}`, { cause: error });
    }
  }

  get id(): string {
    return this.#container.id.slice(0, 12);
  }

  /** The screen in the RFB protocol, over the container engine's own stream. */
  openScreen(): Promise<Duplex> {
    return this.converse(['proofdesk-probe', 'relay', '/tmp/.vnc'], SCREEN_USER);
  }

  /** Starts a program, and gives its standard input and output. */
  async converse(argv: string[], user?: string): Promise<Duplex> {
    const relay = await this.#container.exec({
      Cmd: argv,
      User: user,
      AttachStdin: true,
      AttachStdout: true,
    });
    const stream = endedBy(this.#gone, await relay.start({ hijack: true, stdin: true }));
    const output = outputOf(this.#container, stream);
    const program = new Duplex({
      read: () => stream.resume(),
      write: (chunk: Buffer, _encoding, done) => void stream.write(chunk, done),
      final: (done) => void stream.end(done),
      destroy: (error, done) => {
        stream.destroy();
        done(error);
      },
    });
    output.on('data', (chunk: Buffer) => program.push(chunk) || stream.pause());
    stream.on('close', () => program.destroy());
    stream.on('error', () => program.destroy());
    return program;
  }

  execute(argv: readonly string[], limits: ExecuteLimits): Promise<Execution> {
    return execute(this.#container, argv, limits);
  }

  /** Says from the container engine's records whether a loss began inside the container or outside it. */
  async explain(error: DesktopLostError): Promise<DesktopLostError> {
    const events = await Promise.race([
      this.#events().catch(() => undefined),
      sleep(ANSWER_LIMIT_MS, undefined, { ref: false }),
    ]);
    if (events?.includes('"oom"')) return new BrokenDesktopError({ limit: 'memory' });
    const isFromOutside = events === undefined || events.includes('"pause"');
    return isFromOutside ? new DesktopLostError(error.message, { cause: error }) : error;
  }

  /** The container itself may be gone, but the engine remembers its newest events. */
  async #events(): Promise<string> {
    const { SystemTime } = (await this.#docker.info()) as { SystemTime: string };
    const filters = { container: [this.#container.id], event: ['oom', 'pause'] };
    return text(await this.#docker.getEvents({ since: 1, until: Date.parse(SystemTime) / 1000, filters }));
  }

  /** Resolves when the container no longer exists. */
  remove(): Promise<void> {
    this.#removal ??= removeContainer(this.#container).finally(() => this.probe.lose('it was removed'));
    return this.#removal;
  }
}

export async function removeAbandoned(docker: Dockerode, now?: number): Promise<void> {
  await Promise.all((await findOrphans(docker, now)).map(removeContainer));
}

async function attach(container: Dockerode.Container): Promise<Duplex> {
  const stream = await container.attach({ hijack: true, stream: true, stdin: true, stdout: true });
  if (!(stream instanceof Duplex)) throw new Error('The container engine gave a one-way stream.');
  return stream;
}

function endedBy(signal: AbortSignal | undefined, stream: Duplex): Duplex {
  const listener = signal && addAbortListener(signal, () => stream.destroy());
  return stream.once('close', () => listener?.[Symbol.dispose]());
}

function outputOf(container: Dockerode.Container, stream: Duplex): PassThrough {
  const output = new PassThrough();
  const modem: Dockerode['modem'] = container.modem;
  modem.demuxStream(stream, output, new PassThrough().resume());
  return output;
}

/** Never throws: where the engine cannot be reached, closing the probe's stream removes the container. */
async function removeContainer(container: Dockerode.Container): Promise<void> {
  try {
    await container.remove({ force: true });
  } catch (error) {
    const alreadyGoing = statusOf(error) === 409;
    if (alreadyGoing) await container.wait({ condition: 'removed' }).catch(() => undefined);
  }
}
