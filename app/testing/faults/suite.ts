import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import Database from 'better-sqlite3';
import { messageOf } from '../../model/errors.ts';
import type { JobRequest } from '../../model/job-request.ts';
import { HOME } from '../../model/paths.ts';
import { Random } from '../../model/random.ts';
import { EDITOR_LAUNCHER } from '../../packs/family.ts';
import { key, launch, type, write } from '../../packs/steps.ts';
import type { Services } from '../../rollout/services.ts';
import type { SetupContext } from '../../setup/context.ts';
import { DATABASE_FILE, Workspace } from '../../store/workspace.ts';
import { VerifierBuilder } from '../../verify/build.ts';
import { taskRecord } from '../records.ts';
import { openTestServices } from '../services.ts';
import { plantBystanders } from './bystanders.ts';
import { type FaultName, FAULTS } from './faults.ts';
import { until } from './processes.ts';
import { falseRewards, miscountedGroups } from './rewards.ts';
import { Rig } from './rig.ts';
import { Witness } from './witness.ts';

const NOTE = `${HOME}/Documents/note.txt`;
const NOTE_TASK = taskRecord({
  id: 'note',
  pack: 'editor',
  family: 'write-note',
  instruction: 'Write "plums" in the note and save it.',
  setup: [write(NOTE, ''), launch(EDITOR_LAUNCHER, NOTE)],
  verifier: new VerifierBuilder()
    .check('The note says plums', NOTE, { kind: 'text-equals', text: 'plums' })
    .build({ mayChange: ['Documents/note.txt'] }),
  solutions: [{ steps: [type('plums'), key('ctrl+s')] }],
});

const EVERYWHERE = [
  'kill the engine',
  'restart the container engine',
  'kill desktops',
  'hang an application',
  'fill the disk',
] as const;
const TRAINING = { evolve: false, heldOutChecks: 0, checkpointSeconds: 10, warmStartMaxUpdates: 100 };

/** One that ends is started again. */
const WORK: Record<WorkName, (rig: Rig, seed: string) => JobRequest> = {
  generation: (_, seed) => ({ kind: 'generate', count: 2000, apps: ['files', 'editor'], seed }),
  rollouts: ({ model }) => ({ kind: 'rollout', policy: model, tasks: [NOTE_TASK.id], repeat: 100 }),
  training: (_, seed) => ({ kind: 'loop', size: 'small', minutes: 600, seed, settings: TRAINING }),
};

type WorkName = 'generation' | 'rollouts' | 'training';
export type Plan = [work: WorkName, faults: FaultName[]][];

/** At least `count` faults, with every kind equally often in every kind of work that it can strike. */
export function planOf(count: number, seed: string): Plan {
  const kinds: Plan = [
    ['generation', [...EVERYWHERE]],
    ['rollouts', [...EVERYWHERE, 'kill the model server']],
    ['training', [...EVERYWHERE, 'kill the trainer']],
  ];
  const rounds = Math.ceil(count / kinds.flatMap(([, faults]) => faults).length);
  const random = new Random(seed);
  return kinds.map(([work, faults]) => [
    work,
    random.shuffle(Array.from({ length: rounds }, () => faults).flat()),
  ]);
}

export interface Struck {
  work: WorkName;
  fault: FaultName;
  seconds: number;
  /** Why the job ended, each time that it did. It was then resumed. */
  causes: string[];
  /** How many episodes it made invalid, which shows that it bit. */
  spoilt: number;
  replayed: number;
  problems: string[];
}

export async function runFaults(
  setup: SetupContext,
  plan: Plan,
  seed: string,
  tell: (struck: Struck) => void = () => {},
) {
  await using undisturbed = await openTestServices({ size: 3 });
  await using rig = await Rig.open(setup);
  using workspace = Workspace.open(rig.workspace);
  workspace.tasks.add(NOTE_TASK);
  await Promise.all([rig.engine.start(), rig.startModelServer()]);
  await rig.api.jobs.start.mutate({ kind: 'prove', task: NOTE_TASK.id });
  await until('a proof', () => workspace.tasks.proof(NOTE_TASK.id));
  const suite = new Suite(rig, workspace, undisturbed, seed);
  const struck: Struck[] = [];
  const problems: string[] = [];
  for (const [work, faults] of plan) {
    await suite.begin(work);
    for (const fault of faults) {
      setup.signal?.throwIfAborted();
      const one = { work, fault, ...(await suite.strike(fault)) };
      problems.push(...one.problems.map((problem) => `${work}, ${fault}: ${problem}`));
      struck.push(one);
      tell(one);
    }
    problems.push(...(await suite.end()).map((problem) => `After ${work}: ${problem}`));
  }
  const acknowledged = Object.entries(suite.witness.seen).map(([kind, ids]) => [kind, ids.size] as const);
  return { struck, problems, acknowledged: Object.fromEntries(acknowledged), log: rig.engine.log };
}

