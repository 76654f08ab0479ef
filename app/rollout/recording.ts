import { randomUUID } from 'node:crypto';
import { BrokenDesktopError, DesktopLostError, HostLostError } from '../desktop/errors.ts';
import type { Lease } from '../desktop/pool.ts';
import type { Decision } from '../model/agent.ts';
import { type Ending, EPISODE_FORMAT, type Episode, type Frame, type Step } from '../model/episode.ts';
import type { Evidence, EvidenceSource } from '../model/evidence.ts';
import type { Observation } from '../model/observation.ts';
import type { InvalidCause, Outcome } from '../model/outcome.ts';
import type { Task } from '../model/task.ts';
import { storeEvidence } from '../store/evidence.ts';
import { gradeEpisode, gradeTrusting } from '../verify/episode.ts';
import { sourcesOf, stepSourcesOf } from '../verify/sources.ts';
import { Controls } from './controls.ts';
import { LiveEpisodes } from './live-episodes.ts';
import type { PlayServices } from './services.ts';

export interface EpisodePlan {
  id?: string | undefined;
  task: Task;
  policy: string;
  purpose: Episode['purpose'];
  run?: string | undefined;
  group?: string | undefined;
  /** A failure on a desktop that had trouble throws `BrokenDesktopError`, and is not stored yet. */
  doubtsFailure?: boolean | undefined;
  signal: AbortSignal;
}

/** A desktop at one moment. Nothing of it is stored until a step follows. */
export interface Sight {
  observation: Observation;
  evidence: Evidence;
  tookMs: number;
  at: number;
}

/** Someone who is shown an episode's checks while it is played. */
export interface Witness {
  name: string;
  /** Records that they know the verdict. That can be done only once the episode is stored. */
  disclose(episode: string): void;
}

type Result = Pick<Episode, 'ending' | 'end' | 'outcome'>;

/** Makes an episode invalid. */
export class Fault extends Error {
  readonly invalid: InvalidCause;

  constructor(invalid: InvalidCause, detail: string) {
    super(detail);
    this.invalid = invalid;
  }
}

/** What has happened in an episode so far, whoever acts. It can be watched from `begin` until it is stored or disposed. */
export class Recording implements Disposable {
  readonly id: string;
  readonly plan: EpisodePlan;
  readonly controls: Controls;
  readonly steps: Step[] = [];
  readonly witnesses = new Map<string, Witness>();
  readonly #services: PlayServices;
  #lease: Lease | undefined;
  #startedAt = new Date();
  #start: Evidence | undefined;
  #newest: { sight: Sight; standing?: Outcome } | undefined;
  #doubted: Result | undefined;
  #changes = 0;

  constructor(services: PlayServices, plan: EpisodePlan, controls = new Controls()) {
    this.id = plan.id ?? randomUUID();
    this.plan = plan;
    this.controls = controls;
    this.#services = services;
  }

  get desktop(): string | undefined {
    return this.#lease?.desktop.id;
  }

  get touched(): boolean {
    return this.steps.some(({ byPerson }) => byPerson);
  }

  get revision(): number {
    return this.#changes + this.controls.revision;
  }

  get sight(): Sight | undefined {
    return this.#newest?.sight;
  }

