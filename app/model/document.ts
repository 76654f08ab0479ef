import type { CellValue } from './verifier.ts';

/** One of the user's files, read once. Tasks are made from these bytes, and the file is never opened again. */
export type SourceDocument = {
  /** The path relative to the folder that was read, with `/` between its parts. */
  name: string;
  bytes: Uint8Array;
} & (
  | { kind: 'text'; text: string }
  | { kind: 'csv'; rows: string[][] }
  /** `rows[0][0]` is A1. A date is its serial number, and a formula its last saved result. */
  | { kind: 'workbook'; sheets: { name: string; rows: CellValue[][] }[] }
);

export interface SkippedDocument {
  name: string;
  reason: string;
}
