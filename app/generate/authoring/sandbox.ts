import type { Lease } from '../../desktop/pool.ts';
import { UserError } from '../../model/errors.ts';
import { type Evidence, evidenceKey, type EvidenceSource } from '../../model/evidence.ts';
import type { Outcome } from '../../model/outcome.ts';
import { HOME } from '../../model/paths.ts';
import type { SetupStep, SolutionStep, Task } from '../../model/task.ts';
import { referenceAgent } from '../../policy/reference.ts';
import { HOME_SOURCE } from '../../verify/build.ts';
import { gradeEpisode } from '../../verify/episode.ts';
import { sourcesOf, stepSourcesOf } from '../../verify/sources.ts';
import { clipped, fileText, folderText } from './contents.ts';
import { outcomeText } from './report.ts';
import { treeText } from './tree-text.ts';

export interface SandboxPlan {
  author: string;
  setup: SetupStep[];
  /** A draft whose verifier is to grade the desktop. */
  task?: Task | undefined;
}

/** A desktop in an author's hands. Nothing that happens in it is stored. */
export class Sandbox {
  readonly #lease: Lease;
  readonly #task: Task | undefined;
  readonly #start: Evidence;
  #steps = 0;
  #gaveUp = false;
  /** Whether the last step may have begun a slow save. */
  #busy = false;

  private constructor(lease: Lease, task: Task | undefined, start: Evidence) {
    this.#lease = lease;
    this.#task = task;
    this.#start = start;
  }

  /** Throws `RefusedError` for a setup that fails. */
  static async open(lease: Lease, { author, setup, task }: SandboxPlan): Promise<Sandbox> {
    lease.show({ instruction: task?.instruction ?? 'Exploring', policy: author, step: 0 });
    await lease.desktop.setUp(setup);
    return new Sandbox(lease, task, await lease.desktop.collect(task ? stepSourcesOf(task.verifier) : []));
  }

  async look(): Promise<{ png: string; tree: string }> {
    const { png, tree } = await this.#lease.desktop.observe();
    return { png: Buffer.from(png).toString('base64'), tree: treeText(tree) };
  }

  /** Does a step just as the replay of a solution would, or throws. */
  async step(step: SolutionStep): Promise<void> {
    const { desktop } = this.#lease;
    const { action, note, script } = await referenceAgent({ steps: [step] }).next(
      await desktop.observe(),
      new AbortController().signal,
    );
    if (action.type === 'give-up' && step.do !== 'give-up') throw new UserError(note);
    if (script !== undefined) {
      const { status, output } = await this.run(script);
      if (status !== 0) throw new UserError(`The script ended with status ${status}: ${output}`);
    }
    this.#busy = true;
    this.#gaveUp = action.type === 'give-up';
    if (action.type !== 'give-up' && action.type !== 'stop') await desktop.act(action);
    this.#lease.show({ step: ++this.#steps, lastAction: action });
  }

  async run(script: string): Promise<{ status: number; output: string }> {
    const { status, output } = await this.#lease.desktop.runScript(script);
    return { status, output: clipped(output) };
  }

  /** A file as a verifier's reader sees it, or a folder's listing. */
  async read(path: string): Promise<string> {
    const folder: EvidenceSource = path === HOME ? HOME_SOURCE : { kind: 'folder', path };
    const file: EvidenceSource = { kind: 'file', path };
    if (this.#busy) await this.#lease.desktop.finish();
    this.#busy = false;
    const evidence = await this.#lease.desktop.collect([file, folder]);
    const [asFile, asFolder] = [evidence[evidenceKey(file)], evidence[evidenceKey(folder)]];
    if (asFile?.kind === 'file') return fileText(path, Buffer.from(asFile.base64, 'base64'));
    if (asFolder?.kind === 'folder') return folderText(asFolder.entries);
    const reasons = [asFile, asFolder].flatMap((item) => (item?.kind === 'absent' ? [item.why] : []));
    const why = reasons.find((reason) => reason !== 'wrong-type') ?? 'neither a file nor a folder';
    throw new UserError(`${path} cannot be read: it is ${why.replace('-', ' ')}.`);
  }

  /** Grades the desktop as if an episode ended now. */
  async grade(): Promise<{ status: Outcome['status']; text: string }> {
    const task = this.#task;
    if (!task) throw new UserError('This desktop was not set up from a draft, so it has no verifier.');
    await this.#lease.desktop.finish();
    this.#busy = false;
    const end = await this.#lease.desktop.collect(sourcesOf(task.verifier));
    const outcome = gradeEpisode(task, { start: this.#start, end }, this.#gaveUp ? 'gave-up' : 'stopped');
    return { status: outcome.status, text: outcomeText(task, outcome) };
  }
}
