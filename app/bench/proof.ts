import { readDesktopState } from '../generate/desktop-state.ts';
import { draftTask } from '../generate/draft.ts';
import { evidenceOf } from '../generate/proof/graders.ts';
import { prove } from '../generate/prove.ts';
import type { JobContext } from '../model/job.ts';
import { blocks, type Proof } from '../model/proof.ts';
import { Random } from '../model/random.ts';
import type { Task } from '../model/task.ts';
import { packs } from '../packs/index.ts';
import { forEachDesktop } from '../rollout/batch.ts';
import type { Services } from '../rollout/services.ts';
import type { Benchmark } from './benchmark.ts';
import { LENIENT } from './faults/lenient.ts';
import { STRICT } from './faults/strict.ts';

interface Planted {
  task: Task;
  kind: string;
  side: 'lenient' | 'strict';
}

/** Plants every fault that has a place in a sound task. The same solution serves the proof and the baseline. */
export function plantFaults(task: Task, end: ReturnType<typeof evidenceOf>['end'], seed: string): Planted[] {
  const sides = [
    ['lenient', LENIENT],
    ['strict', STRICT],
  ] as const;
  return sides.flatMap(([side, faults]) =>
    Object.entries(faults).flatMap(([kind, fault]) => {
      const faulty = fault({ task, end, random: new Random(`${seed}/${task.id}/${kind}`) });
      const id = `${task.id}.${kind.replaceAll(' ', '-')}`;
      return faulty ? [{ task: { ...faulty, id, solutions: faulty.solutions.slice(0, 1) }, kind, side }] : [];
    }),
  );
}

/** The share of planted faults that the proof catches, beside the share that ScaleCUA's gate does. */
export const benchProof: Benchmark = async (services, job, { seed }) => {
  const { episodes, blobs } = services.workspace;
  const context = {
    variety: 'full',
    documents: [],
    desktop: await readDesktopState(services.pool, job.signal),
  } as const;
  const drafts = packs.flatMap(({ families }) =>
    families.map((family) => ({ task: draftTask(family, `${seed}/${family.name}`, context) })),
  );
  const sound = await proveAll(services, job, 'Proving sound verifiers', drafts);
  const episodeOf = ({ trials }: Proof, wanted: string) =>
    episodes.find(trials.find(({ kind }) => kind === wanted)?.episode ?? '');
  const passesGate = (proof: Proof) =>
    episodeOf(proof, 'untouched')?.outcome.status === 'fail' &&
    episodeOf(proof, 'solution')?.outcome.status === 'pass';

  const planted = sound.flatMap(({ task, proof }) => {
    const solved = proof.verdict === 'proven' && episodeOf(proof, 'solution');
    return solved ? plantFaults(task, evidenceOf(blobs, solved).end, seed) : [];
  });
  const faults = (await proveAll(services, job, 'Proving faulty verifiers', planted)).map(
    ({ task, kind, side, proof }) => {
      const findings = [...new Set(proof.findings.filter(blocks).map((finding) => finding.kind))];
      // A lenient verifier whose solution slipped on the screen was rejected by luck, not caught.
      const ours = findings.some((finding) => side === 'strict' || finding !== 'solution-fails');
      return { family: task.family, kind, side, findings, ours, baseline: !passesGate(proof) };
    },
  );

  const tally = (some: typeof faults) => ({
    planted: some.length,
    ours: some.filter(({ ours }) => ours).length,
    baseline: some.filter(({ baseline }) => baseline).length,
  });
  const total = tally(faults);
  const kinds = [...Map.groupBy(faults, ({ kind }) => kind)].map(([kind, some]) => ({
    kind,
    side: some[0]?.side,
    ...tally(some),
  }));
  const missed = faults.filter(({ ours }) => !ours).map(({ family, kind }) => ({ family, kind }));
  const rejected = sound
    .filter(({ proof }) => proof.verdict === 'rejected')
    .map(({ task, proof }) => ({ family: task.family, findings: proof.findings }));
  const share = (count: number) =>
    `${count} of ${total.planted} (${((100 * count) / total.planted).toFixed(1)}%)`;
  return {
    ours: total.ours / total.planted,
    baseline: total.baseline / total.planted,
    ratio: total.ours / total.baseline,
    planted: total.planted,
    kinds,
    missed,
    sound: {
      proven: sound.length - rejected.length,
      rejected,
      withTwoSolutions: sound.filter(({ task }) => task.solutions.length > 1).length,
    },
    faults,
    lines: [
      'planted  proof  gate',
      ...kinds.map(
        (row) =>
          `${String(row.planted).padStart(7)}${String(row.ours).padStart(7)}${String(row.baseline).padStart(6)}  too ${row.side}: ${row.kind}`,
      ),
      ...missed.map(({ family, kind }) => `Missed: ${family} ${kind}`),
      ...rejected.map(({ family, findings }) => `Sound, but rejected: ${family} (${findings[0]?.detail})`),
      `The proof caught ${share(total.ours)}, and ScaleCUA's gate ${share(total.baseline)}.`,
      `It rejected ${rejected.length} of ${sound.length} sound verifiers.`,
    ],
  };
};

async function proveAll<Item extends { task: Task }>(
  services: Services,
  job: JobContext,
  stage: string,
  items: Item[],
) {
  const proofs = new Map<Item, Proof>();
  await forEachDesktop(services, items, job.signal, async (item, signal) => {
    proofs.set(item, await prove(services, item.task, signal));
    job.progress({ stage, done: proofs.size, total: items.length });
  });
  return items.flatMap((item) => {
    const proof = proofs.get(item);
    return proof ? [{ ...item, proof }] : [];
  });
}
