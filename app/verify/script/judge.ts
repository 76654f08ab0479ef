import { z } from 'zod';
import type { EvidenceSource } from '../../model/evidence.ts';
import type { FileFormat, NodeOf } from '../graph.ts';
import { UnreadableError } from '../readers/unreadable.ts';
import { isEmpty, rowsOf, type Sheet } from '../readers/workbook.ts';
import { type State, unreadable } from '../state.ts';
import { clip, fail, show, type Verdict } from '../verdict.ts';
import { runSandboxed } from './sandbox.ts';

/** A script that passes a limit on less input than this is broken. On more, the result is to blame, and fails. */
const LARGE_INPUT_CHARACTERS = 1_000_000;

interface Input {
  id: string;
  source: EvidenceSource;
  as: FileFormat | 'folder' | 'tree';
}

const answerSchema = z.strictObject({
  passed: z.boolean(),
  reason: z.string().optional(),
  expected: z.unknown().optional(),
  found: z.unknown().optional(),
});

export function scriptFaults(source: string): string[] {
  const reply = runSandboxed({ source });
  return 'json' in reply ? [] : [`does not compile: ${'error' in reply ? reply.error : reply.limit}`];
}

/** Throws for a script that crashes or gives no verdict. */
export function judgeScript(
  { id, source }: NodeOf<'script'>,
  inputs: Input[],
  start: State,
  end: State,
): Verdict {
  const after = new Map<string, unknown>();
  for (const input of inputs) {
    const value = plainValue(input, end);
    if (value instanceof UnreadableError) return unreadable(input.source, value);
    after.set(input.id, value);
  }
  const before = inputs.map((input) => {
    const value = input.source.kind === 'command' ? null : plainValue(input, start);
    return [input.id, value instanceof UnreadableError ? null : value] as const;
  });
  const result = JSON.stringify(Object.fromEntries(after));
  const reply = runSandboxed({ source, input: `[${result},${JSON.stringify(Object.fromEntries(before))}]` });
  if ('error' in reply) throw new Error(`The script "${id}" crashed: ${reply.error}`);
  if ('json' in reply) return verdictOf(id, JSON.parse(reply.json));
  if (result.length < LARGE_INPUT_CHARACTERS)
    throw new Error(`The script "${id}" passed its limit of ${reply.limit}.`);
  return { ...fail('The result is too large to check.', `within ${reply.limit}`, 'more'), unknown: true };
}

function verdictOf(id: string, returned: unknown): Verdict {
  const { data } = answerSchema.safeParse(typeof returned === 'boolean' ? { passed: returned } : returned);
  if (!data) {
    throw new Error(
      `The script "${id}" must return true, false or {passed, reason, expected, found}, not ${clip(show(returned), 100)}.`,
    );
  }
  const { passed, reason = `The script returned ${passed}.`, expected, found } = data;
  const text = (value: unknown) =>
    typeof value === 'string' ? value : value === undefined ? '' : show(value);
  return { passed, reason, expected: text(expected), found: text(found) };
}

function plainValue({ source, as }: Input, state: State): unknown {
  try {
    if (as === 'csv') return state.read(source, as).rows;
    if (as === 'text') return state.read(source, as).replaceAll(/\r\n?/g, '\n');
    if (as === 'workbook') return { sheets: state.read(source, as).sheets.map(plainSheet) };
    if (as !== 'ini') return state.read(source, as);
    return Object.fromEntries(
      [...state.read(source, as)].map(([name, keys]) => [name, Object.fromEntries(keys)]),
    );
  } catch (error) {
    if (error instanceof UnreadableError) return error;
    throw error;
  }
}

function plainSheet(sheet: Sheet) {
  const cells = [...sheet.cells]
    .filter(([, cell]) => !isEmpty(cell))
    .map(([address, { value, formula, format }]) => [address, { value, formula, ...format }] as const);
  return { name: sheet.name, rows: rowsOf(sheet), cells: Object.fromEntries(cells) };
}