class Suite {
  readonly witness: Witness;
  readonly #rig: Rig;
  readonly #workspace: Workspace;
  readonly #undisturbed: Services;
  readonly #seed: string;
  readonly #reported = new Set<string>();
  #request: JobRequest | undefined;
  #job = '';
  #strikes = 0;

  constructor(rig: Rig, workspace: Workspace, undisturbed: Services, seed: string) {
    this.witness = new Witness(rig);
    this.#rig = rig;
    this.#workspace = workspace;
    this.#undisturbed = undisturbed;
    this.#seed = seed;
  }

  async begin(work: WorkName): Promise<void> {
    this.#request = WORK[work](this.#rig, this.#seed);
    await this.#start();
    const { episodes } = this.#workspace;
    if (work === 'training') await until('GRPO', () => episodes.countsByPurpose().training > 0, 600);
    await this.#untilProgress();
  }

  async strike(fault: FaultName): Promise<Omit<Struck, 'work' | 'fault'>> {
    const random = new Random(`${this.#seed}:${this.#strikes++}`);
    await using bystanders = await plantBystanders(this.#rig);
    await sleep(random.int(0, 1000));
    const span = { from: Date.now(), to: 0 };
    const [causes, problems]: [string[], string[]] = [[], []];
    await this.witness
      .during(async () => {
        await FAULTS[fault]({ rig: this.#rig, random, job: this.#job });
        span.to = Date.now();
        causes.push(...(await this.#untilProgress()));
      })
      .catch((error: unknown) => problems.push(messageOf(error)));
    if (!this.#rig.engine.isRunning) {
      problems.push(`The engine died: ${this.#rig.engine.log.slice(-1500)}`);
      await this.#rig.engine.start();
    }
    const rewards = await falseRewards(this.#workspace, this.#undisturbed, span);
    problems.push(...rewards.problems, ...this.#audit(), ...(await bystanders.problems()));
    const spoilt = this.#workspace.episodes
      .list({ limit: 300 })
      .items.filter(
        ({ status, startedAt, durationMs }) =>
          status === 'invalid' && Date.parse(startedAt) + durationMs >= span.from,
      ).length;
    return { seconds: (Date.now() - span.from) / 1000, causes, spoilt, replayed: rewards.replayed, problems };
  }

  async end(): Promise<string[]> {
    await using bystanders = await plantBystanders(this.#rig);
    await this.#rig.api.jobs.cancel.mutate({ id: this.#job });
    return [...this.#audit({ again: true }), ...(await bystanders.problems({ idle: true }))];
  }

  async #start(): Promise<void> {
    if (this.#request) this.#job = (await this.#rig.api.jobs.start.mutate(this.#request)).id;
  }

  /** Until every episode that was under way has ended, and new ones have been graded. A job that failed is resumed. */
  async #untilProgress(): Promise<string[]> {
    const { api } = this.#rig;
    const since = new Date().toISOString();
    const underWay = new Set((await api.desktops.live.query()).map(({ episode }) => episode));
    const causes: string[] = [];
    await until('the job to go on', async () => {
      const { status, error } = await api.jobs.get.query({ id: this.#job });
      if (status === 'succeeded') await this.#start();
      if (status === 'failed') {
        if (causes.push(error ?? '') > 3 || !error)
          throw new Error(`The job does not go on: ${JSON.stringify(causes)}`);
        await api.jobs.resume.mutate({ id: this.#job });
      }
      const { items } = this.#workspace.episodes.list({ limit: 20 });
      const graded = items.filter((episode) => episode.startedAt > since && episode.status !== 'invalid');
      const live = await api.desktops.live.query();
      return graded.length >= 3 && !live.some(({ episode }) => episode && underWay.has(episode));
    });
    return causes;
  }

  /** Each problem is reported once. */
  #audit(options?: { again: boolean }): string[] {
    const workspace = this.#workspace;
    const db = new Database(join(workspace.dir, DATABASE_FILE), { readonly: true });
    const damage = [
      ...db.prepare('PRAGMA integrity_check').pluck().all(),
      ...db.prepare('PRAGMA foreign_key_check').all(),
    ];
    db.close();
    const rejected = workspace.tasks.list({ verdict: 'rejected' }).items;
    const failed = workspace.episodes.list({ task: NOTE_TASK.id, limit: 500 }).items;
    const found = [
      ...damage
        .filter((line) => line !== 'ok')
        .map((line) => `The database is damaged: ${JSON.stringify(line)}`),
      ...this.witness.losses(workspace, options),
      ...miscountedGroups(workspace),
      // Every built-in task proves, and the model always solves the note.
      ...rejected.map(
        ({ id }) => `${id} was rejected: ${JSON.stringify(workspace.tasks.proof(id)?.findings)}`,
      ),
      ...failed
        .filter(({ purpose, status }) => purpose !== 'proof' && status === 'fail')
        .map(({ id }) => `Episode ${id} failed.`),
    ].filter((problem) => !this.#reported.has(problem));
    for (const problem of found) this.#reported.add(problem);
    return found;
  }
}
