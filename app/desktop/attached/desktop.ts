import { setTimeout as sleep } from 'node:timers/promises';
import sharp from 'sharp';
import { z } from 'zod';
import { type InputAction, type Point, SCREEN } from '../../model/action.ts';
import { messageOf } from '../../model/errors.ts';
import {
  type Evidence,
  type EvidenceItem,
  evidenceKey,
  type EvidenceSource,
  MAX_EVIDENCE_FILE_BYTES,
  MAX_OUTPUT_BYTES,
} from '../../model/evidence.ts';
import { type Observation, THUMBNAIL } from '../../model/observation.ts';
import type { SetupStep } from '../../model/task.ts';
import { argvOfScript, type Desktop } from '../desktop.ts';
import { DesktopLostError, RefusedError, unlessRefused } from '../errors.ts';
import { pyautoguiOf } from '../guest/pyautogui.ts';
import { Health } from '../health.ts';
import type { GuestClient } from './client.ts';

/** The guest cannot tell when its screen has settled, so this is OSWorld's own pause after an action. */
const PAUSE_MS = 2000;
const WINDOW_LIMIT_MS = 120_000;
const PREFIX = 'import pyautogui, time; pyautogui.FAILSAFE = False; ';

/** A folder that cannot be read comes with an error in the place of its name and contents. */
const entrySchema = z.object({ name: z.string().default('(unreadable)'), type: z.string().optional() });
const listingSchema = z.object({ directory_tree: z.object({ children: z.array(entrySchema).default([]) }) });

/** A machine that runs OSWorld's guest server. Its screen is fitted into ours, with bars, and it gives no tree. */
export class AttachedDesktop implements Desktop {
  readonly id = 'attached';
  readonly image: string;
  readonly recycled = false;
  /** The guest protocol reports none. */
  readonly health = new Health();
  readonly #client: GuestClient;
  readonly #evaluate: (job: string) => Promise<EvidenceItem>;
  #size: { width: number; height: number } | undefined;
  #cursor: Point = { x: SCREEN.width / 2, y: SCREEN.height / 2 };

  constructor(client: GuestClient, image: string, evaluate: (job: string) => Promise<EvidenceItem>) {
    this.#client = client;
    this.image = image;
    this.#evaluate = evaluate;
  }

  async observe(): Promise<Observation> {
    return { ...(await this.screen()), tree: [] };
  }

  async screen(): Promise<Omit<Observation, 'tree'>> {
    const { status, bytes } = await this.#client.send('/screenshot');
    try {
      if (bytes.toString('latin1', 1, 4) !== 'PNG') throw new Error(`it answered ${status} with no PNG`);
      this.#size = await sharp(bytes).metadata();
      const png = await sharp(bytes)
        .resize({ ...SCREEN, fit: 'contain' })
        .removeAlpha()
        .png()
        .toBuffer();
      return {
        png,
        thumbnail: await sharp(png).resize(THUMBNAIL).greyscale().raw().toBuffer(),
        cursor: this.#cursor,
      };
    } catch (error) {
      throw new DesktopLostError(
        `The machine at ${this.#client.url.origin} gave no screenshot: ${messageOf(error)}`,
      );
    }
  }

  async act(action: InputAction): Promise<void> {
    await this.input(action);
    if (action.type !== 'wait') await this.settle();
  }

