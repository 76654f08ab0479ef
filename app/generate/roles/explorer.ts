import { z } from 'zod';
import type { Desktop } from '../../desktop/desktop.ts';
import { DesktopLostError, RefusedError } from '../../desktop/errors.ts';
import type { DesktopPool, Lease } from '../../desktop/pool.ts';
import type { Observation } from '../../model/observation.ts';
import { absolutePath, path } from '../authoring/fields.ts';
import {
  compileSetup,
  DraftError,
  type ScreenStep,
  screenStepSchema,
  setupSchema,
} from '../authoring/index.ts';
import { type Brief, withDocument } from './brief.ts';
import { clip } from './draft.ts';
import { resolve } from './screen.ts';

const MAX_OUTPUT_CHARACTERS = 3000;

const tools = [
  z
    .strictObject({ tool: z.literal('open'), setup: setupSchema })
    .describe('Starts again on a clean desktop with this setup.'),
  z
    .strictObject({ tool: z.literal('act'), steps: z.array(screenStepSchema).min(1).max(30) })
    .describe('Uses mouse and keyboard, up to the first step that fails.'),
  z.strictObject({ tool: z.literal('list'), path }).describe('Lists a folder, three levels deep.'),
  z.strictObject({ tool: z.literal('read'), path }).describe('Shows the start of a text file.'),
] as const;

export const moveSchema = z.discriminatedUnion('tool', [
  ...tools,
  z
    .strictObject({ tool: z.literal('finish') })
    .describe('Ends the exploring. You are then asked for the task.'),
]);

type Move = z.infer<(typeof tools)[number]>;

/** The proposer's desktop. It never holds two, so any number of workers can share a pool of one. */
export class Explorer implements AsyncDisposable {
  readonly #pool: DesktopPool;
  readonly #brief: Brief;
  readonly #signal: AbortSignal;
  #lease: Lease | undefined;
  screen: Observation | undefined;

  constructor(pool: DesktopPool, brief: Brief, signal: AbortSignal) {
    this.#pool = pool;
    this.#brief = brief;
    this.#signal = signal;
  }

  /** Says what happened. Whatever the model can cause, the loss of its desktop included, is news and not an error. */
  async use(move: Move): Promise<string> {
    try {
      const news = await this.#do(move).catch((error: unknown) => {
        if (error instanceof RefusedError || error instanceof DraftError)
          return `That failed: ${error.message}`;
        throw error;
      });
      this.screen = await this.#lease?.desktop.observe();
      return clip(news, MAX_OUTPUT_CHARACTERS);
    } catch (error) {
      this.#signal.throwIfAborted();
      if (!(error instanceof DesktopLostError) || !this.#lease) throw error;
      await this[Symbol.asyncDispose]();
      return 'The desktop was lost. Open another.';
    }
  }

  async [Symbol.asyncDispose](): Promise<void> {
    const lease = this.#lease;
    this.#lease = this.screen = undefined;
    await lease?.[Symbol.asyncDispose]();
  }

  async #do(move: Move): Promise<string> {
    if (move.tool === 'open') {
      const steps = compileSetup(withDocument(move.setup, this.#brief));
      await this[Symbol.asyncDispose]();
      this.#lease = await this.#pool.lease({ signal: this.#signal });
      this.#lease.show({ policy: 'proposer', instruction: 'Exploring' });
      await this.#lease.desktop.setUp(steps);
      return `${absolutePath(move.setup.open)} is open on a clean desktop.`;
    }
    if (!this.#lease) return 'No desktop is open. Open one first.';
    const { desktop } = this.#lease;
    if (move.tool === 'act') return this.#act(desktop, move.steps);

    await desktop.finish();
    const full = absolutePath(move.path);
    const { output } = await desktop.run(
      move.tool === 'read'
        ? ['head', '-c', String(4 * MAX_OUTPUT_CHARACTERS), full]
        : [
            'find',
            full,
            '-mindepth',
            '1',
            '-maxdepth',
            '3',
            '-printf',
            '%M %s %P\\n',
            '-name',
            '.*',
            '-prune',
          ],
    );
    return output.includes('\0') ? 'It is not text.' : output || 'It is empty.';
  }

  async #act(desktop: Desktop, steps: ScreenStep[]): Promise<string> {
    for (const [index, step] of steps.entries()) {
      try {
        const { action, note } = await resolve(step, await desktop.observe(), this.#signal);
        if (action.type === 'stop' || action.type === 'give-up') throw new RefusedError(note);
        await desktop.act(action);
      } catch (error) {
        if (!(error instanceof RefusedError)) throw error;
        return `Step ${index + 1} and those after it were not done: ${error.message}`;
      }
    }
    return 'Every step was done.';
  }
}
