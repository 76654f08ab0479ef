import { isUtf8 } from 'node:buffer';
import type { SourceDocument } from '../../model/document.ts';
import type { SolutionStep } from '../../model/task.ts';
import { VerifierBuilder } from '../../verify/build.ts';
import { decodeText, withUnixLineEnds } from '../../verify/readers/text.ts';
import type { Draft, DraftContext, Family } from '../family.ts';
import { TaskFolder } from '../folder.ts';
import { note } from '../vocabulary.ts';
import { distract, type Phrase } from '../wording.ts';

const ASIDES = [
  'Leave {other} as it is.',
  'Do not change {other}.',
  '{other} must stay the same.',
  'There is no need to edit {other}.',
  'I have already checked {other}, so do not touch it.',
  'Nothing should happen to {other}.',
];

/** Beyond these, the editor takes long enough over each key to slow every episode. */
const MAX_TEXT_CHARACTERS = 200_000;
const MAX_LINE_CHARACTERS = 4000;

/** The file that is open in the editor. Its `text` has plain line feeds and no byte order mark. */
export interface OpenFile {
  name: string;
  path: string;
  text: string;
}

interface Goal {
  phrase: Phrase;
  difficulty: Draft['difficulty'];
  solution: SolutionStep[];
  otherSolution: SolutionStep[];
  /** Names in the task's folder. */
  mayChange: string[];
  /** Something in the text that the checks keep intact. Without it, a distracting clause names another file. */
  keep?: string | undefined;
}

interface Definition<Subject> {
  name: string;
  /** Finds what the goal is about in a file, or nothing where the file does not suit the family. */
  find(file: { name: string; text: string }, context: DraftContext): Subject | undefined;
  /** Makes content for when no document suits. The default is a note. */
  builtIn?(context: DraftContext): { extension: string; text: string };
  goal(
    scene: { file: OpenFile; subject: Subject; folder: TaskFolder; verifier: VerifierBuilder },
    context: DraftContext,
  ): Goal;
}

function editable(document: SourceDocument): { text: string; bytes: Uint8Array } | undefined {
  if (document.kind === 'workbook') return undefined;
  const decoded = decodeText(document.bytes);
  const text = withUnixLineEnds(decoded);
  if (text.trim() === '' || text.length > MAX_TEXT_CHARACTERS || /(?![\t\n])\p{Cc}/u.test(text))
    return undefined;
  if (text.split('\n').some((line) => line.length > MAX_LINE_CHARACTERS)) return undefined;
  // The editor stops to ask about any other encoding, so the desktop gets the same text in UTF-8.
  const plain = isUtf8(document.bytes) && !document.bytes.includes(0);
  return { text, bytes: plain ? document.bytes : Buffer.from(decoded) };
}

function chooseFile<Subject>(definition: Definition<Subject>, folder: TaskFolder, context: DraftContext) {
  const taken = folder.takeDocument((document) => {
    const content = editable(document);
    const subject = content && definition.find({ name: document.name, text: content.text }, context);
    return content && subject !== undefined ? { ...content, subject } : undefined;
  });
  if (taken) return { name: taken.name, ...taken.used };
  for (;;) {
    const { extension, text } = definition.builtIn?.(context) ?? {
      extension: context.random.pick(['.txt', '.txt', '.md']),
      text: note(context.random),
    };
    const name = folder.freshFileName(extension);
    const subject = definition.find({ name, text }, context);
    if (subject !== undefined) return { name, text, bytes: Buffer.from(text), subject };
  }
}

export function editorFamily<Subject>(definition: Definition<Subject>): Family {
  return {
    name: definition.name,
    pack: 'editor',
    draft(context) {
      const { random } = context;
      const folder = new TaskFolder(context);
      const { name, text, bytes, subject } = chooseFile(definition, folder, context);
      folder.addFile({ name, bytes });
      folder.addBystanders({ files: random.int(0, 1), folders: 0 });

      const file = { name, text, path: folder.pathOf(name) };
      const verifier = new VerifierBuilder();
      const goal = definition.goal({ file, subject, folder, verifier }, context);
      return {
        ...distract(context, goal.phrase, ASIDES, { other: goal.keep ?? random.pick(folder.bystanders) }),
        difficulty: goal.difficulty,
        setup: [...folder.setup, { do: 'launch', argv: ['mousepad', file.path], window: 'Mousepad' }],
        verifier: verifier.build({ mayChange: goal.mayChange.map((changed) => folder.fromHome(changed)) }),
        solution: goal.solution,
        otherSolution: goal.otherSolution,
        sources: folder.sources,
      };
    },
  };
}
