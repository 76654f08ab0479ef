import { z } from 'zod';
import { tally } from '../model/outcome.ts';
import { Random } from '../model/random.ts';
import type { Checkpoint } from '../model/run.ts';
import type { Task } from '../model/task.ts';
import { CompactPolicy } from '../policy/compact/policy.ts';
import { NETWORK_SHAPE } from '../policy/compact/vocabulary.ts';
import type { Workspace } from '../store/workspace.ts';
import { teaches } from './advantages.ts';
import { checkpointFile, saveCheckpoint } from './checkpoints.ts';
import { groupSegments, rewardGroup, stalenessOf, type Attempt, type Group } from './groups.ts';
import { Replay } from './replay.ts';
import { totalsSchema, type Totals, type TrainingRun } from './run-state.ts';
import { Sampler } from './sampler.ts';
import { rateShareAt } from './schedule.ts';
import type { Trainer } from './trainer.ts';

const savedSchema = z.object({
  totals: totalsSchema,
  passRates: z.record(z.string(), z.number()),
  replay: z.array(z.string()),
});

const NOTHING_YET: z.infer<typeof savedSchema> = {
  totals: { steps: 0, seconds: 0, episodes: 0, invalid: 0, groups: 0, equalGroups: 0, staleGroups: 0 },
  passRates: {},
  replay: [],
};

interface Parts {
  workspace: Workspace;
  run: TrainingRun;
  trainer: Trainer;
  policy: CompactPolicy;
  sampler: Sampler;
  replay: Replay;
  random: Random;
}

/** The side of GRPO that has no desktops: it takes finished groups, and updates the policy and the sampler. */
export class Learner implements AsyncDisposable {
  readonly policy: CompactPolicy;
  readonly sampler: Sampler;
  readonly #parts: Parts;
  readonly #totals: Totals;
  readonly #began = performance.now();
  #waiting: Group[] = [];
  /** The episodes since the last metric, whether or not their groups taught anything. */
  #recent: Attempt['episode'][] = [];
  #queue: Promise<unknown> = Promise.resolve();

  private constructor(parts: Parts, totals: Totals) {
    this.#parts = parts;
    this.#totals = totals;
    this.policy = parts.policy;
    this.sampler = parts.sampler;
  }

  /** Goes on from the run's last GRPO checkpoint, or else begins at the warm start. */
  static async open(
    workspace: Workspace,
    run: TrainingRun,
    trainer: Trainer,
    { warmStart, tasks }: { warmStart: Checkpoint; tasks: readonly Task[] },
  ): Promise<Learner> {
    const last = workspace.runs.latestCheckpoint(run.id, 'grpo');
    const weights = checkpointFile(workspace, last ?? warmStart, 'weights.safetensors');
    const { totals, passRates, replay: replayed } = last ? savedSchema.parse(last.state) : NOTHING_YET;
    const { learningRate, wordLearningRate, temperature, epochs } = run.settings;
    const { clipLow, clipHigh, dualClip, klWeight, entropyBonus } = run.settings;
    // A resumed run must not deal the tasks that it began with all over again.
    const seed = `${run.settings.seed}:grpo:${totals.groups}`;

    await trainer.run('open', { shape: NETWORK_SHAPE, seed, weights });
    await trainer.run('begin-grpo', {
      reference: checkpointFile(workspace, warmStart, 'weights.safetensors'),
      optimiser: last && checkpointFile(workspace, last, 'optimiser.safetensors'),
      settings: { learningRate, wordLearningRate, temperature, epochs },
      loss: { clipLow, clipHigh, dualClip, klWeight, entropyBonus },
    });
    const random = new Random(seed);
    const sampler = new Sampler(tasks, passRates, run.settings, random);
    const replay = await Replay.restore(workspace, replayed);
    const policy = await CompactPolicy.load(
      checkpointFile(workspace, last ?? warmStart, 'policy.onnx'),
      totals.steps,
    );
    return new Learner({ workspace, run, trainer, policy, sampler, replay, random }, { ...totals });
  }

  get totals(): Totals {
    return { ...this.#totals, seconds: this.#totals.seconds + (performance.now() - this.#began) / 1000 };
  }

  /** Resolves once the group has been trained on, or set aside. */
  learn(attempts: readonly Attempt[]): Promise<void> {
    return this.#inTurn(async () => {
      const { run, replay, random } = this.#parts;
      const group = rewardGroup(attempts, run.settings, random);
      this.#recent.push(...attempts.map(({ episode }) => episode));
      this.#totals.groups += 1;
      this.#totals.episodes += attempts.length;
      this.#totals.invalid += attempts.length - group.length;
      if (!group[0]) return;

      const rewards = group.map(({ reward }) => reward);
      this.sampler.record(group[0].task, rewards.filter((reward) => reward === 1).length / rewards.length);
      if (run.settings.replay) replay.offer(group);
      if (!teaches(rewards)) this.#totals.equalGroups += 1;
      else if (stalenessOf(group, this.policy.version) > run.settings.maxStaleness)
        this.#totals.staleGroups += 1;
      else if (this.#waiting.push(group) >= run.settings.groupsPerUpdate) await this.#update();
    });
  }

  /** Returns the checkpoint's id. */
  save(): Promise<string> {
    return this.#inTurn(() => {
      const { workspace, run, trainer, replay } = this.#parts;
      const state = { totals: this.totals, passRates: this.sampler.passRates, replay: replay.episodes };
      return saveCheckpoint(workspace, trainer, {
        run: run.id,
        step: this.#totals.steps,
        kind: 'grpo',
        state,
      });
    });
  }

  async #update(): Promise<void> {
    const { workspace, run, trainer, replay, random } = this.#parts;
    const groups = this.#waiting.splice(0);
    const staleness = Math.max(...groups.map((group) => stalenessOf(group, this.policy.version)));
    const began = performance.now();
    const { values, policy } = await trainer.run('update', {
      segments: groups.flatMap(groupSegments),
      replay: replay.draw(random),
      rateShare: rateShareAt(this.totals.seconds, run.settings),
    });
    const step = ++this.#totals.steps;
    await this.policy.swap(policy, step);

    const recent = this.#recent.splice(0);
    const { pass, fail, invalid } = tally(recent.map(({ outcome }) => outcome.status));
    const earlyStops = recent.filter(
      ({ outcome, ending }) => outcome.status === 'fail' && ending === 'stopped',
    ).length;
    workspace.runs.addMetric(run.id, {
      step,
      values: {
        ...values,
        passRate: pass / (pass + fail),
        episodes: recent.length,
        invalid,
        earlyStops,
        staleness,
        seconds: this.totals.seconds,
        updateSeconds: (performance.now() - began) / 1000,
      },
    });
  }

  /** One thing at a time, so that a checkpoint's weights and sampler are of the same moment. */
  #inTurn<T>(work: () => Promise<T>): Promise<T> {
    const result = this.#queue.then(work);
    this.#queue = result.catch(() => {});
    return result;
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.policy[Symbol.asyncDispose]();
  }
}
