import { messageOf } from '../../model/errors.ts';
import { decodeText } from './text.ts';
import { UnreadableError } from './unreadable.ts';

export const MAX_JSON_DEPTH = 200;

export function readJson(bytes: Uint8Array): unknown {
  const text = decodeText(bytes);
  if (text.trim() === '') throw new UnreadableError('It is empty.');
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch (error) {
    throw new UnreadableError(`It is not valid JSON: ${causeOf(error, text)}.`);
  }
  refuseTooDeep(value, 1);
  return value;
}

/** The parser's message may quote the text with its line breaks, and does not know the commonest slips by name. */
function causeOf(error: unknown, text: string): string {
  const message = messageOf(error)
    .replace(/ is not valid JSON$/, '')
    .replaceAll(/\s+/g, ' ');
  if (text.trimStart().startsWith('```')) return 'it is wrapped in a Markdown code fence';
  const position = /at position (\d+)/.exec(message)?.[1];
  const at = position === undefined ? undefined : Number(position);
  const next = at === undefined ? /^Unexpected token '(.)'/.exec(message)?.[1] : text[at];
  if (next === '/') return `JSON allows no comments (${message})`;
  const afterComma = at === undefined ? /, ?\]/.test(message) : text.slice(0, at).trimEnd().endsWith(',');
  if (afterComma && (next === '}' || next === ']'))
    return `JSON allows no comma after the last item (${message})`;
  return message;
}

/** A result that overflowed the stack of a later comparison would turn the agent's failure into an invalid episode. */
function refuseTooDeep(value: unknown, depth: number): void {
  if (typeof value !== 'object' || value === null) return;
  if (depth > MAX_JSON_DEPTH)
    throw new UnreadableError(`It is nested more than ${MAX_JSON_DEPTH} levels deep.`);
  for (const child of Object.values(value)) refuseTooDeep(child, depth + 1);
}
