import { posix } from 'node:path';
import type { SourceDocument } from '../../model/document.ts';
import type { Random } from '../../model/random.ts';
import type { SolutionStep } from '../../model/task.ts';
import type { Verifier } from '../../model/verifier.ts';
import { VerifierBuilder } from '../../verify/build.ts';
import type { CheckOf } from '../../verify/graph.ts';
import { UnreadableError } from '../../verify/readers/unreadable.ts';
import type { Cell } from '../../verify/readers/workbook.ts';
import { addressOf } from '../../verify/readers/xlsx/address.ts';
import type { Draft, DraftContext, Family } from '../family.ts';
import { TaskFolder } from '../folder.ts';
import { button, key, type } from '../steps.ts';
import { chain, distract, phrase, quotable, wantsChain, type Phrase } from '../wording.ts';
import { isConstant } from './blocks.ts';
import { openBook, type Book } from './book.ts';
import { builtInSheets, csvSheet } from './tables.ts';
import { writeWorkbook } from './writer.ts';

const ASIDES = [
  'Leave {kind:bare} {other} as it is.',
  'Do not change {kind:bare} {other}.',
  'The {kind:bare} {other} must stay the same.',
  'There is no need to edit {kind:bare} {other}.',
  'I have already checked {kind:bare} {other}, so do not touch it.',
  'Nothing should happen to {kind:bare} {other}.',
];

/** A change to cells of the sheet that is showing. */
interface Edit {
  label: string;
  range: string;
  aspect: 'content' | 'format' | 'both';
  expected: CheckOf<'cells'>['cells'];
  /** The cells that it changes or depends on. */
  cells: Cell[];
}

export interface Goal {
  /** Fills the wordings, which may also use `file`. */
  values: Record<string, string>;
  /** Everything but the saving. */
  steps: SolutionStep[];
  /** The same by menus and buttons. A proof pays for a fresh Calc to run it, so not every family has one. */
  byMenus?: SolutionStep[];
  edit?: Edit;
  rename?: { from: string; to: string };
}

interface Definition {
  name: string;
  difficulty: Draft['difficulty'];
  /** Each one asks for the file to be saved. */
  wordings: readonly string[];
  /** A goal in what `book` leaves free, or nothing where the workbook does not suit the family. */
  plan(book: Book, random: Random): Goal | undefined;
}

interface Scene {
  book: Book;
  goals: Goal[];
}

/** Selects a cell or a range through the Name Box, because the accessibility tree does not list the grid. */
export function select(range: string): SolutionStep[] {
  return [key('ctrl+shift+F5'), type(range), key('Return')];
}

export function calcFamily(definition: Definition): Family {
  return {
    name: definition.name,
    pack: 'calc',
    draft(context) {
      const folder = new TaskFolder(context);
      const { name, ...scene } = chooseScene(definition, folder, context);
      folder.addFile({ name, bytes: scene.book.bytes });
      const path = folder.pathOf(name);
      const goal = scene.goals
        .map(({ values }) => phrase(context, definition.name, definition.wordings, { ...values, file: name }))
        .reduce((first, second) => chain(context, first, second));
      const byMenus = scene.goals.flatMap((one) => one.byMenus ?? []);
      return {
        ...withAside(context, goal, scene),
        difficulty: scene.goals.length > 1 ? 'hard' : definition.difficulty,
        setup: [...folder.setup, { do: 'launch', argv: ['localc', path], window: name }],
        verifier: verifierOf(scene, path, folder.fromHome(name)),
        solution: scene.goals.flatMap(({ steps }) => [...steps, key('ctrl+s')]),
        ...(byMenus.length > 0 && { otherSolution: [...byMenus, button('Save')] }),
        sources: folder.sources,
      };
    },
  };
}

function chooseScene(
  definition: Definition,
  folder: TaskFolder,
  context: DraftContext,
): Scene & { name: string } {
  const { random } = context;
  const chained = wantsChain(context);
  const plan = (book: Book | undefined): Scene | undefined => {
    const first = book && definition.plan(book, random);
    if (!book || !first) return undefined;
    if (!chained) return { book, goals: [first] };
    const second = definition.plan(leftFree({ book, goals: [first] }), random);
    return second && { book, goals: [first, second] };
  };
  const taken = folder.takeDocument((document) => plan(bookOf(document)));
  if (taken) return { ...taken.used, name: `${posix.parse(taken.name).name}.xlsx` };
  for (;;) {
    const scene = plan(openBook(writeWorkbook(builtInSheets(random))));
    if (scene) return { ...scene, name: folder.freshFileName('.xlsx') };
  }
}

/** Every draft may look at every document, and reading a workbook is slow. */
const books = new WeakMap<SourceDocument, Book | undefined>();

function bookOf(document: SourceDocument): Book | undefined {
  if (!books.has(document)) books.set(document, readBook(document));
  return books.get(document);
}

function readBook(document: SourceDocument): Book | undefined {
  if (document.kind === 'text') return undefined;
  try {
    if (document.kind === 'workbook') return openBook(document.bytes);
    const sheet = csvSheet(document.name, document.rows);
    return sheet && openBook(writeWorkbook([sheet]));
  } catch (error) {
    // The layout comes from parts of the file that were not needed to read its values.
    if (error instanceof UnreadableError) return undefined;
    throw error;
  }
}

/** The workbook without the cells and tabs that its goals concern. New sheet names count as taken. */
function leftFree({ book, goals }: Scene): Book {
  const used = new Set(goals.flatMap(({ edit }) => edit?.cells ?? []));
  const renames = goals.flatMap(({ rename }) => rename ?? []);
  return {
    ...book,
    sheetNames: [...book.sheetNames, ...renames.map(({ to }) => to)],
    tabs: book.tabs.filter((tab) => !renames.some(({ from }) => from === tab)),
    cells: book.cells.filter((cell) => !used.has(cell)),
  };
}

function withAside(context: DraftContext, goal: Phrase, scene: Scene): Phrase {
  const { cells, tabs } = leftFree(scene);
  const sheets = tabs.filter(quotable).map((other) => ({ kind: 'sheet', other }));
  const constants = cells.filter(isConstant).map((cell) => ({ kind: 'cell', other: addressOf(cell) }));
  const choices = sheets.length > 0 && scene.goals.some(({ rename }) => rename) ? sheets : constants;
  return choices.length > 0 ? distract(context, goal, ASIDES, context.random.pick(choices)) : goal;
}

function verifierOf({ book, goals }: Scene, path: string, fromHome: string): Verifier {
  const { sheet } = book;
  const edits = goals.flatMap(({ edit }) => edit ?? []);
  const renames = goals.flatMap(({ rename }) => rename ?? []);
  const verifier = new VerifierBuilder();
  for (const { label, expected } of edits)
    verifier.check(label, path, { kind: 'cells', sheet, cells: expected });
  if (renames.length > 0) {
    verifier.check(renames.map(({ from, to }) => `Sheet ${from} is now called ${to}`).join('; '), path, {
      kind: 'sheet-names',
      names: book.sheetNames.map((name) => renames.find(({ from }) => from === name)?.to ?? name),
    });
  }
  verifier.guard('Nothing else in the workbook changes', path, {
    kind: 'workbook',
    mayChange: edits.map(({ range, aspect }) => ({ sheet, range, aspect })),
    renamedSheets: renames,
  });
  return verifier.build({ mayChange: [fromHome] });
}
