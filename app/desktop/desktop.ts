import { setTimeout as sleep } from 'node:timers/promises';
import { z } from 'zod';
import type { InputAction, Point } from '../model/action.ts';
import {
  type Evidence,
  type EvidenceItem,
  type EvidenceSource,
  absentReasonSchema,
  evidenceKey,
  folderEntrySchema,
  MAX_EVIDENCE_FILE_BYTES,
  MAX_FOLDER_ENTRIES,
  MAX_OUTPUT_BYTES,
} from '../model/evidence.ts';
import { type Observation, THUMBNAIL, type Tree, treeSchema } from '../model/observation.ts';
import type { SetupStep } from '../model/task.ts';
import type { Container } from './container.ts';
import { DesktopLostError, RefusedError, unlessRefused } from './errors.ts';
import { eventsOf } from './events.ts';
import { Health, healthSchema } from './health.ts';
import type { Probe } from './probe.ts';

/** Covers GTK's quarter of a second between Return and the dialog's answer. */
const AFTER_STEP = { horizonMs: 300, patienceMs: 1500 };
/** Covers an application that writes its file two seconds after it was told to save. */
const BEFORE_GRADING = { horizonMs: 2500, patienceMs: 3000 };
const COMMAND_LIMIT_MS = 60_000;
const WINDOW_LIMIT_MS = 60_000;
const DOUBLE_CLICK = { withinMs: 450, withinPixels: 8 };

const THUMBNAIL_BYTES = THUMBNAIL.width * THUMBNAIL.height;

const cursorReply = z.object({ x: z.number(), y: z.number() });
const treeReply = z.object({ tree: treeSchema, silent: z.enum(['busy', 'idle']).optional() });
const windowsReply = z.object({ titles: z.array(z.string()) });
const runReply = z.object({ status: z.int() });
const fileReply = z.object({ absent: absentReasonSchema.optional() });
const folderReply = z.union([
  z.object({ absent: absentReasonSchema }),
  z.object({ entries: z.array(folderEntrySchema) }),
]);

