import { z } from 'zod';
import { yes } from './fields.ts';

export const poolRequest = z.strictObject({ kind: z.literal('pool'), yes });
