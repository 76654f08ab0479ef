import { afterAll, beforeAll, expect, test } from 'vitest';
import { CompactPolicy } from '../policy/compact/policy.ts';
import { CHORDS, NETWORK_SHAPE } from '../policy/compact/vocabulary.ts';
import { Random } from '../model/random.ts';
import { defaultSetupContext } from '../setup/context.ts';
import { ensurePython } from '../setup/python.ts';
import { folderView, pressingTurns } from '../testing/turns.ts';
import { segmentsOf } from './segments.ts';
import { localLink, Trainer } from './trainer.ts';
import { disagreement } from './warm-start.ts';

const GRPO = {
  settings: { learningRate: 1e-3, wordLearningRate: 1e-2, temperature: 1.5, epochs: 2 },
  loss: { clipLow: 0.2, clipHigh: 0.28, dualClip: 3, klWeight: 1e-4, entropyBonus: 0 },
};

let python, trainer;
beforeAll(async () => {
  python = await ensurePython(defaultSetupContext());
  trainer = new Trainer(localLink(python));
}, 600_000);
afterAll(() => trainer[Symbol.asyncDispose]());

const files = async () => (await trainer.run('checkpoint', {})).files;

async function open(seed, { weights, optimiser } = {}) {
  await trainer.run('open', { shape: NETWORK_SHAPE, seed, weights });
  const reference = (await files())['weights.safetensors'];
  await trainer.run('begin-grpo', { reference, optimiser, ...GRPO, loss: { ...GRPO.loss, klWeight: 0 } });
}

test('ONNX and PyTorch give the same log-probabilities, before and after training', async () => {
  // Twelve turns span two segments, and their rows differ, so the trainer has to pad them.
  const turns = pressingTurns(12);
  await open('first');
  const untrained = (await files())['policy.onnx'];
  expect(await disagreement(trainer, untrained, turns, 1)).toBeLessThan(1e-4);

  const settings = { learningRate: 2e-3, batchSize: 4, maxUpdates: 20 };
  await trainer.run('imitate', { segments: segmentsOf(turns, 0), settings });
  const { policy } = await trainer.run('update', {
    segments: segmentsOf(turns, -1),
    replay: [],
    rateShare: 1,
  });
  expect(await disagreement(trainer, policy, turns, 1.5)).toBeLessThan(1e-4);
  expect(await disagreement(trainer, untrained, turns, 1.5)).toBeGreaterThan(0.1);
}, 120_000);

test('GRPO on sampled actions makes the rewarded one the greedy one', async () => {
  await open('bandit');
  await using policy = await CompactPolicy.load((await files())['policy.onnx']);
  const view = folderView(['pears.txt', 'plums.txt', 'figs.txt']);
  const decide = async (options) =>
    (await policy.agent('Pick "plums.txt".', options).next(view, new AbortController().signal)).action;
  const wanted = (action) => action.type === 'click' && action.at.y === 130;
  expect(wanted(await decide())).toBe(false);

  const random = new Random('bandit');
  for (let step = 1; step <= 15; step++) {
    const segments = [];
    for (let member = 0; member < 24; member++) {
      const turns = [];
      const action = await decide({ temperature: 1.5, random, onTurn: (turn) => turns.push(turn) });
      segments.push(...segmentsOf(turns, wanted(action) ? 1 : -0.2));
    }
    await policy.swap((await trainer.run('update', { segments, replay: [], rateShare: 1 })).policy, step);
  }
  expect(wanted(await decide())).toBe(true);
}, 120_000);

test('an update after a checkpoint is the one that an unbroken run would have made', async () => {
  const update = () =>
    trainer.run('update', {
      segments: segmentsOf(pressingTurns(3, 1 + CHORDS.indexOf('F2')), 1),
      replay: [],
      rateShare: 1,
    });
  await open('resume');
  await update();
  const saved = await files();
  await update();
  const unbroken = (await files())['weights.safetensors'];

  await open('other', { weights: saved['weights.safetensors'], optimiser: saved['optimiser.safetensors'] });
  await update();
  expect(Buffer.compare((await files())['weights.safetensors'], unbroken)).toBe(0);
  expect(Buffer.compare(saved['weights.safetensors'], unbroken)).not.toBe(0);
}, 120_000);

test('a trainer that fails ends the work with its own last words', async () => {
  await using fresh = new Trainer(localLink(python));
  await expect(fresh.run('checkpoint', {})).rejects.toThrow(/The trainer stopped[^]*must be 'open'/);
  expect(fresh.lost.aborted).toBe(true);
}, 120_000);

test('a missing Python is named', async () => {
  await using missing = new Trainer(localLink('/nowhere/python'));
  await expect(missing.run('checkpoint', {})).rejects.toThrow('/nowhere/python');
});
