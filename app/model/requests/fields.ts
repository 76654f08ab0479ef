import { z } from 'zod';

export const name = z.string().min(1).max(4096);
export const seed = z.string().min(1).max(200).optional();
export const apps = z.array(name).min(1).max(100).optional();
/** An absolute path on the engine's machine. */
export const from = name.optional();
/** Consent to install what the job needs. */
export const yes = z.boolean().optional();
