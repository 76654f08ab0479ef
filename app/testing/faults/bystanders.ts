import { ownerLabels } from '../../desktop/orphans.ts';
import { until } from './processes.ts';
import type { Rig } from './rig.ts';

/** Containers that are not the engine's: a stranger's, another engine's on this machine, and one of another machine. */
export async function plantBystanders({ docker, image, engine }: Rig) {
  const owners = [
    {},
    ownerLabels(process.ppid),
    { ...ownerLabels(engine.pid), 'proofdesk.machine': 'elsewhere' },
  ];
  const planted = await Promise.all(owners.map((Labels) => docker.createContainer({ Image: image, Labels })));
  const isPlanted = (id: string) => planted.some((container) => container.id === id);
  return {
    /** With `idle`, the engine runs no job, and so may have no container at all. */
    async problems({ idle = false } = {}): Promise<string[]> {
      const list = () => docker.listContainers({ all: true });
      const orphans = async () =>
        (await list()).filter(
          ({ Id, Labels }) => !isPlanted(Id) && (idle || Labels['proofdesk.pid'] !== String(engine.pid)),
        );
      await until('orphans to go', async () => (await orphans()).length === 0, 30).catch(() => {});
      const kept = (await list()).filter(({ Id }) => isPlanted(Id));
      return [
        ...(await orphans()).map(({ Id, State }) => `The container ${Id.slice(0, 12)} was left ${State}.`),
        ...(kept.length < planted.length ? ["Someone else's container was removed."] : []),
      ];
    },
    async [Symbol.asyncDispose](): Promise<void> {
      await Promise.allSettled(planted.map((container) => container.remove()));
    },
  };
}