  async input(action: InputAction): Promise<void> {
    if (action.type === 'wait') return sleep(1000 * action.seconds);
    const code = pyautoguiOf(action, (point) => this.#onGuest(point));
    const { returncode, error } = await this.#client.execute(['python', '-c', PREFIX + code]);
    if (returncode !== 0) throw new RefusedError(`pyautogui failed: ${error.trim().slice(-300)}`);
    this.#cursor = 'at' in action ? action.at : 'to' in action ? action.to : this.#cursor;
  }

  settle(): Promise<void> {
    return sleep(PAUSE_MS);
  }

  catchUp(): Promise<void> {
    return Promise.resolve();
  }

  finish(): Promise<void> {
    return this.settle();
  }

  async setUp(steps: readonly SetupStep[]): Promise<void> {
    for (const step of steps) await this.#setUpStep(step);
    await this.settle();
  }

  async attempt(steps: readonly SetupStep[]): Promise<void> {
    for (const step of steps) await this.#setUpStep(step).catch(unlessRefused);
  }

  async collect(sources: readonly EvidenceSource[]): Promise<Evidence> {
    const evidence: Evidence = {};
    for (const source of sources)
      evidence[evidenceKey(source)] = (await this.#item(source).catch(unlessRefused)) ?? {
        kind: 'absent',
        why: 'unreadable',
      };
    return evidence;
  }

  async run(argv: readonly string[]): Promise<{ status: number; output: string }> {
    const { returncode, output, error } = await this.#client.execute(argv);
    return { status: returncode, output: output + error };
  }

  runScript(script: string): Promise<{ status: number; output: string }> {
    return this.run(argvOfScript(script));
  }

  kill(): Promise<void> {
    return Promise.reject(new RefusedError('an attached machine cannot be removed'));
  }

  #onGuest({ x, y }: Point): Point {
    const { width, height } = this.#size ?? SCREEN;
    const scale = Math.max(width / SCREEN.width, height / SCREEN.height);
    const along = (at: number, ours: number, theirs: number) =>
      Math.min(Math.max((at - ours / 2) * scale + theirs / 2, 0), theirs - 1);
    return { x: along(x, SCREEN.width, width), y: along(y, SCREEN.height, height) };
  }

  async #item(source: EvidenceSource): Promise<EvidenceItem> {
    if (source.kind === 'file') {
      const body = new URLSearchParams({ file_path: source.path });
      const { status, bytes } = await this.#client.send(
        '/file',
        { method: 'POST', body },
        MAX_EVIDENCE_FILE_BYTES,
      );
      return status === 200
        ? { kind: 'file', base64: bytes.toString('base64') }
        : { kind: 'absent', why: status === 404 ? 'missing' : 'unreadable' };
    }
    if (source.kind === 'folder') {
      const { children } = (await this.#client.ask('/list_directory', { path: source.path }, listingSchema))
        .directory_tree;
      return {
        kind: 'folder',
        entries: children.map(({ name, type }) => ({
          path: name,
          type: type === 'file' ? 'file' : 'folder',
        })),
      };
    }
    if (source.kind !== 'command')
      throw new DesktopLostError(`An attached machine cannot give its ${source.kind} as evidence.`);
    if (source.sealed !== undefined) return this.#evaluate(source.sealed);
    const ran = await this.#client.execute(source.argv);
    const bytes = Buffer.from(source.stream === 'stderr' ? ran.error : ran.output);
    return bytes.length < MAX_OUTPUT_BYTES
      ? { kind: 'file', base64: bytes.toString('base64') }
      : { kind: 'absent', why: 'too-large' };
  }

  /** As in OSWorld, the status of a command is ignored. */
  async #setUpStep(step: SetupStep): Promise<void> {
    if (step.do === 'act') await this.act(step.action);
    else if (step.do === 'launch') await this.#launch(step.argv, step.window);
    else if (step.do === 'write') {
      const form = new FormData();
      form.set('file_path', step.path);
      form.set('file_data', new Blob([Buffer.from(step.base64, 'base64')]), 'file');
      await this.#client.post('/setup/upload', form);
    } else
      await this.#client
        .execute(step.do === 'run' ? step.argv : ['mkdir', '-p', step.path])
        .catch(unlessRefused);
  }

  async #launch(command: readonly string[], window: string | undefined): Promise<void> {
    await this.#client.post('/setup/launch', { command, shell: false });
    if (window === undefined) return;
    const deadline = performance.now() + WINDOW_LIMIT_MS;
    while (!(await this.run(['wmctrl', '-l'])).output.includes(window)) {
      if (performance.now() > deadline)
        throw new RefusedError(`${command[0]} opened no window titled "${window}"`);
      await sleep(500);
    }
    await this.run(['wmctrl', '-a', window]);
    await this.settle();
  }
}
