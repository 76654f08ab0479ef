import { afterAll, beforeAll, expect, test } from 'vitest';
import { draftTask } from '../../generate/draft.ts';
import type { SolutionStep } from '../../model/task.ts';
import { cleanDesktop } from '../../testing/documents.ts';
import { openTestServices, type TestServices } from '../../testing/services.ts';
import { grade } from '../../verify/grade.ts';
import { sourcesOf } from '../../verify/sources.ts';
import { key, type } from '../steps.ts';
import { select } from './family.ts';
import { enterFormula } from './formula.ts';

let services: TestServices;
beforeAll(async () => {
  services = await openTestServices({ size: 1 });
});
afterAll(() => services[Symbol.asyncDispose]());

test('on a real Calc, only the saved formula in the right cell passes', async () => {
  const { setup, verifier } = draftTask(enterFormula, 'near misses', {
    variety: 'basic',
    documents: [],
    desktop: cleanDesktop,
  });
  const [address, { formula, value }] = verifier.nodes.flatMap((node) =>
    node.type === 'check' && node.check.kind === 'cells' ? Object.entries(node.check.cells) : [],
  )[0]!;

  await using lease = await services.pool.lease({});
  const { desktop } = lease;
  await desktop.setUp(setup);
  const start = await desktop.collect(sourcesOf(verifier));
  const faultsAfter = async (...steps: SolutionStep[]) => {
    for (const step of steps) {
      if (step.do === 'key') await desktop.act({ type: 'key', keys: step.keys });
      if (step.do === 'type') await desktop.act({ type: 'type', text: step.text });
    }
    const outcome = grade(verifier, { start, end: await desktop.collect(sourcesOf(verifier)) });
    if (outcome.status === 'invalid') throw new Error(outcome.detail);
    const failed = outcome.checks.filter(({ node, passed }) => !passed && node !== verifier.root);
    return { status: outcome.status, reasons: failed.map(({ reason }) => reason) };
  };
  const enter = (cell: string, text: unknown) => [...select(cell), type(String(text)), key('Return')];
  const save = key('ctrl+s');
  const noFormula = expect.stringContaining(`${address} holds no formula`);

  expect(await faultsAfter(...enter(address, formula))).toEqual({ status: 'fail', reasons: [noFormula] });
  expect(await faultsAfter(save)).toEqual({ status: 'pass', reasons: [] });
  expect(await faultsAfter(...enter(address, value), save)).toEqual({ status: 'fail', reasons: [noFormula] });
  expect(await faultsAfter(...select(address), key('Delete'), ...enter('N1', formula), save)).toEqual({
    status: 'fail',
    reasons: [noFormula, expect.stringContaining('N1 was changed')],
  });
});
