import { setTimeout as sleep } from 'node:timers/promises';
import { ownerLabels } from '../../desktop/orphans.ts';
import type { Random } from '../../model/random.ts';
import { commandOf, signal, until } from './processes.ts';
import type { Rig } from './rig.ts';

const FULL_SECONDS = 20;

export interface Occasion {
  rig: Rig;
  random: Random;
  job: string;
}

const trainersOf = ({ engine }: Rig) =>
  engine.children.filter((pid) => commandOf(pid).includes('proofdesk_trainer'));

const hasEnded = async ({ rig, job }: Occasion) =>
  (await rig.api.jobs.get.query({ id: job })).status !== 'running';

/** Tries each desktop that is in the middle of an episode, until one is struck. */
function strikeDesktop(
  { rig, random }: Occasion,
  strike: (id: string) => Promise<boolean>,
): Promise<boolean> {
  return until('a desktop to strike', async () => {
    const [victim] = random.shuffle((await rig.api.desktops.live.query()).filter(({ step = 0 }) => step > 0));
    return victim && strike(victim.id).catch(() => false);
  });
}

/** Each strikes, and then puts back what an administrator would. None resumes a job. */
export const FAULTS = {
  async 'kill the engine'({ rig }: Occasion) {
    const trainers = trainersOf(rig);
    // What a kill between creating a container and starting it leaves, which is otherwise rare.
    await rig.docker.createContainer({ Image: rig.image, Labels: ownerLabels(rig.engine.pid) });
    await rig.engine.end('SIGKILL');
    await rig.engine.start();
    await until(
      "the killed engine's trainer to end",
      () => trainers.every((pid) => commandOf(pid) === ''),
      60,
    );
  },

  async 'restart the container engine'({ rig, random }: Occasion) {
    await rig.restartContainerEngine(random.chance(0.25) ? 'SIGTERM' : 'SIGKILL');
  },

  async 'kill desktops'(occasion: Occasion) {
    for (let count = occasion.random.int(1, 3); count > 0; count--)
      await strikeDesktop(occasion, (id) =>
        occasion.rig.docker
          .getContainer(id)
          .kill()
          .then(() => true),
      );
  },

  async 'hang an application'(occasion: Occasion) {
    await strikeDesktop(occasion, async (id) => {
      const { Processes } = (await occasion.rig.docker.getContainer(id).top({ ps_args: '-o pid,comm' })) as {
        Processes: [pid: string, name: string][];
      };
      const application = Processes.find(([, name]) => name === 'mousepad' || name === 'thunar');
      return application !== undefined && signal(Number(application[0]), 'SIGSTOP');
    });
  },

  async 'fill the disk'(occasion: Occasion) {
    using _full = await occasion.rig.fillDisk();
    // The database reuses the room of its log, so a job may get by for a while.
    for (let waited = 0; waited < FULL_SECONDS && !(await hasEnded(occasion)); waited += 0.2)
      await sleep(200);
  },

  async 'kill the model server'({ rig, random }: Occasion) {
    await rig.modelServer.end('SIGKILL');
    await sleep(random.int(0, 3000));
    await rig.startModelServer();
  },

  async 'kill the trainer'(occasion: Occasion) {
    await until('a trainer', () => trainersOf(occasion.rig).some((pid) => signal(pid, 'SIGKILL')));
    // Rollouts go on until the trainer is next needed, and must not be taken for a recovery.
    await until('the job to end', () => hasEnded(occasion));
  },
} satisfies Record<string, (occasion: Occasion) => Promise<void>>;

export type FaultName = keyof typeof FAULTS;
