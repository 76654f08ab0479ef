import { posix } from 'node:path';
import type { SetupStep, SolutionStep, Task } from '../../model/task.ts';
import { click, key, type } from '../../packs/steps.ts';

// All that evolution knows of particular applications is in this file.

type Launch = Extract<SetupStep, { do: 'launch' }>;

/** The program that a task plays in, and the one file or folder that it is started on. */
export interface Stage {
  application: Application;
  launch: Launch;
  path: string;
}

/** How two tasks share a desktop. */
interface Joint {
  launches: Launch[];
  /** Sentences that say where the first goal and the second are to be reached. */
  opening: string;
  link: string;
  /** The steps from the end of the first goal to the start of the second. */
  between: SolutionStep[];
}

interface Application {
  name: string;
  programs: string[];
  join(first: Stage, second: Stage): Joint;
  /** Sections of settings that its dialogs write by themselves, which a task without a dialog need not allow. */
  bookkeeping?: string[];
  /** The second goal's steps, where the application remembers something of the first's. */
  continued?(earlier: SolutionStep[], later: SolutionStep[]): SolutionStep[];
  /** Keeps words such as "here" true once the window no longer shows what it was started on. */
  moved?(path: string): string;
}

const nameOf = ({ path }: Stage) => posix.basename(path);

/** Both are opened, the first one last so that it is in front. */
const openBoth = (first: Stage, second: Stage): Launch[] =>
  [second, first].map((stage) => ({ ...stage.launch, window: nameOf(stage) }));

/** Once used, Find and Replace keeps its box ticked, and a history button lies between its two fields. */
function replacingAgain(earlier: SolutionStep[], later: SolutionStep[]): SolutionStep[] {
  const ticks = (step: SolutionStep) => step.do === 'click' && step.target.name === 'Replace all in:';
  if (!earlier.some(ticks) || !later.some(ticks)) return later;
  return later.flatMap((step) =>
    ticks(step) ? [] : step.do === 'key' && step.keys === 'Tab' ? [step, step] : [step],
  );
}

const APPLICATIONS: Application[] = [
  {
    name: 'Thunar',
    programs: ['thunar'],
    join: (first, second) => ({
      launches: [first.launch],
      opening: '',
      link:
        first.path === second.path
          ? 'Then start again from the same folder.'
          : `Then go to the folder "${second.path}".`,
      // After a change, the accessibility tree misnames rows until the folder is reloaded.
      between: [key('ctrl+l'), type(second.path), key('Return'), key('ctrl+r')],
    }),
    moved: (path) => `This is meant from the folder "${path}", which the window has since left.`,
  },
  {
    name: 'Mousepad',
    programs: ['mousepad'],
    bookkeeping: ['org/gtk/settings/file-chooser/*'],
    continued: replacingAgain,
    join: (first, second) => ({
      launches: openBoth(first, second),
      opening: 'Start with the file that is showing.',
      link: `Then switch to the tab "${nameOf(second)}".`,
      between: [click({ role: 'page tab', name: nameOf(second) })],
    }),
  },
  {
    name: 'LibreOffice Calc',
    programs: ['localc'],
    join: (first, second) => ({
      launches: openBoth(first, second),
      opening: 'Start with the workbook that is in front.',
      link: `Then switch to the window of "${nameOf(second)}".`,
      between: [
        click({ role: 'menu', name: 'Window' }),
        click({ role: 'radio menu item', name: `${nameOf(second)} - LibreOffice Calc` }),
      ],
    }),
  },
];

/** Nothing, unless the setup ends by starting a known application on one path, and starts or presses nothing else. */
export function stageOf({ setup }: Pick<Task, 'setup'>): Stage | undefined {
  const launch = setup.at(-1);
  if (launch?.do !== 'launch') return undefined;
  if (setup.slice(0, -1).some((step) => step.do === 'launch' || step.do === 'act')) return undefined;
  const [program = '', path = '', ...more] = launch.argv;
  const application = APPLICATIONS.find(({ programs }) => programs.includes(posix.basename(program)));
  if (!application || !path.startsWith('/') || path.includes('"') || more.length > 0) return undefined;
  return { application, launch, path: posix.resolve(path) };
}
