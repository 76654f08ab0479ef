import { parse } from 'csv-parse/sync';
import { z } from 'zod';
import { readCsv } from '../../readers/csv.ts';
import type { Format } from '../format.ts';
import type { Row } from './row-changes.ts';
import { compareRows } from './rows.ts';
import { TextFile } from './text-file.ts';

const recordsSchema = z.array(
  z.object({ record: z.array(z.string()), info: z.object({ lines: z.number() }) }),
);

/** Each record keeps its own text, so that an attack changes neither the quoting nor the delimiter. */
function rowsOf(bytes: Buffer): Row[] {
  const { delimiter } = readCsv(bytes);
  const { text, lines } = new TextFile(bytes);
  const options = {
    delimiter,
    record_delimiter: '\n',
    relax_column_count: true,
    relax_quotes: true,
    info: true,
  };
  const records = recordsSchema.parse(parse(text, options));
  return records.map(({ record, info }, index) => ({
    text: lines.slice(records[index - 1]?.info.lines ?? 0, info.lines).join('\n'),
    key: JSON.stringify(record.slice(0, record.findLastIndex((field) => field !== '') + 1)),
  }));
}

export const csvFormat: Format = {
  name: 'CSV',
  compare(changed) {
    const { path, before, after } = changed;
    if (!/\.[ct]sv$/i.test(path)) return undefined;
    const rows = { before: before ? rowsOf(before) : [], after: rowsOf(after) };
    return compareRows({ noun: 'row', header: 1, file: new TextFile(after), ...rows }, changed);
  },
};
