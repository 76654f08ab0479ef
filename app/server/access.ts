import { createHash, timingSafeEqual } from 'node:crypto';
import type { IncomingMessage } from 'node:http';

const LOOPBACK_HOST = /^(127\.0\.0\.1|localhost|\[::1\])(:\d{1,5})?$/i;
const COOKIE_SECONDS = 365 * 24 * 60 * 60;

export interface Refusal {
  status: 401 | 403;
  message: string;
}

/** Who may talk to the engine. */
export class Access {
  readonly #token: string;

  constructor(token: string) {
    this.#token = token;
  }

  isToken(candidate: string): boolean {
    return timingSafeEqual(digest(candidate), digest(this.#token));
  }

  signInCookie(request: IncomingMessage): string {
    return `${cookieName(request)}=${this.#token}; HttpOnly; SameSite=Strict; Path=/; Max-Age=${COOKIE_SECONDS}`;
  }

  /** Applies to every request. The port in Host is free, so that a forwarded port works. */
  refuseForeign({ headers: { host = '', origin } }: IncomingMessage): Refusal | undefined {
    if (!LOOPBACK_HOST.test(host))
      return { status: 403, message: 'Proofdesk answers only at a loopback address.' };
    if (origin !== undefined && origin !== `http://${host}`) return OTHER_SITE;
    return undefined;
  }

  /** Applies to everything but the workbench's own files. */
  refuseStranger(request: IncomingMessage): Refusal | undefined {
    const { authorization = '', cookie = '', 'sec-fetch-site': site = 'none' } = request.headers;
    // A page on another local port counts as the same site, so its images would carry the cookie and no Origin.
    if (site !== 'none' && site !== 'same-origin') return OTHER_SITE;
    const prefix = `${cookieName(request)}=`;
    const offered = cookie
      .split(/;\s*/)
      .filter((pair) => pair.startsWith(prefix))
      .map((pair) => pair.slice(prefix.length));
    offered.push(/^Bearer (.+)$/i.exec(authorization)?.[1] ?? '');
    return offered.some((candidate) => this.isToken(candidate)) ? undefined : NOT_SIGNED_IN;
  }
}

const OTHER_SITE: Refusal = { status: 403, message: 'Proofdesk does not answer other sites.' };
export const NOT_SIGNED_IN: Refusal = {
  status: 401,
  message: 'Not signed in. Open the address that `proofdesk serve` prints.',
};

/** Browsers share cookies between ports, and two workspaces may be open at once. */
function cookieName({ socket }: IncomingMessage): string {
  return `proofdesk-${socket.localPort}`;
}

function digest(text: string): Buffer {
  return createHash('sha256').update(text).digest();
}
