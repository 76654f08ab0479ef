// Everything that limits the window is here. The page is the same one that a browser gets, so it is given
// no preload script and no bridge, and whatever is not named below is denied.
import type { Session, WebContents, WebPreferences } from 'electron';

export const WEB_PREFERENCES: WebPreferences = {
  sandbox: true,
  contextIsolation: true,
  nodeIntegration: false,
  webviewTag: false,
  // The spelling checker downloads dictionaries.
  spellcheck: false,
  // A session in memory, so that the engine's token is not written to disk.
  partition: 'workbench',
};

/** Whether an address belongs to the engine at `origin`, over HTTP or a WebSocket. */
export function isEngine(origin: string, address: string): boolean {
  const url = URL.parse(address);
  return url !== null && ['http:', 'ws:'].includes(url.protocol) && `http://${url.host}` === origin;
}

export function hardenSession(session: Session, origin: string): void {
  session.setPermissionRequestHandler((_contents, _permission, answer) => answer(false));
  session.setPermissionCheckHandler(() => false);
  session.setDevicePermissionHandler(() => false);
  session.webRequest.onBeforeRequest(({ url }, answer) => {
    // These schemes do not leave the process. noVNC draws through the first two.
    answer({ cancel: !isEngine(origin, url) && !/^(data|blob|devtools):/.test(url) });
  });
}

export function hardenContents(contents: WebContents, origin: string): void {
  const stayOnEngine = (event: { url: string; preventDefault(): void }) => {
    if (!isEngine(origin, event.url)) event.preventDefault();
  };
  contents.on('will-frame-navigate', stayOnEngine);
  contents.on('will-redirect', stayOnEngine);
  contents.on('will-attach-webview', (event) => event.preventDefault());
  contents.setWindowOpenHandler(() => ({ action: 'deny' }));
}
