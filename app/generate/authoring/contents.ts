import type { FolderEntry } from '../../model/evidence.ts';
import { describeContent, describeFormat } from '../../verify/checks/workbook.ts';
import { decodeText } from '../../verify/readers/text.ts';
import { UnreadableError } from '../../verify/readers/unreadable.ts';
import { isEmpty, readWorkbook, type Sheet } from '../../verify/readers/workbook.ts';

const MAX_CHARACTERS = 20_000;
const PLAIN = describeFormat({ numberFormat: 'General' });

/** Keeps a text from flooding its reader's context. */
export function clipped(text: string, most = MAX_CHARACTERS): string {
  return text.length > most ? `${text.slice(0, most)}\n… and ${text.length - most} more characters` : text;
}

/** A workbook is shown cell by cell, and any other file as text. */
export function fileText(path: string, bytes: Buffer, most = MAX_CHARACTERS): string {
  try {
    const text = /\.xlsx$/i.test(path)
      ? readWorkbook(bytes).sheets.map(sheetText).join('\n')
      : decodeText(bytes);
    return clipped(text, most) || '(an empty file)';
  } catch (error) {
    if (error instanceof UnreadableError) return `(${bytes.length} bytes. ${error.message})`;
    throw error;
  }
}

function sheetText({ name, cells }: Sheet): string {
  const used = [...cells].filter(([, cell]) => !isEmpty(cell));
  const rows = Map.groupBy(used, ([, cell]) => cell.row).values();
  const lines = rows.map((row) =>
    row
      .map(([address, cell]) => {
        const look = describeFormat(cell.format);
        return `${address}: ${describeContent(cell)}${look === PLAIN ? '' : ` (${look})`}`;
      })
      .join(' | '),
  );
  return [`Sheet ${JSON.stringify(name)}`, ...lines].join('\n');
}

export function folderText(entries: FolderEntry[]): string {
  const lines = entries.map(({ path, type, size, mode, target }) =>
    [
      `${JSON.stringify(path)} ${type}`,
      ...(type === 'file' ? [`${size} bytes`] : []),
      ...(mode === undefined ? [] : [`mode ${mode.toString(8)}`]),
      ...(target === undefined ? [] : [`to ${JSON.stringify(target)}`]),
    ].join(', '),
  );
  return clipped(lines.join('\n')) || '(an empty folder)';
}
