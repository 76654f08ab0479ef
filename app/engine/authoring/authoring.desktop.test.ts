import { expect, test } from 'vitest';
import { defaultSetupContext } from '../../setup/context.ts';
import { MissingError } from '../../store/missing.ts';
import { temporaryWorkspace } from '../../testing/records.ts';
import { Authoring } from './authoring.ts';

test('a desktop serves only its own session, and goes back when it idles or its setup fails', async () => {
  const authoring = new Authoring(temporaryWorkspace(), defaultSetupContext(), { idleMs: 1500 });
  await using stack = new AsyncDisposableStack();
  stack.defer(() => authoring.close());
  const { leases } = authoring;
  const failing = leases.take('mine', { author: 'a', setup: [{ do: 'run', argv: ['false'] }] });
  await expect(failing).rejects.toThrow('The setup failed: false ended with status 1');

  const id = await leases.take('mine', { author: 'a', setup: [] });
  const whoami = (session: string) => leases.use(session, id, (sandbox) => sandbox.run('whoami'));
  await leases.release('other');
  await expect(whoami('other')).rejects.toThrow(MissingError);
  expect(authoring.pool?.live()).toHaveLength(1);
  expect(await whoami('mine')).toEqual({ status: 0, output: 'user\n' });

  await expect.poll(() => authoring.pool?.live() ?? [], { timeout: 30_000 }).toEqual([]);
  await expect(whoami('mine')).rejects.toThrow(MissingError);
});
