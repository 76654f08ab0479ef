import { join } from 'node:path';
import sharp from 'sharp';
import type { Workspace } from '../store/workspace.ts';
import { episodeRecord, proofRecord, taskRecord } from './records.ts';

export const FROZEN_FOLDER = join(import.meta.dirname, '..', '..', 'fixtures', 'workspaces');

/** Adds a little of everything that users would miss. */
export async function fillWorkspace({ blobs, tasks, episodes, labels, runs }: Workspace): Promise<void> {
  tasks.add(taskRecord());
  tasks.add(taskRecord({ version: 2, instruction: 'Make a folder named Orchard, s’il vous plaît. 果园' }));
  tasks.addProof(proofRecord({ taskVersion: 2 }));
  const run = runs.create({ settings: { seed: 'frozen' } });
  for (const background of ['teal', 'plum']) {
    const png = await sharp({ create: { width: 64, height: 40, channels: 3, background } })
      .png()
      .toBuffer();
    const item = JSON.stringify({ kind: 'file', base64: btoa(background) });
    const end = { screen: blobs.pack(png), tree: blobs.pack('[]'), evidence: { note: blobs.pack(item) } };
    const steps = episodeRecord().steps.map((step) => ({ ...step, before: end }));
    episodes.add(episodeRecord({ id: background, run, steps, end }));
    labels.add({ name: 'tester', kind: 'model' }, { episode: background, verdict: 'fail' }, false);
  }
  runs.addMetric(run, { step: 1, values: { reward: 0.5 } });
  runs.addCheckpoint({
    run,
    kind: 'grpo',
    step: 1,
    files: { weights: blobs.put('weights') },
    state: { groups: 1 },
  });
}

/** All of that, as the workspace gives it back. */
export function contentsOf({ blobs, tasks, episodes, labels, runs }: Workspace): unknown {
  const played = episodes.list().items.map(({ id }) => episodes.get(id));
  const run = played[0]?.run ?? '';
  const checkpoint = runs.latestCheckpoint(run);
  const hashes = JSON.stringify([played, checkpoint]).match(/[0-9a-f]{64}/g) ?? [];
  return {
    tasks: [tasks.get('orchard', 1), tasks.get('orchard', 2)],
    proof: tasks.proof('orchard'),
    episodes: played,
    labels: played.flatMap(({ id }) => labels.of(id)),
    settings: runs.get(run).settings,
    metrics: runs.metrics(run),
    checkpoint,
    blobs: Object.fromEntries(hashes.map((hash) => [hash, blobs.get(hash).toString('base64')])),
  };
}
