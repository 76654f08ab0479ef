/** A fault that the user can mend. Fronts show its message alone, with no stack trace. */
export class UserError extends Error {
  override name = 'UserError';
}

/** There is no episode to imitate, or a policy has no action that does what it did. */
export class InexpressibleError extends UserError {
  override name = 'InexpressibleError';
}

export function messageOf(error: unknown): string {
  // Cleaning up after an error failed too, most likely for the same reason.
  if (error instanceof SuppressedError) return messageOf(error.suppressed);
  return error instanceof Error ? error.message : String(error);
}

/** `fetch` says only that it failed, and keeps the reason as the cause. */
export function messageOfFetch(error: unknown): string {
  return messageOf(error instanceof TypeError && error.cause ? error.cause : error);
}

/** For a schema's `error` option: plainer words for a field that is left out. */
export function sayMissing({ input }: { input?: unknown }): string | undefined {
  return input === undefined ? 'A value is missing' : undefined;
}

/** Whether an error, or one that led to it, says that there is no room to write. */
export function isDiskFull(error: unknown): boolean {
  if (error instanceof SuppressedError) return isDiskFull(error.error) || isDiskFull(error.suppressed);
  if (!(error instanceof Error)) return false;
  const code = 'code' in error ? String(error.code) : '';
  return (
    ['ENOSPC', 'EDQUOT', 'SQLITE_FULL', 'SQLITE_IOERR_SHMSIZE'].includes(code) || isDiskFull(error.cause)
  );
}
