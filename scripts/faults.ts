import { Command } from 'commander';
import { wholeNumber } from '../app/cli/arguments.ts';
import { table } from '../app/cli/table.ts';
import { ensurePython } from '../app/setup/python.ts';
import { planOf, runFaults } from '../app/testing/faults/suite.ts';
import { runScript } from './script.ts';

const options = new Command('npm run faults --')
  .description('Strikes generation, rollouts and training with faults, and checks the workspace after each.')
  .option('--count <n>', 'the least number of faults', wholeNumber(1, 10_000), 200)
  .option('--seed <seed>', 'chooses their order and their moments', '1')
  .option('-y, --yes', 'agree to installing system packages')
  .parse()
  .opts<{ count: number; seed: string; yes?: boolean }>();

await runScript(options, async (setup) => {
  await ensurePython(setup);
  const { count, seed } = options;
  let number = 0;
  const { struck, problems, acknowledged } = await runFaults(setup, planOf(count, seed), seed, (one) => {
    const notes = [
      ...one.causes.map((cause) => `ended: ${cause}`),
      ...one.problems.map((problem) => `PROBLEM: ${problem}`),
    ];
    setup.say(
      [`${++number}. ${one.work}, ${one.fault}: ${one.seconds.toFixed(0)} s`, ...notes].join('\n   '),
    );
  });
  const rows = Array.from(
    Map.groupBy(struck, ({ fault }) => fault),
    ([fault, all]) => [
      fault,
      ...[
        all.length,
        all.filter(({ causes }) => causes.length > 0).length,
        all.reduce((sum, { spoilt }) => sum + spoilt, 0),
        all.reduce((sum, { replayed }) => sum + replayed, 0),
        all.flatMap((one) => one.problems).length,
      ].map(String),
    ],
  );
  const lines = [
    ...table([['Fault', 'Struck', 'Ended the job', 'Made invalid', 'Replayed', 'Problems'], ...rows]),
    `Acknowledged: ${JSON.stringify(acknowledged)}`,
    ...problems,
    `${struck.length} faults, ${problems.length} problems.`,
  ];
  console.log(lines.join('\n'));
  return problems.length === 0 ? 0 : 1;
});
