import { readFileSync } from 'node:fs';
import * as fc from 'fast-check';
import { unzipSync, zipSync } from 'fflate';
import { expect, test } from 'vitest';
import { writeDocument } from '../../packs/office/document.ts';
import { writePresentation } from '../../packs/office/presentation.ts';
import { spoiltArchive, spoiltBytes } from '../../testing/spoilt.ts';
import { paint, pngOf } from '../pixels.ts';
import { readCsv } from './csv.ts';
import { readDeck } from './deck.ts';
import { readImage } from './image.ts';
import { readIni } from './ini.ts';
import { readJson } from './json.ts';
import { readOutline } from './office.ts';
import { decodeText } from './text.ts';
import { UnreadableError } from './unreadable.ts';
import { readWorkbook, rowsOf } from './workbook.ts';
import { addressOf, GRID, parseAddress, parseRange } from './xlsx/address.ts';

const workbook = readFileSync('fixtures/workbooks/openpyxl.resaved.xlsx');
const document = writeDocument([{ text: 'Pears', style: 'Heading 1' }, { text: 'They keep well.' }]);
const deck = writePresentation([{ title: 'Pears', points: ['Ripe', 'Hard'] }]);
const readRows = (bytes) => readWorkbook(bytes).sheets.map(rowsOf);

// Any other error would be the verifier's, and so would make the agent's broken file an invalid episode.
test.each([
  ['text', decodeText, spoiltBytes(Buffer.from('\uFEFFpoires à point\r\n', 'utf16le'))],
  ['CSV', readCsv, spoiltBytes(Buffer.from('name;"a ""b"""\r\npear;"1\n2"\r\n'))],
  ['JSON', readJson, spoiltBytes(Buffer.from('{"a": [1, {"b": "c\\n"}], "d": null}'))],
  ['INI', readIni, spoiltBytes(Buffer.from('; note\n[a]\nb=c\n[d] # e\nf = "g"\n'))],
  ['PNG', readImage, spoiltBytes(pngOf(paint({ width: 4, height: 3 }, (x, y) => [x, y, 9, 255])))],
  ['xlsx', readRows, fc.oneof(spoiltBytes(workbook), spoiltArchive(workbook), spoiltArchive(workbook))],
  ['docx', readOutline, fc.oneof(spoiltBytes(document), spoiltArchive(document))],
  ['pptx as an outline', readOutline, spoiltArchive(deck)],
  ['pptx', readDeck, spoiltArchive(deck)],
])('a spoilt %s file is read, or is called unreadable', (_, read, files) => {
  const property = fc.property(files, (bytes) => {
    let failure;
    try {
      read(Buffer.from(bytes));
    } catch (error) {
      if (!(error instanceof UnreadableError)) failure = error;
    }
    expect(failure).toBeUndefined();
  });
  fc.assert(property, { seed: 7, numRuns: 300 });
});

test.each([
  ['docx', readOutline, document],
  ['pptx', readDeck, deck],
])('a %s that expands without bound is refused', (_, read, sound) => {
  const parts = Object.entries(unzipSync(sound));
  const main = parts.findIndex(([name]) => /(document|presentation)\.xml$/.test(name));
  const bomb = zipSync(Object.fromEntries(parts.with(main, [parts[main][0], new Uint8Array(80 * 2 ** 20)])), {
    level: 1,
  });
  expect(() => read(bomb)).toThrow(/unpacks to more than/);
});

test('INI settings come back as they were written', () => {
  const name = fc.stringMatching(/^[a-z][\w/.-]{0,8}$/);
  const value = fc.stringMatching(/^([!-~]([ -~]{0,8}[!-~])?)?$/);
  const property = fc.property(
    fc.dictionary(name, fc.dictionary(name, value, { minKeys: 1 })),
    fc.constantFrom('\n', '\r\n'),
    (sections, end) => {
      const lines = Object.entries(sections).flatMap(([section, keys]) => [
        `[${section}]`,
        ...Object.entries(keys).map((pair) => pair.join(' = ')),
      ]);
      const read = [...readIni(Buffer.from(lines.join(end)))].map(([section, keys]) => [
        section,
        Object.fromEntries(keys),
      ]);
      expect(Object.fromEntries(read)).toEqual(sections);
    },
  );
  fc.assert(property, { seed: 7 });
});

test('every cell has an address that names it alone', () => {
  const position = fc.record({
    row: fc.integer({ min: 1, max: GRID.rows }),
    column: fc.integer({ min: 1, max: GRID.columns }),
  });
  const property = fc.property(position, position, (first, last) => {
    expect(parseAddress(addressOf(first))).toEqual(first);
    const isOrdered = first.row <= last.row && first.column <= last.column;
    expect(parseRange(`${addressOf(first)}:${addressOf(last)}`)).toEqual(
      isOrdered ? { first, last } : undefined,
    );
  });
  fc.assert(property, { seed: 7 });
});
