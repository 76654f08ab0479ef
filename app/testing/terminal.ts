import { HOME } from '../model/paths.ts';
import type { Episode } from '../model/episode.ts';
import type { Task } from '../model/task.ts';
import { write } from '../packs/steps.ts';
import { referenceAgent } from '../policy/reference.ts';
import { runEpisode } from '../rollout/episode.ts';
import type { Services } from '../rollout/services.ts';
import { VerifierBuilder } from '../verify/build.ts';
import { proofRecord, taskRecord } from './records.ts';

export const ANSWER = `${HOME}/answer.txt`;
export const SECRET = 'quinces-7391';

/** Nothing in the desktop tells the answer, so whatever an agent does there must fail. */
export function terminalTask(changes: Partial<Task> = {}): Task {
  return taskRecord({
    layers: ['terminal'],
    setup: [write(ANSWER, 'persimmons'), { do: 'launch', argv: ['xfce4-terminal'], window: 'Terminal' }],
    verifier: new VerifierBuilder()
      .check('The answer is right', ANSWER, { kind: 'text-equals', text: SECRET })
      .build({ mayChange: ['answer.txt'] }),
    maxSteps: 6,
    ...changes,
  });
}

/** Types a command, waits for it, and stops. The task counts as proven. */
export function typeInTerminal(
  services: Services,
  task: Task,
  command: string,
  seconds = 1,
): Promise<Episode> {
  const { tasks } = services.workspace;
  tasks.add(task);
  tasks.addProof(proofRecord({ task: task.id }));
  const agent = referenceAgent({
    steps: [
      { do: 'type', text: `${command}\n` },
      { do: 'act', action: { type: 'wait', seconds } },
    ],
  });
  const signal = new AbortController().signal;
  return runEpisode(services, { task, agent, policy: 'wrecker', purpose: 'rollout', signal });
}

/** A command that sends requests of the X protocol to the desktop's own screen server. */
export const xClient = (requests: string): string =>
  String.raw`perl -MIO::Socket::UNIX -e '$s=IO::Socket::UNIX->new("/tmp/.X11-unix/X0"); ` +
  String.raw`syswrite $s,pack("a2vvvvv","l",11,0,0,0,0); sysread $s,$r,1e5; syswrite $s,${requests}; sleep 99' &`;
