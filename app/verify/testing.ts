import { readFileSync } from 'node:fs';
import { strToU8, zipSync } from 'fflate';
import { evidenceKey, type Evidence, type EvidenceItem, type FolderEntry } from '../model/evidence.ts';
import type { CheckResult, Outcome } from '../model/outcome.ts';
import type { Check, Guard, Verifier } from '../model/verifier.ts';
import { HOME_SOURCE, VerifierBuilder } from './build.ts';
import { grade } from './grade.ts';

export const SEEDED = { seed: 7, numRuns: 100 };
export const RESULT = '/home/user/Documents/result';

type Contents = string | Uint8Array | EvidenceItem;

export function fixture(name: string): Buffer {
  return readFileSync(new URL(`../../fixtures/workbooks/${name}.xlsx`, import.meta.url));
}

/** A desktop whose file `RESULT` has these contents, and whose home folder has this listing. */
export function evidenceOf(contents: Contents, entries: FolderEntry[] = []): Evidence {
  const isItem = typeof contents === 'object' && 'kind' in contents;
  return {
    [`file:${RESULT}`]: isItem
      ? contents
      : { kind: 'file', base64: Buffer.from(contents).toString('base64') },
    [evidenceKey(HOME_SOURCE)]: { kind: 'folder', entries },
  };
}

export function verifierOf(check: Check): Verifier {
  return new VerifierBuilder().check('The result', RESULT, check).build({ mayChange: [] });
}

export function firstResult(outcome: Outcome): CheckResult {
  if (outcome.status === 'invalid') throw new Error(outcome.detail);
  return outcome.checks[0] as CheckResult;
}

export function runCheck(check: Check, contents: Contents): CheckResult {
  return firstResult(grade(verifierOf(check), { start: evidenceOf(''), end: evidenceOf(contents) }));
}

export function runGuard(guard: Guard, start: Contents, end: Contents): CheckResult {
  const verifier = new VerifierBuilder().guard('The rest', RESULT, guard).build({ mayChange: [] });
  return firstResult(grade(verifier, { start: evidenceOf(start), end: evidenceOf(end) }));
}

/** Indexes of the styles that `xlsx` writes. */
export const STYLE = { bold: 1, boldOff: 2, italic: 3, underline: 4, percent: 5, escapedDate: 6, boolean: 7 };

const STYLES = `<styleSheet>
<numFmts><numFmt numFmtId="164" formatCode="YYYY\\-MM\\-DD"/>
<numFmt numFmtId="165" formatCode='"TRUE";"TRUE";"FALSE"'/></numFmts>
<fonts><font/><font><b/></font><font><b val="false"/><u val="none"/></font><font><i/></font><font><u/></font></fonts>
<cellXfs><xf/><xf fontId="1"/><xf fontId="2"/><xf fontId="3"/><xf fontId="4"/>
<xf numFmtId="9"/><xf numFmtId="164"/><xf numFmtId="165"/></cellXfs></styleSheet>`;

/** A small workbook from the XML of each sheet's cells, or of the whole sheet. `parts` replaces or adds parts. */
export function xlsx(sheets: Record<string, string>, parts: Record<string, string> = {}): Uint8Array {
  const link = (id: string, type: string, target: string) =>
    `<Relationship Id="${id}" Type="relationships/${type}" Target="${target}"/>`;
  const names = Object.keys(sheets);
  const files: Record<string, string> = {
    '_rels/.rels': `<Relationships>${link('main', 'officeDocument', 'xl/workbook.xml')}</Relationships>`,
    'xl/workbook.xml': `<workbook><sheets>${names.map((name, id) => `<sheet name="${name}" r:id="${id}"/>`).join('')}</sheets></workbook>`,
    'xl/_rels/workbook.xml.rels': `<Relationships>${[
      link('styles', 'styles', '/xl/styles.xml'),
      link('strings', 'sharedStrings', 'strings.xml'),
      ...names.map((_name, id) => link(String(id), 'worksheet', `sheet${id}.xml`)),
    ].join('')}</Relationships>`,
    'xl/styles.xml': STYLES,
    'xl/strings.xml': '<sst/>',
  };
  for (const [id, xml] of Object.values(sheets).entries()) {
    const body = xml.includes('<sheetData>') ? xml : `<sheetData><row>${xml}</row></sheetData>`;
    files[`xl/sheet${id}.xml`] = `<worksheet>${body}</worksheet>`;
  }
  return zipSync(
    Object.fromEntries(Object.entries({ ...files, ...parts }).map(([name, xml]) => [name, strToU8(xml)])),
  );
}

export function cell(address: string, value: string | number, { formula = '', style = 0 } = {}): string {
  const start = `<c r="${address}" s="${style}"`;
  if (typeof value === 'string') return `${start} t="inlineStr"><is><t>${value}</t></is></c>`;
  return `${start}>${formula && `<f>${formula}</f>`}<v>${value}</v></c>`;
}
