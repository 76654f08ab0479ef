import { afterAll, beforeAll, expect, test } from 'vitest';
import { defaultSetupContext } from '../setup/context.ts';
import { ensurePython } from '../setup/python.ts';
import { openTestServices } from '../testing/services.ts';
import { loop } from './loop.ts';
import { TrainingRun } from './run-state.ts';
import { train } from './train.ts';

let services, python, run, result;
const stages = [];

function job(onProgress = () => {}, signal = new AbortController().signal) {
  const progress = (report) => {
    stages.push(report.stage);
    onProgress(report);
  };
  return { signal, progress, warn: () => {} };
}

function episodesOf(id, purpose) {
  const { episodes } = services.workspace;
  return episodes.list({ run: id, purpose, limit: 500 }).items.map((summary) => episodes.get(summary.id));
}

/** Kills the first desktop that is seen in the middle of one of GRPO's episodes. */
function killOneDesktop() {
  const timer = setInterval(() => {
    const victim = services.pool.live().find(({ policy, step }) => run && policy === run && step === 1);
    if (!victim) return;
    clearInterval(timer);
    void services.docker.getContainer(victim.id).kill();
  }, 10);
  return { [Symbol.dispose]: () => clearInterval(timer) };
}

// One small loop loses a desktop, is stopped once it has lost it, and is then resumed.
beforeAll(async () => {
  services = await openTestServices();
  python = await ensurePython(defaultSetupContext());
  const stop = new AbortController();
  const stopAfterLoss = ({ stage }) => {
    const groups = Map.groupBy(stage === 'GRPO' ? episodesOf(run, 'training') : [], ({ group }) => group);
    const hit = [...groups.values()].find((group) =>
      group.some(({ outcome }) => outcome.status === 'invalid'),
    );
    if (hit?.length === 4) stop.abort(new Error('stopped'));
  };
  using _killer = killOneDesktop();
  const options = { python, size: 'small', minutes: 0.75, onRun: (id) => (run = id) };
  await loop(services, job(stopAfterLoss, stop.signal), options).catch((error) => {
    if (error !== stop.signal.reason) throw error;
  });
  stages.length = 0;
  result = await train(services, job(), { python, resume: run });
});
afterAll(() => services[Symbol.asyncDispose]());

test('a resumed run repeats no finished stage, and reports success before and after', () => {
  expect([...new Set(stages)]).toEqual(['GRPO', 'Evaluating held-out tasks after GRPO']);
  expect(result).toMatchObject({ run, heldOut: 4, warmStart: { converged: true, accuracy: 1 } });
  const passes = (checkpoint) =>
    episodesOf(run, 'evaluation').filter(
      ({ policy, outcome }) => policy === checkpoint && outcome.status === 'pass',
    );
  expect(result.before).toBe(passes(result.warmStart.checkpoint).length / 4);
  expect(result.after).toBe(passes(result.checkpoint).length / 4);
  expect(result.seconds).toBeGreaterThan(44);
});

test('a killed desktop gives one invalid episode, and its group and the run go on', () => {
  const episodes = episodesOf(run, 'training');
  const [lost, ...others] = episodes.filter(({ outcome }) => outcome.status === 'invalid');
  expect([lost.outcome.cause, others]).toEqual(['desktop-lost', []]);
  expect(episodes.filter(({ group }) => group === lost.group)).toHaveLength(4);
  expect(result.invalid).toBe(1);
  expect(result.groups).toBeGreaterThan(1);
});

test('GRPO sees only the training tasks, without solutions, and evaluation only held-out ones', () => {
  const training = TrainingRun.open(services.workspace, run);
  const { split } = training.state;
  const all = Object.values(split).flat();
  expect(new Set(all).size).toBe(all.length);
  expect(training.tasks('training').flatMap(({ solutions }) => solutions)).toEqual([]);
  expect(split.training).toEqual(expect.arrayContaining(episodesOf(run, 'training').map(({ task }) => task)));

  const evaluations = episodesOf(run, 'evaluation');
  expect(new Set(evaluations.map(({ task }) => task))).toEqual(new Set(split.heldOut));
  expect(evaluations.filter(({ recycled }) => recycled)).toEqual([]);
});

test('a resumed run refuses other settings', async () => {
  const resume = train(services, job(), { python, resume: run, settings: { temperature: 3 } });
  await expect(resume).rejects.toThrow('Branch it to change temperature');
});
