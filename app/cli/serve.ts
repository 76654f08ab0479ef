import { signInUrl } from '../engine/address.ts';
import { defaultSetupContext } from '../setup/context.ts';
import { ensureWorkbench } from '../setup/workbench.ts';
import { connect } from './connection.ts';
import { type Invocation, note, print } from './invocation.ts';
import { untilAborted } from './signals.ts';

export async function serve(invocation: Invocation, port: number | undefined): Promise<void> {
  const { yes, signal } = invocation;
  await using connection = await connect(invocation, port);
  const { host, address } = connection;
  if (host) await ensureWorkbench(defaultSetupContext({ yes, signal }));
  else note(`An engine (process ${address.pid}) is already running on this workspace.`);

  const url = signInUrl(address);
  print(invocation, { json: { url }, lines: [`Proofdesk is at ${url}`] });
  if (!host) return;
  for (const { kind, id } of host.engine.queue.resumeInterrupted()) note(`Resuming the ${kind} job ${id}.`);
  await untilAborted(signal);
}
