import { app, BrowserWindow, dialog, Menu } from 'electron';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { messageOf } from '../app/model/errors.ts';
import { attachEngine } from './engine.ts';
import { hardenContents, hardenSession, WEB_PREFERENCES } from './hardening.ts';

async function openWorkbench(): Promise<void> {
  // Not strict, because Chromium's own switches arrive here too.
  const { workspace } = parseArgs({ options: { workspace: { type: 'string' } }, strict: false }).values;
  const address = await attachEngine({
    log: join(app.getPath('logs'), 'engine.log'),
    workspace: typeof workspace === 'string' ? workspace : undefined,
  });
  const { origin } = new URL(address);
  app.on('web-contents-created', (_event, contents) => hardenContents(contents, origin));

  const first = process.platform === 'darwin' ? 'appMenu' : 'fileMenu';
  const menus = [first, 'editMenu', 'viewMenu', 'windowMenu'] as const;
  Menu.setApplicationMenu(Menu.buildFromTemplate(menus.map((role) => ({ role }))));

  const window = new BrowserWindow({
    width: 1440,
    height: 900,
    title: 'Proofdesk',
    webPreferences: WEB_PREFERENCES,
  });
  hardenSession(window.webContents.session, origin);
  await window.loadURL(address);
}

app.on('window-all-closed', () => app.quit());

// Electron becomes ready only after this module has finished loading, so it cannot be awaited here.
app
  .whenReady()
  .then(openWorkbench)
  .catch((error: unknown) => {
    dialog.showErrorBox('Proofdesk could not start', messageOf(error));
    app.exit(2);
  });
