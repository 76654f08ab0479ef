import { join } from 'node:path';
import { regrade } from '../audit/regrade.ts';
import { Review } from '../audit/review.ts';
import { prove } from '../generate/prove.ts';
import { exportFiles } from '../interop/export/export.ts';
import { UserError } from '../model/errors.ts';
import type { JobContext } from '../model/job.ts';
import { HOME } from '../model/paths.ts';
import { type SolutionStep, type Task, TASK_FORMAT } from '../model/task.ts';
import { select } from '../packs/calc/family.ts';
import { writeWorkbook } from '../packs/calc/writer.ts';
import { CALC_LAUNCHER, EDITOR_LAUNCHER, FILES_LAUNCHER } from '../packs/family.ts';
import { key, launch, type, write } from '../packs/steps.ts';
import type { Services } from '../rollout/services.ts';
import { backUp } from '../store/backup.ts';
import { collectGarbage } from '../store/garbage.ts';
import { Workspace } from '../store/workspace.ts';
import { VerifierBuilder } from '../verify/build.ts';
import type { Benchmark } from './benchmark.ts';
import { fillWithCopies } from './crowd.ts';
import { timed } from './figures.ts';
import { MEGABYTE, peakBytesOf } from './heap.ts';

const TIMES = 10;
const FOLDER = `${HOME}/Documents`;

/** Makes what is needed for one size, and gives the work to be measured. */
type Dimension = (size: number, services: Services, job: JobContext) => Promise<() => Promise<unknown>>;
type Draft = Pick<Task, 'pack' | 'setup' | 'verifier'> & { steps: SolutionStep[] };

/** A proof plays episodes, collects and stores their evidence, and grades many variants of it. */
function proving(draft: (size: number) => Draft): Dimension {
  return (size, services, { signal }) => {
    const { steps, ...parts } = draft(size);
    const task: Task = {
      ...parts,
      format: TASK_FORMAT,
      id: `${parts.pack}-${size}`,
      version: 1,
      family: 'scale',
      instruction: 'Do what the solution does.',
      difficulty: 'easy',
      maxSteps: steps.length + 1,
      freedoms: [],
      solutions: [{ steps }],
      lineage: { origin: 'built-in', seed: '', wording: '', sources: [], parents: [] },
    };
    return Promise.resolve(async () => {
      const { verdict, findings } = await prove(services, task, signal);
      if (verdict !== 'proven') throw new UserError(`${task.id} was rejected: ${JSON.stringify(findings)}`);
    });
  };
}

const manySteps = proving((size) => {
  const path = `${FOLDER}/log.txt`;
  const lines = Array.from({ length: size }, (_, index) => `entry ${index}\n`);
  return {
    pack: 'editor',
    setup: [write(path, ''), launch(EDITOR_LAUNCHER, path)],
    verifier: new VerifierBuilder()
      .check('The log is whole', path, { kind: 'text-equals', text: lines.join('') })
      .build({ mayChange: ['Documents/log.txt'] }),
    steps: [...lines.map(type), key('ctrl+s')],
  };
});

const manyRows = proving((size) => {
  const [path, sheet] = [`${FOLDER}/stock.xlsx`, 'Stock'];
  const rows = Array.from({ length: size }, (_, index) => [
    `Item ${index}`,
    { value: index, decimals: 0 },
    'crate',
  ]);
  return {
    pack: 'calc',
    setup: [write(path, writeWorkbook([{ name: sheet, rows }])), launch(CALC_LAUNCHER, path)],
    verifier: new VerifierBuilder()
      .check('B2 holds 75', path, { kind: 'cells', sheet, cells: { B2: { value: 75, formula: false } } })
      .guard('No other cell changes', path, {
        kind: 'workbook',
        mayChange: [{ sheet, range: 'B2', aspect: 'content' }],
      })
      .build({ mayChange: ['Documents/stock.xlsx'] }),
    steps: [...select('B2'), type('75'), key('Return'), key('ctrl+s')],
  };
});

const manyFiles = proving((size) => ({
  pack: 'files',
  setup: [
    ...Array.from({ length: size }, (_, index) =>
      write(`${FOLDER}/letter-${index}.txt`, `Letter ${index}\n`),
    ),
    launch(FILES_LAUNCHER, FOLDER),
  ],
  verifier: new VerifierBuilder()
    .entry('The folder exists', `${FOLDER}/Sent`, 'folder')
    .build({ mayChange: ['Documents/Sent'] }),
  steps: [key('ctrl+shift+n'), key('ctrl+a'), type('Sent'), key('Return')],
}));

/** Everything that goes through a whole workspace. Every task has a new version, so that each episode is regraded. */
const manyEpisodes: Dimension = async (size, services, job) => {
  const dir = join(services.workspace.dir, `episodes-${size}`);
  {
    using workspace = Workspace.open(dir);
    await fillWithCopies(workspace, size / 4, 'scale', job);
    for (const id of new Set(workspace.episodes.attempts().map(({ task }) => task))) {
      const task = workspace.tasks.get(id);
      workspace.tasks.add({ ...task, version: task.version + 1 });
    }
  }
  return async () => {
    {
      using workspace = Workspace.open(dir);
      await regrade(workspace, { ...job, warn() {} });
      await exportFiles(workspace, new Review(workspace, { name: 'bench', kind: 'model' }), {
        kind: 'bundle',
        dir: `${dir}-bundle`,
      });
    }
    await backUp(dir, `${dir}-backup`);
    collectGarbage(dir);
  };
};

const DIMENSIONS: [name: string, usual: number, Dimension][] = [
  ['episodes in a workspace', 2000, manyEpisodes],
  ['steps in an episode', 18, manySteps],
  ['rows in a sheet', 2000, manyRows],
  ['files in a folder', 500, manyFiles],
];

/** How many times longer and larger ten times the work is. The worst growth is `ours`, and ten is the baseline. */
export const benchScale: Benchmark = async (services, job) => {
  const rows = [];
  for (const [name, usual, dimension] of DIMENSIONS) {
    const measure = async (size: number) => {
      const work = await dimension(size, services, job);
      job.progress({ stage: `${size} ${name}` });
      const { value: bytes, ms } = await timed(() => peakBytesOf(work));
      return { size, seconds: ms / 1000, mb: bytes / MEGABYTE };
    };
    // The first use of anything loads code.
    await measure(usual / 2);
    const [small, large] = [await measure(usual), await measure(TIMES * usual)];
    rows.push({ name, small, large, time: large.seconds / small.seconds, memory: large.mb / small.mb });
  }
  const ours = Math.max(...rows.flatMap(({ time, memory }) => [time, memory]));
  return {
    ours,
    baseline: TIMES,
    ratio: TIMES / ours,
    unit: 'times',
    dimensions: rows,
    lines: rows.map(
      ({ name, small, large, time, memory }) =>
        `${small.size} and ${large.size} ${name}: ${small.seconds.toFixed(1)} and ${large.seconds.toFixed(1)} s (${time.toFixed(1)} times), ` +
        `${small.mb.toFixed(0)} and ${large.mb.toFixed(0)} MB (${memory.toFixed(1)} times).`,
    ),
  };
};
