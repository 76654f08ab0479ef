import type { SourceDocument } from '../model/document.ts';
import type { DesktopState } from '../packs/family.ts';

export const cleanDesktop: DesktopState = {
  home: ['Documents'],
  editorSettings: { 'word-wrap': 'false', 'auto-indent': 'false', 'show-line-numbers': 'false' },
};

export function textDocument(name: string, text: string, bytes = Buffer.from(text)): SourceDocument {
  return { kind: 'text', name, text, bytes };
}

const BOM = '\uFEFF';
const WINDOWS = 'Harbour notes\r\nThe ferry leaves at nine, and the ferry returns at five.\r\n';
const WIDE = 'Übersicht 会议记录\nLieferung nach Zürich, Lieferung nach Malmö\n';
const LEGACY = 'Café menu\nCrème brûlée costs more than sorbet\n';

/** Documents as people really save and name them. */
export const awkwardDocuments: SourceDocument[] = [
  textDocument('windows notes.txt', WINDOWS, Buffer.from(BOM + WINDOWS)),
  textDocument('übersicht 会议.txt', WIDE, Buffer.from(BOM + WIDE, 'utf16le')),
  textDocument('legacy.txt', LEGACY, Buffer.from(LEGACY, 'latin1')),
  textDocument('-no newline.md', '# Packing\n\n- kettle\n  - spare kettle lid'),
  textDocument('.hidden', 'Secret recipe\rold line ends\rsecond recipe\r'),
  textDocument(
    'the "final" plan & <more>.txt',
    'Plan: plan the planning.\n\tTabbed line with $HOME and 100%\n',
  ),
  textDocument('2024/notes.txt', 'Orchard yield rose.\n\n\n'),
  textDocument('2025/Notes.txt', 'Orchard yield fell.\nmixed\r\nendings\n'),
  textDocument(`${'long '.repeat(30)}name.txt`, 'A short text under a long name\n'),
  textDocument('empty.txt', ''),
  textDocument(
    'app.json',
    '{\r\n  "server": {"host": "depot", "port": 8443},\r\n  "ratio": 1e3, "tags": ["a"]\r\n}',
  ),
  {
    kind: 'csv',
    name: 'prices.csv',
    bytes: Buffer.from(
      `${BOM}Artikel;Preis;Notiz\r\nKerzen;12,50;"rot; klein"\r\nLeitern;89,00;"zwei\nZeilen"\r\n`,
    ),
    rows: [
      ['Artikel', 'Preis', 'Notiz'],
      ['Kerzen', '12,50', 'rot; klein'],
      ['Leitern', '89,00', 'zwei\nZeilen'],
    ],
  },
];
