import type { z } from 'zod';
import { UserError } from '../../model/errors.ts';

const FAULTS_SHOWN = 20;
const MAX_DEPTH = 20;

/** `at` is a place in a draft, such as `verifier.checks[2].path`. */
export interface Fault {
  at: string;
  message: string;
}

/** A draft that cannot become a task. Its message has a line for each fault, and is meant for the draft's author. */
export class DraftError extends UserError {
  override name = 'DraftError';
  readonly faults: Fault[];

  constructor(faults: Fault[]) {
    const lines = faults
      .slice(0, FAULTS_SHOWN)
      .map(({ at, message }) => (at ? `${at}: ${message}` : message));
    const more = faults.length - lines.length;
    super([...lines, ...(more > 0 ? [`and ${more} more`] : [])].join('\n'));
    this.faults = faults;
  }
}

export function refuse(faults: Fault[]): void {
  if (faults.length > 0) throw new DraftError(faults);
}

/** Throws `DraftError`. A field that is null counts as left out, which is how strict structured output omits one. */
export function parseDraft<Schema extends z.ZodType>(schema: Schema, value: unknown): z.output<Schema> {
  const parsed = schema.safeParse(withoutNulls(value), { error: explain });
  if (parsed.success) return parsed.data;
  throw new DraftError(parsed.error.issues.map(({ path, message }) => ({ at: placeOf(path), message })));
}

function explain(issue: z.core.$ZodRawIssue): string | undefined {
  if (issue.code === 'invalid_type' && issue.input === undefined)
    return `is missing. Give it as ${/^[aeiou]/.test(issue.expected) ? 'an' : 'a'} ${issue.expected}.`;
  if (issue.code === 'invalid_union' && issue.errors.length > 0) {
    const types = issue.errors
      .flat()
      .flatMap((fault) => (fault.code === 'invalid_type' ? [fault.expected] : []));
    return `must be of type ${types.join(' or ')}.`;
  }
  if (issue.code !== 'unrecognized_keys') return undefined;
  const known = Object.keys((issue.inst as z.ZodObject | undefined)?.shape ?? {});
  return `has no field ${issue.keys.map((key) => JSON.stringify(key)).join(' or ')}. Its fields are ${known.join(', ')}.`;
}

function placeOf(path: PropertyKey[]): string {
  return path
    .map((part) => (typeof part === 'number' ? `[${part}]` : `.${String(part)}`))
    .join('')
    .replace(/^\./, '');
}

/** No draft is as deep as `MAX_DEPTH`, so what lies below is left for the schema to refuse. */
function withoutNulls(value: unknown, depth = 0): unknown {
  if (typeof value !== 'object' || value === null || depth > MAX_DEPTH) return value;
  if (Array.isArray(value)) return value.map((item) => withoutNulls(item, depth + 1));
  return Object.fromEntries(
    Object.entries(value).flatMap(([key, item]) =>
      item === null ? [] : [[key, withoutNulls(item, depth + 1)]],
    ),
  );
}
