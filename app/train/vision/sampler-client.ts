import { messageOf, UserError } from '../../model/errors.ts';
import type { Message, Reply, Sampling } from '../../model/vision.ts';
import type { Link } from '../sites/site.ts';
import { type Files, sendFile } from '../transfer.ts';
import type { LoadedWeights, ModelSampler, SamplerSettings, Weights } from './model-sampler.ts';
import { SamplerLine } from './sampler-line.ts';
import { SAMPLER_PROTOCOL } from './sampler-protocol.ts';

/** A screenshot that is forgotten here is only sent again. */
const REMEMBERED_SCREENS = 50_000;

/**
 * Loads the model at the other end of `link`, which is the sampler's from now on. `signal` cancels only the opening.
 * A reply fails with a `PromptTooLongError` when the context is full, and with a `LostError` when the sampler has gone.
 */
export async function openSampler(
  link: Link,
  files: Pick<Files, 'sourceOf'>,
  settings: SamplerSettings,
  { signal, onProgress }: { signal: AbortSignal; onProgress?: ((detail: string) => void) | undefined },
): Promise<ModelSampler> {
  const sampler = new SamplerClient(link, files, onProgress);
  const abandon = () => link.kill();
  signal.addEventListener('abort', abandon);
  try {
    await sampler.open(settings, signal);
    return sampler;
  } catch (error) {
    abandon();
    await link.ended;
    throw error;
  } finally {
    signal.removeEventListener('abort', abandon);
  }
}

class SamplerClient implements ModelSampler {
  readonly #link: Link;
  readonly #line: SamplerLine;
  readonly #files: Pick<Files, 'sourceOf'>;
  readonly #sentScreens = new Set<string>();
  readonly #sending = new Map<string, Promise<void>>();
  #nextWeights = 0;

  constructor(link: Link, files: Pick<Files, 'sourceOf'>, onProgress?: (detail: string) => void) {
    this.#link = link;
    this.#line = new SamplerLine(link, onProgress);
    this.#files = files;
  }

  get lost(): AbortSignal {
    return this.#line.lost;
  }

  async open(settings: SamplerSettings, signal: AbortSignal): Promise<void> {
    const request = { ...settings, protocol: SAMPLER_PROTOCOL };
    await this.#line.ask('open', request, { signal, supply: (blobs) => this.#sendFiles(blobs) });
  }

  async load({ files, version, obtain }: Weights): Promise<LoadedWeights> {
    const weights = this.#nextWeights++;
    const supply = async (blobs: string[]) => {
      await obtain?.(blobs);
      await this.#sendFiles(blobs);
    };
    await this.#line.ask('load', { weights, files }, { supply });

    const underWay = new Set<Promise<Reply>>();
    let unloaded: Promise<unknown> | undefined;
    return {
      reply: async (messages, sampling, signal) => {
        if (unloaded) throw new Error(`The weights of version ${version} have been unloaded.`);
        const reply = this.#reply({ weights, version }, messages, sampling, signal);
        underWay.add(reply);
        return reply.finally(() => underWay.delete(reply));
      },
      [Symbol.asyncDispose]: async () => {
        unloaded ??= Promise.allSettled(underWay).then(() => this.#line.ask('unload', { weights }));
        // A sampler that has gone holds no weights.
        await unloaded.catch((error: unknown) => {
          if (!this.lost.aborted) throw error;
        });
      },
    };
  }

  async #reply(
    { weights, version }: { weights: number; version: number },
    messages: readonly Message[],
    sampling: Sampling,
    signal: AbortSignal,
  ): Promise<Reply> {
    signal.throwIfAborted();
    const screens = new Map<string, Uint8Array>();
    const named = messages.map(({ role, parts, tokens }) => ({
      role,
      tokens,
      parts: parts.map((part) => {
        if ('text' in part) return part;
        screens.set(part.screen, part.png);
        return { screen: part.screen };
      }),
    }));
    const send = (wanted: (screen: string) => boolean) => {
      for (const [screen, png] of screens) if (wanted(screen)) this.#sendScreen(screen, png);
    };
    send((screen) => !this.#sentScreens.has(screen));
    const supply = async (blobs: string[]) => send((screen) => blobs.includes(screen));
    const request = { weights, messages: named, sampling };
    const { text, cutOff, ...sample } = await this.#line.ask('reply', request, { signal, supply });
    return { text, cutOff, sample: { ...sample, version } };
  }

  #sendScreen(blob: string, png: Uint8Array): void {
    if (this.#sentScreens.size >= REMEMBERED_SCREENS) this.#sentScreens.clear();
    this.#sentScreens.add(blob);
    this.#line.send({ type: 'chunk', blob, data: png, last: false });
    this.#line.send({ type: 'chunk', blob, data: new Uint8Array(), last: true });
  }

  async #sendFiles(blobs: string[]): Promise<void> {
    const missing = blobs.find((blob) => this.#files.sourceOf(blob) === undefined);
    if (missing !== undefined)
      throw new UserError(`The sampler needs the file ${missing}, which the workspace does not have.`);
    for (const blob of blobs) {
      // Two loads may lack the same file, and its chunks must not be mixed.
      const sending = this.#sending.get(blob) ?? this.#sendFile(blob);
      this.#sending.set(blob, sending);
      await sending;
    }
  }

  async #sendFile(blob: string): Promise<void> {
    try {
      await sendFile(this.#link, this.#files, blob);
    } catch (error) {
      // Half a file cannot be taken back.
      this.#line.stop(messageOf(error));
    } finally {
      this.#sending.delete(blob);
    }
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.#line[Symbol.asyncDispose]();
  }
}
