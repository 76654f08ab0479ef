import type { CallToolResult } from '@modelcontextprotocol/sdk/types.js';
import type { z } from 'zod';
import { parseDraft } from '../../generate/authoring/faults.ts';
import { jsonSchemaOf } from '../../generate/authoring/json-schema.ts';

/** One call of a tool. */
export interface Call {
  signal: AbortSignal;
  author: string;
  progress(this: void, message: string): void;
  /** Progress of work that goes on in the engine without this call. It throws once the client should ask again. */
  waiting(this: void, message: string): void;
  /** Something that the result must say, whatever else it does. */
  remark(this: void, message: string): void;
}

export interface Tool {
  name: string;
  description: string;
  inputSchema: { type: 'object' };
  annotations: { readOnlyHint: boolean; openWorldHint: false };
  run(input: unknown, call: Call): Promise<CallToolResult>;
}

/** Input is parsed here and not by the SDK, so that an error names the place and the cure. */
export function tool<Schema extends z.ZodObject>(definition: {
  name: string;
  description: string;
  input: Schema;
  readOnly?: true;
  run(input: z.output<Schema>, call: Call): CallToolResult | Promise<CallToolResult>;
}): Tool {
  const { name, description, input, readOnly = false } = definition;
  return {
    name,
    description,
    inputSchema: { ...jsonSchemaOf(input), type: 'object' },
    annotations: { readOnlyHint: readOnly, openWorldHint: false },
    run: async (given, call) => definition.run(parseDraft(input, given ?? {}), call),
  };
}

export function reply(text: string, screen?: { png?: string; tree?: string }): CallToolResult {
  const all = [text, screen?.tree].filter(Boolean).join('\n\n');
  return {
    content: [
      ...(all ? [{ type: 'text' as const, text: all }] : []),
      ...(screen?.png ? [{ type: 'image' as const, mimeType: 'image/png', data: screen.png }] : []),
    ],
  };
}
