import { hash, randomUUID } from 'node:crypto';
import { existsSync, readlinkSync } from 'node:fs';
import { hostname } from 'node:os';
import type Dockerode from 'dockerode';

const PROCESS = 'proofdesk.pid';
const MACHINE = 'proofdesk.machine';
const CLAIM = 'proofdesk.claim';
const PID_NAMESPACE = '/proc/self/ns/pid';
const START_LIMIT_SECONDS = 600;

/** Where this process's id means this process. Several machines may share one container engine. */
const HERE = hash(
  'sha256',
  `${hostname()} ${existsSync(PID_NAMESPACE) ? readlinkSync(PID_NAMESPACE) : ''}`,
).slice(0, 16);

const claims = new Set<string>();

/** The labels of a new container. Once they are disposed of, it is an orphan if it still exists. */
export function claimContainer(): { labels: Record<string, string> } & Disposable {
  const claim = randomUUID();
  claims.add(claim);
  return { labels: { ...ownerLabels(), [CLAIM]: claim }, [Symbol.dispose]: () => void claims.delete(claim) };
}

export function ownerLabels(pid = process.pid): Record<string, string> {
  return { [PROCESS]: String(pid), [MACHINE]: HERE };
}

/**
 * Finds containers of ours that no engine will ever remove. One ends by itself when its stream closes, unless it had
 * not started yet or is stuck. That of another machine's engine counts only if it has not started in ten minutes.
 */
export async function findOrphans(docker: Dockerode, now = Date.now()): Promise<Dockerode.Container[]> {
  const ours = await docker.listContainers({ all: true, filters: { label: [PROCESS] } });
  return ours
    .filter(
      ({ Labels, State, Created }) =>
        (Labels[MACHINE] === HERE && isAbandoned(Number(Labels[PROCESS]), Labels[CLAIM])) ||
        (State === 'created' && now / 1000 - Created > START_LIMIT_SECONDS),
    )
    .map(({ Id }) => docker.getContainer(Id));
}

function isAbandoned(pid: number, claim: string | undefined): boolean {
  if (pid === process.pid) return claim !== undefined && !claims.has(claim);
  try {
    process.kill(pid, 0);
    return false;
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'ESRCH';
  }
}
