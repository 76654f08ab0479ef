import { expect, test } from 'vitest';
import { Workspace } from '../store/workspace.ts';
import { runCli } from '../testing/cli.ts';
import { taskRecord, temporaryFolder } from '../testing/records.ts';
import * as library from './index.ts';

const { Proofdesk, UserError } = library;

test('what has been exported stays exported', () => {
  expect(Object.keys(library).sort()).toEqual(['Proofdesk', 'UserError', 'grade']);
  expect(Object.getOwnPropertyNames(Proofdesk.prototype).sort()).toEqual([
    'blob',
    'close',
    'constructor',
    'episode',
    'generate',
    'play',
    'prove',
    'rollout',
    'task',
    'train',
  ]);
});

test('it owns its workspace until it is closed, and the command line is its client', async () => {
  const workspace = temporaryFolder();
  const desk = await Proofdesk.open({ workspace });
  await expect(Proofdesk.open({ workspace })).rejects.toThrow('Another engine');
  expect(await runCli(workspace, 'jobs')).toMatchObject({ status: 0 });
  await desk.close();
  await (await Proofdesk.open({ workspace })).close();
});

test('bad input is refused by name, before any desktop starts', async () => {
  const workspace = temporaryFolder();
  {
    using store = Workspace.open(workspace);
    store.tasks.add(taskRecord());
  }
  await using desk = await Proofdesk.open({ workspace });
  const policy = { name: 'idle', act: () => ({ type: 'stop' }) };
  for (const [attempt, words] of [
    [() => desk.generate({ count: 0 }), 'count'],
    [() => desk.prove({ ...taskRecord(), maxSteps: 'many' }), 'maxSteps'],
    [() => desk.play('orchard', policy), 'not proven'],
    [() => desk.play('vineyard', policy), 'vineyard'],
    [() => desk.episode('none'), 'none'],
  ]) {
    await expect(attempt()).rejects.toSatisfy(
      (error) => error instanceof UserError && error.message.includes(words),
    );
  }
});
