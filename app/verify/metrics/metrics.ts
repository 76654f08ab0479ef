import { parse } from 'csv-parse/sync';
import { z } from 'zod';
import { sayMissing } from '../../model/errors.ts';
import { readJson } from '../readers/json.ts';
import { UnreadableError } from '../readers/unreadable.ts';
import { comparisonSchema, compiled } from './comparison.ts';
import { compilePattern, equal, searchAny, splitLines } from './python.ts';
import { characterRatio, sequenceRatio } from './similarity.ts';

/** OSWorld hands a metric a file's path, a command's output itself, or a task's rules. They cannot stand for each other. */
export type Side = 'file' | 'output' | 'rules';
type Options = Readonly<Record<string, unknown>>;

export interface Metric {
  result: Side[];
  expected: Side[];
  /** The keys that it reads from its rules. */
  rules?: string[];
  /** Throws for an expected value that is malformed. The scorer throws `UnreadableError` for such a result. */
  prepare(expected: unknown, options: Options): (result: string) => number | boolean;
}

function byRules<Shape extends z.ZodRawShape>(
  result: Side,
  shape: Shape,
  score: (result: string, rules: z.output<z.ZodObject<Shape>>) => number | boolean,
): Metric {
  const schema = z.object(shape);
  return {
    result: [result],
    expected: ['rules'],
    rules: Object.keys(shape),
    prepare(expected) {
      const { data, error } = schema.safeParse(expected, { error: sayMissing });
      if (!error) return (text) => score(text, data);
      throw new Error(
        error.issues.map(({ path, message }) => `${['rules', ...path].join('.')}: ${message}`).join('; '),
      );
    },
  };
}

function byReference(
  sides: Side,
  score: (result: string, expected: string, options: Options) => number | boolean,
): Metric {
  return {
    result: [sides],
    expected: sides === 'file' ? ['file'] : ['output', 'rules'],
    prepare(expected, options) {
      if (typeof expected !== 'string') throw new Error('the expected value must be text');
      return (result) => score(result, expected, options);
    },
  };
}

/** Python runs through a string letter by letter where a list was meant. */
const texts = z.union([z.array(z.string()), z.string().transform((text) => Array.from(text))]);
const patterns = z
  .array(z.string().transform(compiled((pattern: string) => compilePattern(pattern))))
  .default([]);
const records = z.array(z.record(z.string(), z.json())).default([]);
const comparisons = z.array(comparisonSchema).default([]);

const folded = (text: string, options: Options) => (options['ignore_case'] ? text.toLowerCase() : text);
const jsonOf = (text: string) => readJson(Buffer.from(text));

function member(parent: unknown, key: string | number): unknown {
  if (Array.isArray(parent)) return typeof key === 'number' ? parent.at(key) : undefined;
  return typeof parent === 'object' && parent !== null
    ? new Map(Object.entries(parent)).get(String(key))
    : undefined;
}

function recordsOf(text: string): unknown[] {
  try {
    return parse(text, {
      columns: true,
      relax_column_count: true,
      relax_quotes: true,
      skip_empty_lines: true,
    });
  } catch {
    throw new UnreadableError('It is not valid CSV.');
  }
}

const holdsAll = (whole: unknown, part: Options) =>
  Object.entries(part).every(([key, value]) => equal(member(whole, key), value));

export const METRICS: ReadonlyMap<string, Metric> = new Map(
  Object.entries<Metric>({
    infeasible: { result: ['rules'], expected: [], prepare: () => () => true },

    exact_match: byRules('output', { expected: z.json() }, (result, { expected }) => result === expected),
    compare_answer: byRules(
      'output',
      { expected: z.json() },
      (result, { expected }) => result !== '' && result === expected,
    ),
    match_in_list: byRules(
      'output',
      { expected: z.union([z.string(), z.array(z.json())]) },
      (result, { expected }) => expected.includes(result),
    ),
    is_in_list: byRules('output', { expected: z.string() }, (result, { expected }) =>
      result.includes(expected),
    ),
    fuzzy_match: byRules('output', { expected: z.string() }, (result, { expected }) =>
      characterRatio(result, expected),
    ),
    check_include_exclude: byRules(
      'output',
      { include: texts.default([]), exclude: texts.default([]) },
      (result, { include, exclude }) =>
        include.every((part) => result.includes(part)) && !exclude.some((part) => result.includes(part)),
    ),
    literal_match: byReference(
      'output',
      (result, expected, options) => folded(result, options) === folded(expected, options),
    ),

    file_contains: byRules('file', { expected: texts }, (result, { expected }) =>
      expected.every((part) => result.includes(part)),
    ),
    check_list: byRules('file', { expect: patterns, unexpect: patterns }, (result, { expect, unexpect }) => {
      const lines = result.match(/[^\n]*\n|[^\n]+/g) ?? [];
      return (
        expect.every((pattern) => searchAny(pattern, lines)) &&
        !unexpect.some((pattern) => searchAny(pattern, lines))
      );
    }),
    check_csv: byRules('file', { expect: records, unexpect: records }, (result, { expect, unexpect }) => {
      const rows = recordsOf(result);
      const occurs = (wanted: Options) => rows.some((row) => holdsAll(row, wanted));
      return expect.every(occurs) && !unexpect.some(occurs);
    }),
    check_json: byRules(
      'file',
      { expect: comparisons, unexpect: comparisons },
      (result, { expect, unexpect }) => {
        const document = jsonOf(result);
        const at = (key: (string | number)[]) => key.reduce(member, document);
        return (
          expect.every(({ key, test }) => at(key) !== undefined && test(at(key))) &&
          !unexpect.some(({ key, test }) => test(at(key) ?? null))
        );
      },
    ),
    check_json_settings: byRules(
      'file',
      { expected: z.record(z.string(), z.json()) },
      (result, { expected }) => holdsAll(jsonOf(result), expected),
    ),

    diff_text_file: byReference('file', (result, expected) =>
      sequenceRatio(splitLines(result), splitLines(expected)),
    ),
    compare_text_file: byReference('file', (result, expected, options) => {
      const form = (text: string) =>
        folded(options['ignore_blanks'] ? text.trim().replaceAll(/\s+/g, ' ') : text, options);
      return form(result) === form(expected);
    }),
    compare_csv: byReference('file', (result, expected, options) => {
      const form = (text: string) =>
        splitLines(folded(text, options)).map((line) => ((options['strict'] ?? true) ? line : line.trim()));
      return equal(form(result), form(expected));
    }),
  }),
);
