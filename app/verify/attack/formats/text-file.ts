import { isUtf8 } from 'node:buffer';
import { decodeText, withUnixLineEnds } from '../../readers/text.ts';
import type { Variant } from '../format.ts';

/** A text file that can be written again as it was saved. Throws `UnreadableError` for one that is not text. */
export class TextFile {
  /** With plain line feeds and no byte order mark. */
  readonly text: string;
  readonly #lineEnd: string;
  readonly #mark: string;

  constructor(bytes: Buffer) {
    const decoded = decodeText(bytes);
    this.text = withUnixLineEnds(decoded);
    this.#lineEnd = /\r\n?|\n/.exec(decoded)?.[0] ?? '\n';
    // Any other encoding is written as UTF-8, which every reader of text takes.
    this.#mark = isUtf8(bytes) && bytes.toString('utf8', 0, 3) === '\uFEFF' ? '\uFEFF' : '';
  }

  get lines(): string[] {
    return this.text === '' ? [] : this.text.replace(/\n$/, '').split('\n');
  }

  write(text: string, lineEnd = this.#lineEnd): Buffer {
    return Buffer.from(this.#mark + text.replaceAll('\n', lineEnd));
  }

  writeLines(lines: readonly string[]): Buffer {
    return this.write(lines.join('\n') + (this.text.endsWith('\n') && lines.length > 0 ? '\n' : ''));
  }

  /** What another editor would have saved. */
  equivalents(): Variant[] {
    const { text } = this;
    const variants: Variant[] = [];
    const add = (name: string, bytes: () => Buffer) => variants.push({ kind: 'equivalent', name, bytes });
    const [other, words] = this.#lineEnd === '\n' ? ['\r\n', 'CRLF'] : ['\n', 'LF'];
    if (text.includes('\n')) add(`the line ends are ${words}`, () => this.write(text, other));
    if (/[^\n]\n$/.test(text.slice(-2)))
      add('there is no final newline', () => this.write(text.slice(0, -1)));
    if (/[^\n]/.test(text.slice(-1))) add('there is a final newline', () => this.write(`${text}\n`));
    return variants;
  }
}
