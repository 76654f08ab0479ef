import { z } from 'zod';
import { yes } from './fields.ts';

export const regradeRequest = z.strictObject({ kind: z.literal('regrade'), yes });
