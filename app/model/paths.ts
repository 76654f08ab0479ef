import { z } from 'zod';

export const HOME = '/home/user';

/** An absolute path inside a desktop, with no `.` or `..` part and no final slash. */
export const desktopPath = z
  .string()
  .max(4096)
  .refine(
    (path) =>
      path.startsWith('/') &&
      !path.includes('\0') &&
      path.isWellFormed() &&
      path
        .slice(1)
        .split('/')
        .every((part) => part !== '' && part !== '.' && part !== '..'),
    'must be an absolute path with no empty, "." or ".." part',
  );
