import { hash } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Workspace } from '../../store/workspace.ts';
import type { Rig } from './rig.ts';

const REVIEWER = { name: 'witness', kind: 'model' } as const;

/** Uses the engine as a reviewer does, right through each fault, and remembers all that it was told is stored. */
export class Witness {
  readonly seen = {
    tasks: new Set<string>(),
    episodes: new Set<string>(),
    labels: new Set<string>(),
    checkpoints: new Set<string>(),
  };
  readonly #rig: Rig;
  readonly #intact = new Set<string>();

  constructor(rig: Rig) {
    this.#rig = rig;
  }

  async during(work: () => Promise<void>): Promise<void> {
    const over = new AbortController();
    const looking = (async () => {
      // A request that fails was not acknowledged.
      for (; !over.signal.aborted; await sleep(300)) await this.#look().catch(() => {});
    })();
    await work().finally(() => over.abort());
    await looking;
  }

  /** What was acknowledged and is not there, whole. A blob is read once, unless all are to be read again. */
  losses({ tasks, episodes, labels, runs, blobs }: Workspace, { again = false } = {}): string[] {
    if (again) this.#intact.clear();
    const isWhole = (name: string) => {
      if (!this.#intact.has(name) && blobs.has(name) && hash('sha256', blobs.get(name)) === name)
        this.#intact.add(name);
      return this.#intact.has(name);
    };
    const hasEpisode = (id: string) => {
      const episode = episodes.find(id);
      const frames = [...(episode?.steps.map(({ before }) => before) ?? []), episode?.end ?? []].flat();
      return (
        episode &&
        frames.every(({ screen, tree, evidence }) =>
          [screen, tree, ...Object.values(evidence)].every(isWhole),
        )
      );
    };
    const hasCheckpoint = (id: string) => {
      const checkpoint = runs.findCheckpoint(id);
      return checkpoint && Object.values(checkpoint.files).every(isWhole);
    };
    const lost = (kind: keyof Witness['seen'], isThere: (id: string) => unknown) =>
      [...this.seen[kind]].filter((id) => !isThere(id)).map((id) => `Lost among the ${kind}: ${id}`);
    return [
      ...lost('tasks', (id) => tasks.find(id)),
      ...lost('episodes', hasEpisode),
      ...lost('labels', (id) => labels.of(id).length > 0),
      ...lost('checkpoints', hasCheckpoint),
    ];
  }

  async #look(): Promise<void> {
    const { api } = this.#rig;
    for (const { id } of (await api.tasks.list.query({ limit: 20 })).items) this.seen.tasks.add(id);
    for (const run of (await api.runs.list.query()).items)
      for (const { id } of (await api.runs.get.query({ id: run.id })).checkpoints)
        this.seen.checkpoints.add(id);
    const { items } = await api.episodes.list.query({ limit: 20 });
    for (const { id } of items) this.seen.episodes.add(id);
    const episode = items.find(({ id, ending }) => ending !== 'broke-off' && !this.seen.labels.has(id))?.id;
    if (episode === undefined) return;
    await api.labels.add.mutate({ episode, verdict: 'unsure', reviewer: REVIEWER });
    this.seen.labels.add(episode);
  }
}