  begin(lease: Lease): void {
    const { task, policy, purpose } = this.plan;
    this.#lease = lease;
    this.#startedAt = new Date();
    lease.show({ episode: this.id, purpose, task: task.id, instruction: task.instruction, policy });
    this.showLastStep();
    LiveEpisodes.of(this.#services.workspace).add(this);
  }

  async look({ desktop }: Lease, sources?: EvidenceSource[]): Promise<Sight> {
    const began = performance.now();
    const [observation, evidence] = await Promise.all([
      desktop.observe(),
      desktop.collect(sources ?? stepSourcesOf(this.plan.task.verifier)),
    ]);
    const at = performance.now();
    const sight = { observation, evidence, tookMs: at - began, at };
    this.#newest = { sight };
    if (this.controls.wanted) this.#changes += 1;
    return sight;
  }

  /** Records a step. Carrying it out is left to the caller. */
  add(sight: Sight, decision: Decision & Pick<Step, 'byPerson'>): Step {
    const { action, note, script, reasoning, context, policyVersion, byPerson } = decision;
    const decideMs = Math.round(performance.now() - sight.at);
    const timing = { observeMs: Math.round(sight.tookMs), decideMs, actMs: 0 };
    const step: Step = { before: this.#frameOf(sight), action, note, script, timing };
    if (reasoning !== undefined) step.reasoning = reasoning;
    if (context) step.context = this.#services.workspace.blobs.pack(JSON.stringify(context));
    if (policyVersion !== undefined) step.policyVersion = policyVersion;
    if (decision.parseError) step.parseError = true;
    if (byPerson) step.byPerson = true;
    this.#start ??= sight.evidence;
    this.steps.push(step);
    this.showLastStep();
    return step;
  }

  showLastStep(): void {
    this.#lease?.show({ step: this.steps.length, lastAction: this.steps.at(-1)?.action });
  }

  /** The outcome if the episode had stopped at the newest look. It is `invalid` for a verifier that runs commands. */
  standing(): Outcome | undefined {
    const newest = this.#newest;
    return newest && (newest.standing ??= this.#grade(newest.sight, 'stopped'));
  }

  /** Grades the desktop, which has been made ready for that, and stores the episode. */
  async conclude(lease: Lease, ending: Ending): Promise<Episode> {
    const sight = await this.look(lease, sourcesOf(this.plan.task.verifier));
    const { exceeded, trouble } = lease.desktop.health;
    if (exceeded && this.steps.length > 0) return this.failFor(new BrokenDesktopError({ limit: exceeded }));
    const result = {
      ending,
      end: this.#frameOf(sight),
      outcome: this.#grade(sight, ending, this.#isProven()),
    };
    if (!trouble || !this.plan.doubtsFailure || result.outcome.status !== 'fail') return this.#store(result);
    this.#doubted = result;
    throw new BrokenDesktopError(trouble);
  }

  /** Stores the episode as a failure, since the agent broke its desktop. */
  failFor({ message }: BrokenDesktopError): Episode {
    const [last, sight] = [this.steps.at(-1), this.sight];
    if (!last || !sight) throw new Error('An agent that has not acted has broken nothing.');
    last.note = [last.note, message].filter(Boolean).join(' ');
    return this.#store(
      this.#doubted ?? {
        ending: 'wrecked',
        end: this.#frameOf(sight),
        outcome: this.#grade(sight, 'wrecked'),
      },
    );
  }

  /** Stores the episode as invalid. An abort, or an error of the engine's own, is thrown on instead. */
  breakOff(error: unknown): Episode {
    this.plan.signal.throwIfAborted();
    if (!(error instanceof Fault || error instanceof DesktopLostError)) throw error;
    const cause = error instanceof Fault ? error.invalid : 'desktop-lost';
    const host = error instanceof HostLostError && { host: error.host };
    return this.#store({
      ending: 'broke-off',
      outcome: { status: 'invalid', cause, detail: error.message, ...host },
    });
  }

  [Symbol.dispose](): void {
    this.controls.close();
    LiveEpisodes.of(this.#services.workspace).remove(this);
  }

  #grade({ evidence: end }: Sight, ending: Ending, trusting = false): Outcome {
    return (trusting ? gradeTrusting : gradeEpisode)(
      this.plan.task,
      { start: this.#start ?? end, end },
      ending,
    );
  }

  /** A proof's own trials must show a crash as what it is. */
  #isProven(): boolean {
    const { task, purpose } = this.plan;
    return (
      purpose !== 'proof' && this.#services.workspace.tasks.proof(task.id, task.version)?.verdict === 'proven'
    );
  }

  #frameOf({ observation, evidence }: Sight): Frame {
    const { blobs } = this.#services.workspace;
    return {
      screen: blobs.pack(observation.png),
      tree: blobs.pack(JSON.stringify(observation.tree)),
      evidence: storeEvidence(blobs, evidence),
    };
  }

  #store(result: Result): Episode {
    const { task, policy, purpose, run, group } = this.plan;
    const episode: Episode = {
      format: EPISODE_FORMAT,
      id: this.id,
      task: task.id,
      taskVersion: task.version,
      policy,
      purpose,
      run,
      group,
      image: this.#lease?.desktop.image ?? this.#services.pool.image,
      recycled: this.#lease?.desktop.recycled ?? false,
      ...((this.touched || purpose === 'manual') && { touched: true }),
      startedAt: this.#startedAt.toISOString(),
      durationMs: Date.now() - this.#startedAt.getTime(),
      steps: this.steps,
      ...result,
    };
    this.#services.workspace.episodes.add(episode);
    for (const witness of this.witnesses.values()) witness.disclose(this.id);
    this[Symbol.dispose]();
    return episode;
  }
}
