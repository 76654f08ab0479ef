import type { Limit } from './health.ts';

/** The container or its probe is gone, or no longer answers. */
export class DesktopLostError extends Error {
  override name = 'DesktopLostError';
}

/** The desktop went with its whole host, which the pool now leaves out. */
export class HostLostError extends DesktopLostError {
  readonly host: string;

  constructor(host: string, message: string) {
    super(message);
    this.host = host;
  }
}

/** Something inside the desktop broke it, which may have been the agent. */
export class BrokenDesktopError extends DesktopLostError {
  /** The limit that it reached, where that is why. */
  readonly limit: Limit | undefined;

  constructor(cause: string | { limit: Limit }) {
    const why = typeof cause === 'string' ? cause : `it reached its limit on ${cause.limit}`;
    super(`The desktop broke: ${why}.`);
    this.limit = typeof cause === 'string' ? undefined : cause.limit;
  }
}

/** The desktop is well, and would not do what was asked. */
export class RefusedError extends Error {
  override name = 'RefusedError';
}

/** For `catch`: passes over a refusal, and throws anything else on. */
export function unlessRefused(error: unknown): undefined {
  if (error instanceof RefusedError) return undefined;
  throw error;
}
