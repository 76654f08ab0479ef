import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import type { Task } from '../../model/task.ts';
import { write } from '../../packs/steps.ts';
import { runCli } from '../../testing/cli.ts';
import { proofRecord, taskRecord, temporaryFolder, temporaryWorkspace } from '../../testing/records.ts';

const PRICES = [write('/home/user/prices.csv', 'fruit,price\npear,12\nplum,37\nquince,58\n')];

function pool() {
  const workspace = temporaryWorkspace();
  const own: Partial<Task>[] = [
    { id: 'rename', instruction: 'Rename "a.txt" to "b.txt".' },
    { id: 'sort', instruction: 'Sort the table by the column "price".', setup: PRICES },
  ];
  for (const changes of own) {
    workspace.tasks.add(taskRecord({ ...changes, family: changes.id! }));
    workspace.tasks.addProof(proofRecord({ task: changes.id! }));
  }
  return workspace;
}

test(
  'imported tasks are reported as duplicates, variants or sharers of a file',
  { timeout: 30_000 },
  async () => {
    const workspace = pool();
    const lineage = { ...taskRecord().lineage, origin: 'imported' } as const;
    const imported: Partial<Task>[] = [
      { id: 'same', instruction: 'Could you rename a.txt to b.txt?' },
      { id: 'varied', instruction: 'Please sort the table by the column "city".' },
      { id: 'chart', instruction: 'Draw a pie chart.', setup: PRICES },
      { id: 'apart', instruction: 'Mute the video.' },
    ];
    for (const changes of imported) workspace.tasks.add(taskRecord({ ...changes, lineage }));
    expect(await runCli(workspace.dir, 'pool', 'overlap', '--lexical')).toMatchObject({
      status: 1,
      json: {
        method: 'lexical',
        tasks: 2,
        benchmarkTasks: 4,
        overlaps: [
          { kind: 'duplicate', benchmark: { id: 'same' }, tasks: ['rename'] },
          { kind: 'variant', benchmark: { id: 'varied' }, tasks: ['sort'] },
          { kind: 'shared-file', benchmark: { id: 'chart' }, tasks: ['sort'] },
        ],
      },
    });
  },
);

test('a folder of OSWorld files is read in place, and a bad file is named', { timeout: 30_000 }, async () => {
  const folder = temporaryFolder();
  const file = { id: 'mute', instruction: 'Mute the video.', config: [], evaluator: { func: 'infeasible' } };
  writeFileSync(join(folder, 'mute.json'), JSON.stringify(file));
  writeFileSync(join(folder, 'cut.json'), '{"instruction": ');
  expect(await runCli(pool().dir, 'pool', 'overlap', folder, '--lexical')).toMatchObject({
    status: 0,
    json: { benchmarkTasks: 1, unreadable: 1, overlaps: [], warnings: [expect.stringContaining('cut.json')] },
  });
});
