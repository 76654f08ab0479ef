import { messageOf } from '../../model/errors.ts';
import { decodeText } from './text.ts';
import { UnreadableError } from './unreadable.ts';

export const MAX_JSON_DEPTH = 200;

export function readJson(bytes: Uint8Array): unknown {
  const text = decodeText(bytes);
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch (error) {
    throw new UnreadableError(`It is not valid JSON: ${messageOf(error)}.`);
  }
  refuseTooDeep(value, 1);
  return value;
}

/** A result that overflowed the stack of a later comparison would turn the agent's failure into an invalid episode. */
function refuseTooDeep(value: unknown, depth: number): void {
  if (typeof value !== 'object' || value === null) return;
  if (depth > MAX_JSON_DEPTH)
    throw new UnreadableError(`It is nested more than ${MAX_JSON_DEPTH} levels deep.`);
  for (const child of Object.values(value)) refuseTooDeep(child, depth + 1);
}
