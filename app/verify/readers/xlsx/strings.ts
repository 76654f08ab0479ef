import { emphasisOf, type Emphasis } from './styles.ts';
import { child, children, textOf, type XmlElement } from './xml.ts';

/** A stretch of a cell's text. One with no emphasis of its own takes the cell's. */
export interface Run {
  text: string;
  emphasis?: Emphasis;
}

/** Reads a shared or inline string. Phonetic guides are not part of the text. */
export function readRuns(item: XmlElement | undefined): Run[] {
  const runs = [item, ...children(item, 'r')].map((element): Run => {
    const text = unescapeText(textOf(child(element, 't')));
    const font = child(element, 'rPr');
    return font ? { text, emphasis: emphasisOf(font) } : { text };
  });
  return runs.filter(({ text }) => text !== '');
}

/** Workbooks write characters that XML cannot hold as `_x000D_`. */
export function unescapeText(text: string): string {
  return text
    .replaceAll(/_x([\da-fA-F]{4})_/g, (_all, code: string) => String.fromCharCode(Number.parseInt(code, 16)))
    .replaceAll(/\r\n?/g, '\n');
}
