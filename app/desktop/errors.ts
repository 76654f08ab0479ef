/** The container or its probe is gone, or no longer answers. */
export class DesktopLostError extends Error {
  override name = 'DesktopLostError';
}

/** The desktop is well, and would not do what was asked. */
export class RefusedError extends Error {
  override name = 'RefusedError';
}
