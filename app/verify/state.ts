import {
  evidenceKey,
  MAX_EVIDENCE_FILE_BYTES,
  MAX_FOLDER_ENTRIES,
  type Evidence,
  type EvidenceItem,
  type EvidenceSource,
  type FolderEntry,
} from '../model/evidence.ts';
import { readCsv, type Table } from './readers/csv.ts';
import { readIni, type Settings } from './readers/ini.ts';
import { readJson } from './readers/json.ts';
import { decodeText } from './readers/text.ts';
import { megabytes, UnreadableError } from './readers/unreadable.ts';
import { readWorkbook, type Workbook } from './readers/workbook.ts';

interface Contents {
  folder: FolderEntry[];
  text: string;
  csv: Table;
  json: unknown;
  ini: Settings;
  workbook: Workbook;
}

const READERS = { text: decodeText, csv: readCsv, json: readJson, ini: readIni, workbook: readWorkbook };

/** The evidence of one moment. Each item is parsed once, however many nodes read it. */
export class State {
  readonly #evidence: Evidence;
  readonly #moment: string;
  readonly #parsed = new Map<string, unknown>();

  constructor(evidence: Evidence, moment: 'start' | 'end') {
    this.#evidence = evidence;
    this.#moment = moment;
  }

  /** Throws `UnreadableError` for what the desktop held, and a plain error for what the engine failed to collect. */
  read<As extends keyof Contents>(source: EvidenceSource, as: As): Contents[As] {
    const key = `${as} ${evidenceKey(source)}`;
    if (!this.#parsed.has(key)) {
      try {
        this.#parsed.set(key, this.#parse(source, as));
      } catch (error) {
        if (!(error instanceof UnreadableError)) throw error;
        this.#parsed.set(key, error);
      }
    }
    const parsed = this.#parsed.get(key);
    if (parsed instanceof UnreadableError) throw parsed;
    return parsed as Contents[As];
  }

  #parse(source: EvidenceSource, as: keyof Contents): unknown {
    const key = evidenceKey(source);
    const item = this.#evidence[key];
    if (!item) throw new Error(`The evidence "${key}" was not collected at the ${this.#moment}.`);
    if (item.kind === 'absent') {
      // Applications write their settings file only once something differs from its default.
      if (as === 'ini' && item.why === 'missing') return new Map();
      throw new UnreadableError(explainAbsence(item, source));
    }
    if (as === 'folder' && item.kind === 'folder') return item.entries;
    if (as !== 'folder' && item.kind === 'file') return READERS[as](Buffer.from(item.base64, 'base64'));
    throw new Error(`The evidence "${key}" at the ${this.#moment} is a ${item.kind}.`);
  }
}

function explainAbsence(
  { why }: Extract<EvidenceItem, { kind: 'absent' }>,
  { kind }: EvidenceSource,
): string {
  if (why === 'missing') return 'It does not exist.';
  if (why === 'wrong-type') return `It is not a ${kind}.`;
  if (why === 'unreadable') return 'Its permissions hide its contents.';
  return kind === 'folder'
    ? `It has more than ${MAX_FOLDER_ENTRIES.toLocaleString('en')} entries.`
    : `It is larger than ${megabytes(MAX_EVIDENCE_FILE_BYTES)}.`;
}
