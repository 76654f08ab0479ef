import type { IncomingMessage } from 'node:http';
import { type Duplex, pipeline } from 'node:stream';
import { createWebSocketStream, WebSocketServer } from 'ws';

const sockets = new WebSocketServer({ noServer: true, clientTracking: false, maxPayload: 1024 * 1024 });

/** Completes a WebSocket handshake and joins it to a desktop's screen. When either side ends, so does the other. */
export function relayScreen(request: IncomingMessage, socket: Duplex, head: Buffer, screen: Duplex): void {
  screen.on('error', () => socket.destroy());
  if (socket.destroyed) {
    screen.destroy();
    return;
  }
  socket.once('close', () => screen.destroy());
  sockets.handleUpgrade(request, socket, head, (webSocket) => {
    const viewer = createWebSocketStream(webSocket);
    pipeline(screen, viewer, () => webSocket.close());
    viewer.pipe(screen);
  });
}
