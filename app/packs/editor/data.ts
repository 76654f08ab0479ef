import { z } from 'zod';
import { readCsv } from '../../verify/readers/csv.ts';
import { configuration, table } from '../vocabulary.ts';
import { phrase, quotable } from '../wording.ts';
import { editorFamily } from './family.ts';
import { findAndTypeOver, findSoleValue, otherValue, replaceAllAndSave } from './search.ts';

const jsonSchema = z.json();
type Json = z.infer<typeof jsonSchema>;

function parseJson(text: string): Json | undefined {
  try {
    return jsonSchema.parse(JSON.parse(text));
  } catch {
    return undefined;
  }
}

/** Every string and number that has a name, in the order of the document. */
function fieldsOf(json: Json | undefined): { field: string; value: string }[] {
  if (typeof json !== 'object' || json === null) return [];
  if (Array.isArray(json)) return json.flatMap(fieldsOf);
  return Object.entries(json).flatMap(([field, value]) =>
    typeof value === 'string' || typeof value === 'number'
      ? [{ field, value: String(value) }]
      : fieldsOf(value),
  );
}

const JSON_WORDINGS = [
  'Change {field} from {from} to {to} and save the file.',
  'In {file}, replace the {field} value {from} with {to}, then save.',
  'Set {field} to {to} instead of {from} and save it.',
  'Could you update {field}, now {from}, to {to} and save the document?',
  'In the saved JSON, {field} should be {to} rather than {from}.',
  'Use {to} in place of {from} for the key {field}, and save your change.',
  'The value {from} of {field} is wrong. Correct it to {to} and save.',
];

export const changeJsonValue = editorFamily({
  name: 'change-json-value',
  builtIn: ({ random }) => ({
    extension: '.json',
    text: `${JSON.stringify(configuration(random), null, random.pick([2, 4]))}\n`,
  }),
  find({ text }, { random }) {
    const fields = fieldsOf(parseJson(text)).filter(({ field }) => quotable(field));
    const found = findSoleValue(random, text, fields);
    if (!found) return undefined;
    const to = otherValue(random, found.value);
    const result = parseJson(text.replace(found.value, to));
    // A number may be spelt in the text otherwise than it is read, as 1e3 is.
    const changed = fieldsOf(result).some(({ field, value }) => field === found.field && value === to);
    if (result === undefined || !changed) return undefined;
    const others = fields.filter(({ field }) => field !== found.field);
    const keep = others.length > 0 ? random.pick(others).field : undefined;
    return { field: found.field, from: found.value, to, result, keep };
  },
  goal({ file, subject: { field, from, to, result, keep }, verifier }, context) {
    verifier.check(`${field} is ${to}, and the rest of ${file.name} is the same`, file.path, {
      kind: 'json-equals',
      pointer: '',
      value: result,
    });
    return {
      phrase: phrase(context, 'change-json-value', JSON_WORDINGS, { file: file.name, field, from, to }),
      difficulty: 'medium',
      solution: replaceAllAndSave(from, to),
      otherSolution: findAndTypeOver(from, to),
      mayChange: [file.name],
      keep,
    };
  },
});

const CSV_WORDINGS = [
  'Change the {column} entry {from} to {to} and save the file.',
  'In {file}, replace {from} with {to} in the {column} column, then save.',
  'Put {to} instead of {from} under {column} and save it.',
  'Could you update the row whose {column} is {from} to say {to} there, and save the table?',
  'In the saved table, the {column} that is now {from} should be {to}.',
  'Use {to} in place of {from} in the column {column}, and save your change.',
  'The value {from} under {column} is wrong. Correct it to {to} and save.',
];

/** A title above the header fills at most half as many fields as the table does. */
function withoutTitle(rows: string[][]): string[][] {
  const filled = rows.map((row) => row.filter((field) => field.trim() !== '').length);
  const widest = filled.reduce((most, count) => Math.max(most, count), 0);
  return rows.slice(filled.findIndex((count) => 2 * count > widest));
}

export const changeCsvValue = editorFamily({
  name: 'change-csv-value',
  builtIn({ random }) {
    const delimiter = random.pick([',', ',', ';']);
    const lines = table(random).map((row) => `${row.join(delimiter)}\n`);
    return { extension: '.csv', text: lines.join('') };
  },
  find({ name, text }, { random }) {
    if (!/\.[ct]sv$/i.test(name)) return undefined;
    const { rows } = readCsv(Buffer.from(text));
    const [header = [], ...body] = withoutTitle(rows);
    const cells = body.flatMap((row) =>
      row.map((value, index) => ({ value: value.trim(), column: header[index]?.trim() ?? '' })),
    );
    const named = cells.filter(({ column }) => quotable(column));
    const found = findSoleValue(random, text, named);
    if (!found) return undefined;
    const others = header
      .map((column) => column.trim())
      .filter((column) => quotable(column) && column !== found.column);
    const keep = others.length > 0 ? random.pick(others) : undefined;
    return { column: found.column, from: found.value, rows, keep };
  },
  goal({ file, subject: { column, from, rows, keep }, verifier }, context) {
    const to = otherValue(context.random, from);
    verifier.check(`${from} has become ${to}, and the rest of ${file.name} is the same`, file.path, {
      kind: 'table-equals',
      rows: rows.map((row) => row.map((value) => value.replace(from, to))),
      rowOrder: 'exact',
    });
    return {
      phrase: phrase(context, 'change-csv-value', CSV_WORDINGS, { file: file.name, column, from, to }),
      difficulty: 'medium',
      solution: replaceAllAndSave(from, to),
      otherSolution: findAndTypeOver(from, to),
      mayChange: [file.name],
      keep,
    };
  },
});
