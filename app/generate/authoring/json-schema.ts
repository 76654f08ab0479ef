import { z } from 'zod';

/** A draft's schema as JSON Schema, with no references and no `oneOf`, which some servers' structured output refuses. */
export function jsonSchemaOf(schema: z.ZodType): Record<string, unknown> {
  const { $schema: _dialect, ...converted } = z.toJSONSchema(schema, {
    io: 'input',
    cycles: 'throw',
    override({ jsonSchema }) {
      if (jsonSchema.oneOf) jsonSchema.anyOf = jsonSchema.oneOf;
      delete jsonSchema.oneOf;
      if (jsonSchema.maximum === Number.MAX_SAFE_INTEGER) delete jsonSchema.maximum;
    },
  });
  return converted;
}