/** A script runs in bash, or in the interpreter that its first line names, which must take `-c`. */
export function argvOfScript(script: string): string[] {
  return [...(/^#!\s*(\S.*)/.exec(script)?.[1]?.trim().split(/\s+/) ?? ['bash']), '-c', script];
}

/** A clean screen and home folder, for one episode. */
export type Desktop = Omit<ContainerDesktop, 'evaluate'>;

export class ContainerDesktop {
  readonly id: string;
  readonly image: string;
  readonly recycled: boolean;
  readonly health = new Health();
  /** Runs an evaluator's job in a sealed container. The lease provides it. */
  evaluate: ((job: string) => Promise<EvidenceItem>) | undefined;
  readonly #container: Container;
  readonly #probe: Probe;
  #picture: Buffer = Buffer.alloc(0);
  #lastClick: { at: Point; time: number } | undefined;

  private constructor(container: Container, image: string, recycled: boolean) {
    this.id = container.id;
    this.image = image;
    this.recycled = recycled;
    this.#container = container;
    this.#probe = container.probe;
  }

  /** Starts a session in a container, after wiping it if it has been used. */
  static async open(container: Container, image: string, recycled: boolean): Promise<ContainerDesktop> {
    const desktop = new ContainerDesktop(container, image, recycled);
    if (recycled) await container.probe.send({ op: 'reset' });
    const { status, output } = await desktop.run(['proofdesk-session']);
    if (status !== 0) throw new DesktopLostError(`A desktop's session did not start: ${output}`);
    return desktop;
  }

  async observe(): Promise<Observation> {
    const [screen, tree] = await Promise.all([this.screen(), this.#tree()]);
    return { ...screen, tree };
  }

  async screen(): Promise<Omit<Observation, 'tree'>> {
    const [cursor, picture] = await this.#probe.call(
      { op: 'screen', whole: this.#picture.length === 0 },
      cursorReply,
    );
    if (picture.length > 0) this.#picture = picture;
    return {
      thumbnail: this.#picture.subarray(0, THUMBNAIL_BYTES),
      png: this.#picture.subarray(THUMBNAIL_BYTES),
      cursor,
    };
  }

  /** Returns once the desktop has settled. Throws `RefusedError`, having done nothing, for an unknown key. */
  async act(action: InputAction): Promise<void> {
    await this.input(action);
    await this.settle();
  }

  /** `act` without the wait. A click that `continues` the one before adds to it, as the second of a double click. */
  async input(action: InputAction, { continues = false } = {}): Promise<void> {
    const events = eventsOf(action);
    if (action.type === 'click' && !continues) await this.#outlastDoubleClick(action.at);
    await this.#probe.send({ op: 'input', events });
    this.#lastClick = action.type === 'click' ? { at: action.at, time: performance.now() } : this.#lastClick;
  }

  async settle(): Promise<void> {
    await this.#settle(AFTER_STEP);
  }

  /** Waits only until the applications have handled their input, and for none of their timers. */
  async catchUp(): Promise<void> {
    await this.#settle({ horizonMs: 0, patienceMs: 0 });
  }

  /** Waits for work that outlasts a step, such as a slow save. */
  async finish(): Promise<void> {
    await this.#settle(BEFORE_GRADING);
  }

  /** Throws `RefusedError` for a step that fails. */
  async setUp(steps: readonly SetupStep[]): Promise<void> {
    for (const step of steps) await this.#setUpStep(step);
    await this.settle();
  }

  async collect(sources: readonly EvidenceSource[]): Promise<Evidence> {
    const items = sources.map(async (source) => [evidenceKey(source), await this.#item(source)] as const);
    return Object.fromEntries(await Promise.all(items));
  }

  /** Runs a program as the agent's user, with no shell. Output past 1 MiB is dropped. */
  async run(argv: readonly string[]): Promise<{ status: number; output: string }> {
    const [{ status }, output] = await this.#run(argv);
    return { status, output: output.toString() };
  }

  runScript(script: string): Promise<{ status: number; output: string }> {
    this.health.hadShell = true;
    return this.run(argvOfScript(script));
  }

  /** Carries out each step that can be, without waiting for the screen. The agent may have broken the others. */
  async attempt(steps: readonly SetupStep[]): Promise<void> {
    for (const step of steps) await this.#setUpStep(step).catch(unlessRefused);
  }

  kill(): Promise<void> {
    return this.#container.remove();
  }

  async #settle(limits: typeof AFTER_STEP): Promise<void> {
    const [health] = await this.#probe.call({ op: 'settle', ...limits }, healthSchema);
    this.health.note(health);
  }

  /** Whether two clicks count as a double one must not depend on how fast the policy thinks. */
  async #outlastDoubleClick(at: Point): Promise<void> {
    const last = this.#lastClick;
    if (!last || Math.hypot(at.x - last.at.x, at.y - last.at.y) > DOUBLE_CLICK.withinPixels) return;
    await sleep(Math.max(0, last.time + DOUBLE_CLICK.withinMs - performance.now()));
  }

  #run(argv: readonly string[]): Promise<[{ status: number }, Buffer]> {
    return this.#probe.call({ op: 'run', argv, limitMs: COMMAND_LIMIT_MS }, runReply);
  }

  async #output({ argv, stream }: Extract<EvidenceSource, { kind: 'command' }>): Promise<EvidenceItem> {
    const only = stream === 'stderr' ? '2>&1 >/dev/null' : '2>/dev/null';
    try {
      const [, output] = await this.#run(['sh', '-c', `exec "$@" ${only}`, 'sh', ...argv]);
      if (output.length >= MAX_OUTPUT_BYTES) return { kind: 'absent', why: 'too-large' };
      return { kind: 'file', base64: output.toString('base64') };
    } catch (error) {
      // The agent can make a command hang, as with a pipe in place of a file. That must be a failure.
      if (error instanceof RefusedError) return { kind: 'absent', why: 'unreadable' };
      throw error;
    }
  }

  /** The reader prints nothing if the browser is closed or does not answer, which the agent can bring about. */
  async #browser(): Promise<EvidenceItem> {
    const item = await this.#output({ kind: 'command', argv: ['proofdesk-browser'] });
    return item.kind === 'file' && item.base64 === '' ? { kind: 'absent', why: 'missing' } : item;
  }

  async #tree(): Promise<Tree> {
    const [{ tree, silent }] = await this.#probe.call({ op: 'tree' }, treeReply);
    this.health.noteTree(silent);
    return tree;
  }

  async #item(source: EvidenceSource): Promise<EvidenceItem> {
    if (source.kind === 'tree') return { kind: 'tree', tree: await this.#tree() };
    if (source.kind === 'command') {
      if (source.sealed === undefined) return this.#output(source);
      if (!this.evaluate) throw new DesktopLostError('This desktop has no sealed evaluator.');
      return this.evaluate(source.sealed);
    }
    if (source.kind === 'browser') return this.#browser();
    if (source.kind === 'file') {
      const request = { op: 'read', path: source.path, limit: MAX_EVIDENCE_FILE_BYTES };
      const [{ absent }, bytes] = await this.#probe.call(request, fileReply);
      return absent ? { kind: 'absent', why: absent } : { kind: 'file', base64: bytes.toString('base64') };
    }
    const request = { op: 'list', path: source.path, skip: source.skip ?? [], limit: MAX_FOLDER_ENTRIES };
    const [reply] = await this.#probe.call(request, folderReply);
    if ('absent' in reply) return { kind: 'absent', why: reply.absent };
    return { kind: 'folder', entries: reply.entries.sort((a, b) => (a.path < b.path ? -1 : 1)) };
  }

  async #setUpStep(step: SetupStep): Promise<void> {
    switch (step.do) {
      case 'write':
        return this.#probe.send({ op: 'write', path: step.path }, Buffer.from(step.base64, 'base64'));
      case 'folder':
        return this.#probe.send({ op: 'folder', path: step.path });
      case 'launch':
        return this.#launch(step.argv, step.window);
      case 'act':
        return this.act(step.action);
      case 'run': {
        const { status, output } = await this.run(step.argv);
        if (status === 0) return;
        throw new RefusedError(`${step.argv.join(' ')} ended with status ${status}: ${output.slice(-500)}`);
      }
    }
  }

  async #launch(argv: readonly string[], window: string | undefined): Promise<void> {
    await this.#probe.send({ op: 'spawn', argv });
    if (window === undefined) return;
    const deadline = performance.now() + WINDOW_LIMIT_MS;
    for (;;) {
      await this.settle();
      const [{ titles }] = await this.#probe.call({ op: 'windows' }, windowsReply);
      if (titles.some((title) => title.includes(window))) return;
      if (performance.now() > deadline) {
        throw new RefusedError(
          `${argv[0]} opened no window titled "${window}"; open: ${JSON.stringify(titles)}`,
        );
      }
    }
  }
}
