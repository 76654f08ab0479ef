import type { Candidate, Role, Stage, StopCause } from '../../model/candidate.ts';
import type { ChatCall } from '../../model/chat.ts';
import type { Workspace } from '../../store/workspace.ts';
import type { Brief } from './brief.ts';
import type { Complaint, Draft } from './draft.ts';

/** A malformed draft can have hundreds of faults, and the fixer's context is finite. */
const FINDINGS_OF_A_KIND = 10;

/** What the roles have made so far. It is stored at each stage, so a resumed job does not pay for it again. */
export interface Work {
  brief: Brief;
  draft?: Draft | undefined;
  /** What the fixer has yet to answer. */
  open?: { stage: Stage; complaints: Complaint[] } | undefined;
  /** What the verifier's author has yet to answer. */
  verifierProblems?: string[] | undefined;
  /** How often a server or a desktop has failed it. */
  outages?: number;
}

/** One candidate while it is worked on. Every change is stored at once. */
export class Dossier {
  readonly candidate: Candidate;
  readonly work: Work;
  readonly #workspace: Workspace;
  readonly #onStage: () => void;
  #savedAt = Date.now();

  constructor(workspace: Workspace, candidate: Candidate, work: Work, onStage: () => void) {
    this.#workspace = workspace;
    this.candidate = { ...candidate, status: 'running', stop: null };
    this.work = work;
    this.#onStage = onStage;
    this.#save();
  }

  enter(stage: Stage): void {
    this.#save({ stage, reached: [...new Set([...this.candidate.reached, stage])] });
    this.#onStage();
  }

  /** Records a rejection by the present stage, which a repair may yet answer. */
  object(all: Complaint[]): void {
    const { stage, round, rejections } = this.candidate;
    const byKind = Map.groupBy(all, ({ kind }) => kind);
    const complaints = [...byKind.values()].flatMap((some) => some.slice(0, FINDINGS_OF_A_KIND));
    const findings = complaints.map(({ forVerifier: _forVerifier, ...finding }) => finding);
    this.work.open = { stage, complaints };
    this.#save({ rejections: [...rejections, { round, stage, findings }] });
  }

  repaired(draft: Draft, verifierProblems: string[] | undefined): void {
    Object.assign(this.work, { draft, verifierProblems, open: undefined } satisfies Partial<Work>);
    this.#save({ round: this.candidate.round + 1 });
  }

  stored(task: string): void {
    this.#save({ task });
  }

  accept(): void {
    this.#save({ status: 'accepted' });
  }

  reject(): void {
    this.#save({ status: 'rejected', stage: this.work.open?.stage ?? this.candidate.stage });
  }

  stop(cause: StopCause, detail: string): void {
    if (cause === 'model-unavailable' || cause === 'desktop-lost')
      this.work.outages = (this.work.outages ?? 0) + 1;
    this.#save({ status: 'stopped', stop: { cause, detail } });
  }

  addCall(role: Role, call: ChatCall): void {
    const { blobs, candidates } = this.#workspace;
    const messages = call.messages.map(({ images = [], ...message }) => ({
      ...message,
      images: images.map((png) => blobs.put(png)),
    }));
    candidates.addCall(this.candidate.id, { ...call, role, round: this.candidate.round, messages });
  }

  #save(changes: Partial<Candidate> = {}): void {
    const { family = null, instruction = null } = this.work.draft?.scene ?? {};
    const now = Date.now();
    const durationMs = this.candidate.durationMs + now - this.#savedAt;
    this.#savedAt = now;
    Object.assign(this.candidate, { family, instruction, durationMs }, changes);
    this.#workspace.candidates.save(this.candidate, this.work);
  }
}
