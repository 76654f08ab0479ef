import { afterEach, expect, test, vi } from 'vitest';
import { z } from 'zod';
import { EXAMPLE } from '../../generate/authoring/example.ts';
import { temporaryFolder } from '../../testing/records.ts';
import { callTool } from './call.ts';
import { startClient } from './testing.ts';
import { reply, tool } from './tool.ts';

afterEach(() => void vi.useRealTimers());

test('a client reads the guide and repairs a draft with no desktop', async () => {
  const { client, call } = await startClient(temporaryFolder());
  const { tools } = await client.listTools();
  expect(JSON.stringify(tools.find(({ name }) => name === 'submit_task'))).toContain('workbook-guard');
  expect((await call('read_guide')).text).toContain(EXAMPLE.instruction);
  expect(JSON.parse((await call('read_schema')).text).required).toContain('verifier');
  expect((await call('read_notes', { pack: 'calc' })).text).toMatch(/Name Box.*Built-in families: /s);

  const script = {
    kind: 'script',
    label: 'It',
    inputs: [{ name: 'a', path: 'a', as: 'text' }],
    source: 'return (',
  };
  const task = { ...EXAMPLE, verifier: { checks: [script], mayChange: [] } };
  expect(await call('lint_task', { id: 'eggs', task: { ...task, waivers: [] } })).toMatchObject({
    isError: true,
    text: expect.stringContaining('has no field "waivers"'),
  });
  expect((await call('lint_task', { id: 'eggs' })).text).toMatch(
    /verifier-error\n.*does not compile.*\nCure: /s,
  );
  expect((await call('lint_task', { id: 'eggs', change: { verifier: EXAMPLE.verifier } })).text).toMatch(
    /^No findings/,
  );

  expect((await call('list_tasks')).text).toBe('There are no such tasks.');
  expect(await call('get_task', { id: 'eggs' })).toMatchObject({
    isError: true,
    text: 'This workspace has no task eggs.',
  });
  expect((await call('submit_task', { id: 'ham' })).text).toContain('no draft of ham');
  expect((await call('look')).text).toContain('Call lease_desktop');
  await expect(call('waive')).rejects.toThrow('There is no tool waive');
});

/** Stands for a first call, which waits for the image. */
const building = tool({
  name: 'building',
  description: 'Takes two minutes.',
  input: z.strictObject({}),
  async run(_input, call) {
    for (let second = 0; second < 120; second++) {
      call.waiting('Building the image');
      await new Promise((resolve) => setTimeout(resolve, 1000));
    }
    return reply('Built.');
  },
});

test('a slow call reports progress, or answers within a minute if the client takes none', async () => {
  vi.useFakeTimers();
  const caller = { signal: new AbortController().signal, author: 'a' };
  const [notify, answered] = [vi.fn(), vi.fn()];
  const patient = callTool(building, {}, { ...caller, notify });
  void callTool(building, {}, caller).then(answered);

  await vi.advanceTimersByTimeAsync(59_000);
  expect(answered).toHaveBeenCalledWith({
    ...reply('Building the image. That goes on: ask again in a moment.'),
    isError: true,
  });
  expect(notify).toHaveBeenLastCalledWith(29, 'Building the image');
  await vi.runAllTimersAsync();
  expect(await patient).toEqual(reply('Built.'));
});
