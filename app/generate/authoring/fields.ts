import { z } from 'zod';
import { desktopPath, HOME } from '../../model/paths.ts';

/** A path as an author gives it: absolute, or relative to the home folder with or without `~/`. */
export function absolutePath(given: string): string {
  const path = given.replace(/(?<=.)\/+$/, '');
  if (path === '~' || path === '.') return HOME;
  return path.startsWith('/') ? path : `${HOME}/${path.replace(/^[~.]\//, '')}`;
}

export const path = z
  .string()
  .min(1)
  .max(4000)
  .refine(
    (given) => desktopPath.safeParse(absolutePath(given)).success,
    'must be a path such as Documents/notes.txt or /home/user/Documents/notes.txt, with no "." or ".." part',
  );

export const slug = z
  .string()
  .max(80)
  .regex(/^[a-z\d]+(-[a-z\d]+)*$/, 'must be lower-case words joined by "-", such as sort-rows');
