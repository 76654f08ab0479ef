import type Dockerode from 'dockerode';
import { mkdir, readFile, rm, writeFile } from 'node:fs/promises';
import { delimiter, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf, UserError } from '../model/errors.ts';
import type { SetupContext } from '../setup/context.ts';
import { withLock } from '../setup/lock.js';
import { runProgram } from '../setup/programs.js';
import { asRoot, canBecomeRoot, isRoot } from '../setup/system.ts';
import { connect, type Endpoint } from './engine-discovery.ts';
import { findDockerd, noEngine, SYSTEM_FOLDERS } from './engine-system.ts';

const START_MS = 90_000;
/** A socket's path may have 104 bytes, and containerd puts one 38 bytes below the folder. */
const MAX_FOLDER_BYTES = 66;

/**
 * Runs as root. The pid files of an engine that did not stop cleanly may by now name other processes, and
 * dockerd would trust them. The engine gets a session of its own, so that it outlives the terminal.
 */
const LAUNCH = `
folder=$1 PATH=$PATH:$2; shift 2
rm -f "$folder/pid" "$folder/docker.sock" "$folder/exec/containerd/containerd.pid"
setsid "$@" </dev/null >>"$folder/log" 2>&1 &
echo $!
sleep 0.2`;

export function privateEndpoint(folder: string): Endpoint {
  return { address: `unix://${join(folder, 'docker.sock')}` };
}

/** Starts a dockerd that keeps everything in `folder` and adds no bridge or firewall rule. It stays running. */
export async function startPrivateEngine(setup: SetupContext, folder: string): Promise<Dockerode> {
  if (Buffer.byteLength(folder) > MAX_FOLDER_BYTES) {
    throw new UserError(
      `The path ${folder} is too long for a container engine's sockets (${MAX_FOLDER_BYTES} bytes at most). ` +
        'Set PROOFDESK_CACHE to a shorter folder.',
    );
  }
  // Whoever reaches the socket is as good as root.
  await mkdir(folder, { recursive: true, mode: 0o700 });
  return withLock(setup, { path: `${folder}.lock`, doing: 'starting the container engine' }, async () => {
    const recorded = Number(await readText(join(folder, 'pid')));
    const pid = (await isEngine(recorded, folder)) ? recorded : await launch(setup, folder);
    return waitForAnswer(setup, folder, pid);
  });
}

async function launch(setup: SetupContext, folder: string): Promise<number> {
  const dockerd = findDockerd();
  if (!dockerd || !canBecomeRoot()) throw noEngine();
  if (!isRoot() && !(await setup.consent('Start a private container engine as root, with sudo?')))
    throw noEngine();

  setup.say(`Starting a private container engine in ${folder}.`);
  await rm(join(folder, 'log'), { force: true });
  await writeFile(join(folder, 'log'), '');
  // The system's own daemon.json may set what the flags set, and dockerd refuses to be told twice.
  await writeFile(join(folder, 'daemon.json'), '{}\n');
  const flags = [
    ['--config-file', join(folder, 'daemon.json')],
    ['--data-root', join(folder, 'data')],
    ['--exec-root', join(folder, 'exec')],
    ['--pidfile', join(folder, 'pid')],
    ['--host', privateEndpoint(folder).address],
    ['--group', String(process.getgid?.())],
    ['--bridge=none', '--iptables=false', '--ip-forward=false', '--ip-masq=false'],
  ].flat();
  try {
    const argv = asRoot([
      'sh',
      '-c',
      LAUNCH,
      'sh',
      folder,
      SYSTEM_FOLDERS.join(delimiter),
      dockerd,
      ...flags,
    ]);
    return Number(await runProgram(setup, argv, { cwd: folder }));
  } catch (error) {
    setup.signal?.throwIfAborted();
    throw noEngine(`The private container engine could not be started: ${messageOf(error)}`);
  }
}

async function waitForAnswer(setup: SetupContext, folder: string, pid: number): Promise<Dockerode> {
  const deadline = performance.now() + START_MS;
  while (performance.now() < deadline && (await isEngine(pid, folder))) {
    const docker = await connect(privateEndpoint(folder), setup.signal).catch(() => undefined);
    if (docker) return docker;
    await sleep(100, undefined, { signal: setup.signal });
  }
  const log = join(folder, 'log');
  const ending = (await readText(log)).trim().split('\n').slice(-5).join('\n');
  throw noEngine(`The private container engine did not come up. ${log} ends:\n${ending}`);
}

/** After a restart, the recorded id may belong to any process. */
async function isEngine(pid: number, folder: string): Promise<boolean> {
  return (await readText(`/proc/${pid}/cmdline`)).split('\0').includes(join(folder, 'pid'));
}

function readText(path: string): Promise<string> {
  return readFile(path, 'utf8').catch(() => '');
}
