import { BrokenDesktopError, RefusedError } from '../desktop/errors.ts';
import type { Lease } from '../desktop/pool.ts';
import { actionSchema } from '../model/action.ts';
import { type Agent, type Decision, ExhaustedError } from '../model/agent.ts';
import type { Ending, Episode } from '../model/episode.ts';
import { messageOf } from '../model/errors.ts';
import type { Observation } from '../model/observation.ts';
import { prepareGrading, stepsBeforeGrading } from './before-grading.ts';
import { perform } from './perform.ts';
import { personsTurn } from './persons-turn.ts';
import { type EpisodePlan, Fault, Recording } from './recording.ts';
import type { PlayServices } from './services.ts';

/** No group waits for ever on a policy that never answers. */
const DECISION_LIMIT_MS = 300_000;

export interface EpisodeOptions extends EpisodePlan {
  agent: Agent;
  /** Called once the agent's work is on the disk, before anything else is done to grade it. */
  onEnd?: (() => Promise<void>) | undefined;
}

/** An agent's episode. Between two of its steps, a person may take a turn. */
export class Play extends Recording {
  readonly #options: EpisodeOptions;

  constructor(services: PlayServices, options: EpisodeOptions) {
    super(services, options);
    this.#options = options;
  }

  async setUp(lease: Lease): Promise<void> {
    try {
      if (!lease.isSetUp) await lease.desktop.setUp(this.plan.task.setup);
      const { exceeded } = lease.desktop.health;
      if (exceeded) throw new RefusedError(`The setup reached the desktop's limit on ${exceeded}.`);
    } catch (error) {
      throw error instanceof RefusedError ? new Fault('setup-failed', error.message) : error;
    }
  }

  /** Lets the agent act on a desktop that is set up, then grades and stores the episode. */
  async run(lease: Lease): Promise<Episode> {
    const ending = await this.#takeSteps(lease);
    this.controls.close();
    if (ending === 'wrecked') return this.conclude(lease, ending);
    await lease.desktop.finish();
    const { saving, deriving } = stepsBeforeGrading(this.plan.task);
    await prepareGrading(lease.desktop, saving);
    await this.#options.onEnd?.();
    await prepareGrading(lease.desktop, deriving);
    return this.conclude(lease, ending);
  }

  async #takeSteps(lease: Lease): Promise<Ending> {
    let refusal: string | undefined;
    const limit = Math.min(this.plan.task.maxSteps, this.#options.agent.maxSteps ?? Infinity);
    for (let used = 0; used < limit;) {
      const sight = await this.look(lease);
      const { isStuck, hadShell } = lease.desktop.health;
      // With a shell, the agent may have stopped a program on purpose.
      if (isStuck && !hadShell && this.plan.doubtsFailure)
        throw new BrokenDesktopError('an application hung');
      if (this.controls.wanted) {
        const turn = await personsTurn(this, lease, sight);
        if (turn === 'released' || turn === 'idle') continue;
        return turn;
      }
      const decision = await this.#decide({ ...sight.observation, refusal });
      if (!decision) break;
      const step = this.add(sight, decision);
      const ending = await perform(lease.desktop, step);
      if (lease.desktop.health.exceeded) return 'wrecked';
      if (ending) return ending;
      refusal = step.script === undefined && step.note !== decision.note ? step.note : undefined;
      if (!decision.uncounted) used += 1;
    }
    return 'out-of-steps';
  }

  /** Gives nothing if the agent can take no more steps. */
  async #decide(observation: Observation): Promise<Decision | undefined> {
    const { agent, signal } = this.#options;
    signal.throwIfAborted();
    const late = Promise.withResolvers<never>();
    const abandon = new AbortController();
    const fault = () => {
      late.reject(new Fault('timed-out', `The policy gave no action in ${DECISION_LIMIT_MS} ms.`));
      // A model would go on being asked, and paid, for an episode that is over.
      abandon.abort();
    };
    const timer = agent.queues ? undefined : setTimeout(fault, DECISION_LIMIT_MS);
    try {
      const decision = await Promise.race([
        agent.next(observation, AbortSignal.any([signal, abandon.signal])),
        late.promise,
      ]);
      return { ...decision, action: actionSchema.parse(decision.action) };
    } catch (error) {
      if (error instanceof ExhaustedError) return undefined;
      throw error instanceof Fault ? error : new Fault('policy-error', messageOf(error));
    } finally {
      clearTimeout(timer);
    }
  }
}
