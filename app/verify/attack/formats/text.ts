import type { Format } from '../format.ts';
import { compareRows } from './rows.ts';
import { TextFile } from './text-file.ts';

export const textFormat: Format = {
  name: 'text',
  compare(changed) {
    const rowsOf = ({ lines }: TextFile) => lines.map((text) => ({ text, key: text }));
    const file = new TextFile(changed.after);
    const before = changed.before ? rowsOf(new TextFile(changed.before)) : [];
    return compareRows({ noun: 'line', header: 0, file, before, after: rowsOf(file) }, changed);
  },
};
