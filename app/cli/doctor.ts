import { ensureEngine } from '../desktop/engine.ts';
import { ensureImage } from '../desktop/image.ts';
import { messageOf } from '../model/errors.ts';
import { defaultSetupContext } from '../setup/context.ts';
import { ensurePython } from '../setup/python.ts';
import { ensureWorkbench } from '../setup/workbench.ts';
import { connect } from './connection.ts';
import { type Invocation, print } from './invocation.ts';
import { table } from './table.ts';

/** Sets up every part, going on past a failure so that one run names everything that is missing. */
export async function doctor(invocation: Invocation): Promise<void> {
  const { yes, signal } = invocation;
  const setup = defaultSetupContext({ yes, signal });
  const checks: { name: string; ok: boolean; detail: string }[] = [];
  async function check(name: string, ensure: () => Promise<string>): Promise<void> {
    try {
      checks.push({ name, ok: true, detail: await ensure() });
    } catch (error) {
      checks.push({ name, ok: false, detail: messageOf(error) });
    }
    signal.throwIfAborted();
  }

  await check('workspace', async () => {
    await using connection = await connect(invocation);
    return (await connection.api.summary.query()).workspace;
  });
  let docker: Awaited<ReturnType<typeof ensureEngine>> | undefined;
  await check('container engine', async () => {
    docker = await ensureEngine(setup);
    return `version ${(await docker.version()).Version}`;
  });
  await check('desktop image', () =>
    docker ? ensureImage(docker, setup) : Promise.reject(new Error('It needs the container engine.')),
  );
  await check('trainer', () => ensurePython(setup));
  await check('workbench', () => ensureWorkbench(setup));

  const ok = checks.every((result) => result.ok);
  const lines = table(checks.map((result) => [result.ok ? 'ok' : 'FAILED', result.name, result.detail]));
  print(invocation, { json: { ok, checks }, lines, negative: !ok });
}
