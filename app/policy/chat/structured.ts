import type { JSONSchema7 } from '@ai-sdk/provider';
import { z } from 'zod';
import { messageOf } from '../../model/errors.ts';

const MAX_FAULTS = 8;
/** llama.cpp writes out a bound as that many grammar rules, and refuses large ones. */
const LARGEST_BOUND = 200;

/** The schema in the subset that servers take. What it leaves out is still checked in the reply. */
export function jsonSchemaOf(schema: z.ZodType): JSONSchema7 {
  const { $schema: _dialect, ...json } = z.toJSONSchema(schema, {
    io: 'input',
    unrepresentable: 'any',
    override({ jsonSchema: node }) {
      if (node.oneOf) node.anyOf = node.oneOf;
      delete node.oneOf;
      delete node.pattern;
      delete node.propertyNames;
      for (const bound of ['maxLength', 'maxItems', 'maximum', 'minimum'] as const)
        if (Math.abs(node[bound] ?? 0) > LARGEST_BOUND) delete node[bound];
    },
  });
  return json as JSONSchema7;
}

/** Models without constrained decoding wrap their JSON in thoughts, prose or a code fence. */
function jsonIn(reply: string): unknown {
  const text = reply.trim().startsWith('{') ? reply : (reply.split('</think>').at(-1) ?? '');
  const fenced = /^```(?:json)?\n([\s\S]*?)\n```/m.exec(text)?.[1];
  const braced = text.slice(text.indexOf('{'), text.lastIndexOf('}') + 1);
  for (const part of [text, fenced ?? '']) {
    try {
      return JSON.parse(part);
    } catch {
      continue;
    }
  }
  return JSON.parse(braced || text);
}

/** Models write null for a field that they mean to leave out. */
function withoutNulls(this: unknown, key: string, value: unknown): unknown {
  return value === null && key !== '' && !Array.isArray(this) ? undefined : value;
}

export function readReply<T>(reply: string, schema: z.ZodType<T>): { value: T } | { fault: string } {
  let parsed: z.ZodSafeParseResult<T>;
  try {
    const json = jsonIn(reply);
    parsed = schema.safeParse(json);
    if (!parsed.success) parsed = schema.safeParse(JSON.parse(JSON.stringify(json), withoutNulls));
  } catch (error) {
    return { fault: `It is not JSON: ${messageOf(error)}` };
  }
  if (parsed.success) return { value: parsed.data };
  const faults = parsed.error.issues
    .slice(0, MAX_FAULTS)
    .map(({ path, message }) => `${path.join('.') || 'the object'}: ${message.slice(0, 300)}`);
  return { fault: `It does not fit the schema. ${faults.join('; ')}` };
}
