import { z } from 'zod';

export const text = z.string().max(1000);
export const byId = z.object({ id: text });
/** Lists are newest first. `cursor` is the `next` of the page before. */
export const page = z.object({ cursor: z.int().nullish(), limit: z.int().min(1).max(1000).optional() });
