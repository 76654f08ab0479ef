import { XMLParser } from 'fast-xml-parser';
import { UnreadableError } from '../unreadable.ts';

/** Children are arrays under their name without its prefix, attributes are under `@name`, and text is under `#text`. */
export type XmlElement = Record<string, unknown>;

const parser = new XMLParser({
  ignoreAttributes: false,
  attributeNamePrefix: '@',
  removeNSPrefix: true,
  alwaysCreateTextNode: true,
  parseTagValue: false,
  trimValues: false,
  jPath: false,
  // The parser's own decoding counts `&amp;` towards its limit on expansions, which a long sheet would reach.
  processEntities: false,
  isArray: (_name, _path, _isLeaf, isAttribute) => !isAttribute,
});

const ENTITIES: Record<string, string> = { amp: '&', lt: '<', gt: '>', quot: '"', apos: "'" };

/** Returns the document's root element, which must be called `root`. */
export function parseXml(xml: string, root: string): XmlElement {
  if (xml.includes('<!DOCTYPE'))
    throw new UnreadableError('It declares a document type, which no workbook does.');
  const escaped = xml.replaceAll(/<!\[CDATA\[(.*?)(?:\]\]>|$)/gs, (_all, data: string) =>
    data.replaceAll('&', '&amp;').replaceAll('<', '&lt;'),
  );
  const element = child(parser.parse(escaped, true) as XmlElement, root);
  if (!element) throw new UnreadableError(`It is not an xlsx workbook: its ${root} is missing.`);
  return element;
}

export function children(element: XmlElement | undefined, name: string): XmlElement[] {
  return (element?.[name] as XmlElement[] | undefined) ?? [];
}

export function child(element: XmlElement | undefined, name: string): XmlElement | undefined {
  return children(element, name)[0];
}

export function attribute(element: XmlElement | undefined, name: string): string | undefined {
  const value = element?.[`@${name}`];
  return typeof value === 'string' ? decodeEntities(value) : undefined;
}

export function isTrue(value: string | undefined): boolean {
  return value === '1' || value === 'true';
}

export function textOf(element: XmlElement | undefined): string {
  const value = element?.['#text'];
  return typeof value === 'string' ? decodeEntities(value) : '';
}

function decodeEntities(text: string): string {
  return text.replaceAll(
    /&(?:#(x[\da-fA-F]+|\d+)|(amp|lt|gt|quot|apos));/g,
    (all, code?: string, name?: string) =>
      code === undefined ? (ENTITIES[name ?? ''] ?? all) : String.fromCodePoint(Number(`0${code}`)),
  );
}
