import { once } from 'node:events';
import {
  createServer,
  type IncomingMessage,
  type Server as HttpServer,
  type ServerResponse,
  STATUS_CODES,
} from 'node:http';
import { createServer as createSecureServer } from 'node:https';
import type { AddressInfo } from 'node:net';
import type { Duplex } from 'node:stream';
import { createHTTPHandler } from '@trpc/server/adapters/standalone';
import sirv from 'sirv';
import { messageOf, UserError } from '../model/errors.ts';
import { isPng } from '../model/png.ts';
import type { Blobs } from '../store/blobs.ts';
import { MissingError } from '../store/missing.ts';
import { Access, type Caller, NOT_SIGNED_IN, OWNER_ONLY } from './access.ts';
import { sendCheckpoint } from './checkpoint-archive.ts';
import { forward, forwardUpgrade, type Target } from './remote/proxy.ts';
import { appRouter } from './router.ts';
import type { Exposure } from './tls.ts';
import type { Context } from './trpc.ts';
import { relayScreen } from './vnc.ts';

export const MAX_BODY_BYTES = 40 * 1024 * 1024;

const SECURITY_HEADERS = new Map([
  [
    'Content-Security-Policy',
    "default-src 'self'; img-src 'self' data: blob:; style-src 'self' 'unsafe-inline'; object-src 'none'; " +
      "base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
  ],
  ['Cross-Origin-Resource-Policy', 'same-origin'],
  ['Referrer-Policy', 'same-origin'],
  ['X-Content-Type-Options', 'nosniff'],
  ['Cache-Control', 'no-store'],
]);

export interface ServerOptions extends Omit<Context, 'guest'> {
  token: string;
  port: number;
  exposure?: Exposure | undefined;
  /** Gives the folder of the built workbench. It is called when a page is first asked for. */
  workbench: () => Promise<string>;
  /** Finds the engine that `/remote/NAME/` stands for. */
  remote: (name: string) => Promise<Target>;
}

export interface Server extends AsyncDisposable {
  port: number;
  /** The port of the exposure. */
  securePort: number | undefined;
}

