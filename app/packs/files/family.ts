import { posix } from 'node:path';
import type { SolutionStep } from '../../model/task.ts';
import { VerifierBuilder } from '../../verify/build.ts';
import type { DraftContext, Family } from '../family.ts';
import { TaskFolder } from '../folder.ts';
import { chain, distract, phrase, wantsChain } from '../wording.ts';

const ASIDES = [
  'Leave {other} alone.',
  'Do not touch {other}.',
  '{other} must stay as it is.',
  'Keep {other} where it is.',
  'I still need {other}, so do not change it.',
  'Nothing should happen to {other}.',
];

/** What one path, relative to the task's folder, must be in the end. Only these paths may change. */
export interface Expectation {
  label: string;
  name: string;
  is: 'file' | 'empty-folder' | 'absent';
  sha256?: string;
}

interface Goal {
  values: Record<string, string>;
  expected: Expectation[];
  solution: SolutionStep[];
  /** The same by menus and buttons, with no shortcut. */
  byMenus: SolutionStep[];
}

interface Definition {
  name: string;
  difficulty: 'easy' | 'medium';
  wordings: string[];
  /** Whether the task's folder needs a parent that is an ordinary folder too. */
  nested?: boolean;
  /** The steps from the end of one goal to the start of the next. */
  between?: SolutionStep[];
  betweenByMenus?: SolutionStep[];
  /** Puts what the goal needs into the folder. */
  goal(folder: TaskFolder, context: DraftContext): Goal;
}

/** A chained task has two goals of the same family, so that a family that is held out stays unseen. */
export function filesFamily(definition: Definition): Family {
  const { name, wordings, nested = false, between = [], betweenByMenus = [] } = definition;
  return {
    name,
    pack: 'files',
    draft(context) {
      const { random } = context;
      const folder = new TaskFolder(context, { nested });
      const first = definition.goal(folder, context);
      const second = wantsChain(context) ? definition.goal(folder, context) : undefined;
      folder.addBystanders({ files: random.int(1, 3), folders: random.int(0, 2) });

      const say = (goal: Goal) => phrase(context, name, wordings, goal.values);
      const goals = second ? chain(context, say(first), say(second)) : say(first);
      const expected = [...first.expected, ...(second?.expected ?? [])];
      const verifier = new VerifierBuilder();
      for (const entry of expected) {
        verifier.entry(entry.label, folder.pathOf(entry.name), entry.is, entry.sha256);
      }
      return {
        ...distract(context, goals, ASIDES, { other: random.pick(folder.bystanders) }),
        difficulty: second ? 'hard' : definition.difficulty,
        setup: [
          ...folder.setup,
          { do: 'launch', argv: ['thunar', folder.path], window: posix.basename(folder.path) },
        ],
        verifier: verifier.build({ mayChange: expected.map((entry) => folder.fromHome(entry.name)) }),
        solution: [...first.solution, ...(second ? [...between, ...second.solution] : [])],
        otherSolution: [...first.byMenus, ...(second ? [...betweenByMenus, ...second.byMenus] : [])],
        sources: folder.sources,
      };
    },
  };
}
