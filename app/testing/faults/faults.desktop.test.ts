import { expect, test } from 'vitest';
import { defaultSetupContext } from '../../setup/context.ts';
import { canRunFaults } from './rig.ts';
import { runFaults } from './suite.ts';

// `npm run faults` strikes every kind of work with every kind of fault, many times.
test.runIf(canRunFaults())(
  'one fault of each kind loses nothing, and none becomes a reward',
  { timeout: 900_000 },
  async () => {
    const plan = [
      ['generation', ['kill desktops', 'fill the disk']],
      ['rollouts', ['kill the model server', 'hang an application', 'restart the container engine']],
      ['training', ['kill the trainer', 'kill the engine']],
    ];
    const { struck, problems, acknowledged } = await runFaults(defaultSetupContext(), plan, 'short');
    expect(problems).toEqual([]);
    expect(struck.flatMap(({ causes }) => causes)).toContainEqual(expect.stringContaining('disk is full'));
    expect(Math.min(...Object.values(acknowledged))).toBeGreaterThan(0);
  },
);