export async function listen({
  engine,
  owner,
  token,
  port,
  exposure,
  workbench,
  remote,
}: ServerOptions): Promise<Server> {
  const { reviewers } = engine.workspace;
  const access = new Access(token, reviewers, exposure?.certificate);
  const callers = new WeakMap<IncomingMessage, Caller>();
  const api = createHTTPHandler({
    router: appRouter,
    basePath: '/api/',
    createContext({ req }) {
      const caller = callers.get(req);
      if (!caller) throw new Error('This request was not signed in.');
      return { engine, owner: reviewers.owner() ?? owner, ...caller };
    },
    maxBodySize: MAX_BODY_BYTES,
    onError({ error, req }) {
      // A page that leaves in the middle of an answer is no fault.
      if (error.cause?.name === 'AbortError' && req.destroyed) return;
      if (error.code === 'INTERNAL_SERVER_ERROR') console.error(error.cause ?? error);
    },
  });
  let pages: Promise<ReturnType<typeof sirv>> | undefined;

  async function respond(request: IncomingMessage, response: ServerResponse): Promise<void> {
    response.setHeaders(SECURITY_HEADERS);
    const url = URL.parse(`http://engine${request.url}`);
    if (!url) return send(response, { status: 400, message: 'The address is malformed.' });
    const [, area, name = ''] = url.pathname.split('/');
    const foreign = access.refuseForeign(request);
    if (foreign) return send(response, foreign);
    if (area !== 'api' && area !== 'blobs' && area !== 'vnc' && area !== 'remote') {
      return url.searchParams.has('token') ? signIn(url, request, response) : sendPage(request, response);
    }
    const caller = access.identify(request);
    if ('status' in caller) return send(response, caller);
    callers.set(request, caller);

    if (area === 'api') return api(request, response);
    const archived = area === 'blobs' ? /^([\w-]+)\.tar$/.exec(name)?.[1] : undefined;
    if (area === 'blobs' && !archived) return sendBlob(response, engine.workspace.blobs, name);
    if (caller.guest) return send(response, OWNER_ONLY);
    if (archived) return sendCheckpoint(response, engine.workspace, archived);
    const relayed = remotePath(request);
    if (relayed) return forward(await remote(relayed.name), relayed.path, request, response);
    if (area === 'remote') return send(response, { status: 404, message: 'There is no such address.' });
    send(response, { status: 426, message: 'This is a WebSocket.' });
  }

  function signIn({ searchParams }: URL, request: IncomingMessage, response: ServerResponse): void {
    const offered = searchParams.get('token') ?? '';
    const caller = access.holderOf(offered);
    if (!caller) return send(response, NOT_SIGNED_IN);
    const shown = searchParams.get('engine');
    const home = shown ? `/?engine=${encodeURIComponent(shown)}` : '/';
    response
      .writeHead(303, {
        Location: caller.guest ? '/#/review' : home,
        'Set-Cookie': access.signInCookie(request, offered),
      })
      .end();
  }

  async function sendPage(request: IncomingMessage, response: ServerResponse): Promise<void> {
    pages ??= workbench().then(
      // `dev` reads the folder on each request, so a rebuilt workbench is served without a restart.
      (dir) => sirv(dir, { single: true, dev: true, etag: true }),
      (error: unknown) => {
        pages = undefined;
        throw error;
      },
    );
    (await pages)(request, response);
  }

  async function upgrade(request: IncomingMessage, socket: Duplex, head: Buffer): Promise<void> {
    const caller = access.refuseForeign(request) ?? access.identify(request);
    if ('status' in caller) return refuseUpgrade(socket, caller.status);
    if (caller.guest) return refuseUpgrade(socket, OWNER_ONLY.status);
    const relayed = remotePath(request);
    if (relayed) return forwardUpgrade(await remote(relayed.name), relayed.path, request, socket, head);
    const desktop = /^\/vnc\/([\w.-]+)(\?|$)/.exec(request.url ?? '')?.[1];
    if (desktop === undefined) return refuseUpgrade(socket, 404);
    relayScreen(request, socket, head, await engine.openScreen(desktop));
  }

  await using stack = new AsyncDisposableStack();
  async function open(server: HttpServer, host: string, on: number): Promise<number> {
    server.on('request', (request, response) => {
      respond(request, response).catch((error: unknown) => {
        if (response.headersSent) response.destroy();
        else send(response, { status: error instanceof MissingError ? 404 : 500, message: messageOf(error) });
      });
    });
    server.on('upgrade', (request, socket, head) => {
      socket.on('error', () => socket.destroy());
      // Desktops come and go between the wall's list and its connection.
      upgrade(request, socket, head).catch(() => refuseUpgrade(socket, 404));
    });
    // The server's own list leaves out upgraded sockets, and those that are still in a TLS handshake.
    const sockets = new Set<Duplex>();
    server.on('connection', (socket) => sockets.add(socket.on('close', () => sockets.delete(socket))));
    await once(server.listen(on, host), 'listening');
    stack.defer(async () => {
      const closed = once(server.close(), 'close');
      for (const socket of sockets) socket.destroy();
      await closed;
    });
    return (server.address() as AddressInfo).port;
  }
  const openSecure = ({ cert, key, host, port: on }: Exposure) =>
    open(createSecureServer({ cert, key }), host, on).catch((error: unknown) => {
      throw new UserError(`The engine cannot listen at ${host}:${on}: ${messageOf(error)}`);
    });

  const ports = {
    port: await open(createServer(), '127.0.0.1', port),
    securePort: exposure && (await openSecure(exposure)),
  };
  const owned = stack.move();
  return { ...ports, [Symbol.asyncDispose]: () => owned.disposeAsync() };
}

function remotePath({ url = '' }: IncomingMessage): { name: string; path: string } | undefined {
  const [, name, path] = /^\/remote\/([\w-]+)(\/(?:api|blobs|vnc)\/.*)$/.exec(url) ?? [];
  return name && path ? { name, path } : undefined;
}

function send(response: ServerResponse, { status, message }: { status: number; message: string }): void {
  response.writeHead(status, { 'Content-Type': 'text/plain; charset=utf-8' }).end(`${message}\n`);
}

/** Blobs hold users' text, so only a screen is ever given a type that a browser would show. */
function sendBlob(response: ServerResponse, blobs: Blobs, hash: string): void {
  if (!blobs.has(hash)) return send(response, { status: 404, message: 'There is no such blob.' });
  const bytes = blobs.get(hash);
  response.writeHead(200, {
    'Content-Type': isPng(bytes) ? 'image/png' : 'application/octet-stream',
    'Content-Length': bytes.length,
    'Cache-Control': 'private, max-age=31536000, immutable',
  });
  response.end(bytes);
}

function refuseUpgrade(socket: Duplex, status: number): void {
  socket.end(`HTTP/1.1 ${status} ${STATUS_CODES[status]}\r\nConnection: close\r\n\r\n`, () =>
    socket.destroy(),
  );
}
