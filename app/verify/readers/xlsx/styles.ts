import { builtInNumberFormat } from './number-format.ts';
import { attribute, child, children, type XmlElement } from './xml.ts';

export interface Emphasis {
  bold: boolean;
  italic: boolean;
  underline: boolean;
}

export interface Format extends Emphasis {
  numberFormat: string;
}

export const PLAIN: Format = { bold: false, italic: false, underline: false, numberFormat: 'General' };

/** The formats that cells, rows and columns refer to by index. */
export function readStyles(styleSheet: XmlElement): Format[] {
  const fonts = children(child(styleSheet, 'fonts'), 'font').map(emphasisOf);
  const codes = new Map(
    children(child(styleSheet, 'numFmts'), 'numFmt').map((element) => [
      Number(attribute(element, 'numFmtId')),
      attribute(element, 'formatCode'),
    ]),
  );
  return children(child(styleSheet, 'cellXfs'), 'xf').map((style) => {
    const id = Number(attribute(style, 'numFmtId') ?? 0);
    const font = fonts[Number(attribute(style, 'fontId') ?? 0)];
    return { ...PLAIN, ...font, numberFormat: codes.get(id) ?? builtInNumberFormat(id) };
  });
}

/** Reads a font, or the properties of a run of text. */
export function emphasisOf(font: XmlElement): Emphasis {
  const isOn = (name: string) => {
    const element = child(font, name);
    return element !== undefined && !['0', 'false', 'none'].includes(attribute(element, 'val') ?? '1');
  };
  return { bold: isOn('b'), italic: isOn('i'), underline: isOn('u') };
}
