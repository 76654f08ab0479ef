import { z } from 'zod';
import { yes } from './fields.ts';

export const evolveRequest = z.strictObject({ kind: z.literal('evolve'), yes });
