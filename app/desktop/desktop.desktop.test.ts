import sharp from 'sharp';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { evidenceKey } from '../model/evidence.ts';
import { centreOf } from '../model/observation.ts';
import { HOME } from '../model/paths.ts';
import { thumbnailOf } from '../policy/compact/screens.ts';
import { openTestServices } from '../testing/services.ts';
import { DesktopLostError, RefusedError } from './errors.ts';

const NOTE = `${HOME}/Documents/note.txt`;

let services;
beforeAll(async () => void (services = await openTestServices({ size: 2 })));
afterAll(() => services[Symbol.asyncDispose]());

const shell = (desktop, script) => desktop.run(['sh', '-c', script]);
const press = (desktop, keys) => desktop.act({ type: 'key', keys });
const editorOf = async (desktop) => (await desktop.observe()).tree.find(({ role }) => role === 'text');

function openEditor(desktop, text = '') {
  return desktop.setUp([
    { do: 'write', path: NOTE, base64: Buffer.from(text).toString('base64') },
    { do: 'launch', argv: ['mousepad', NOTE], window: 'Mousepad' },
  ]);
}

async function read(desktop, path) {
  const source = { kind: 'file', path };
  const item = (await desktop.collect([source]))[evidenceKey(source)];
  return item.kind === 'file' ? Buffer.from(item.base64, 'base64').toString() : item;
}

describe('input', () => {
  test('typed text arrives exactly, even with Caps Lock on', async () => {
    await using lease = await services.pool.lease();
    const { desktop } = lease;
    await openEditor(desktop);
    // More different characters than there are spare keys to put them on.
    const chinese = Array.from({ length: 120 }, (_, index) => String.fromCodePoint(0x4e00 + index)).join('');
    const texts = [
      'if a<b',
      " it's ",
      'naïve 中 → 🌱',
      '\n\t"$HOME" `x` \\|~',
      chinese,
      'Pear, 12. '.repeat(200),
    ];
    await press(desktop, 'Caps_Lock');
    for (const text of texts) await desktop.act({ type: 'type', text });
    await press(desktop, 'Ctrl+S');
    expect(await read(desktop, NOTE)).toBe(texts.join(''));
  });

  test('the pointer clicks, drags and scrolls, and stays on the screen', async () => {
    await using lease = await services.pool.lease();
    const { desktop } = lease;
    await openEditor(desktop, `pears plums\n${'figs\n'.repeat(200)}`);
    const [left, top] = (await editorOf(desktop)).box;
    const at = { x: left + 15, y: top + 8 };
    const firstLine = async () => (await editorOf(desktop)).text.split('\n')[0];

    await desktop.act({ type: 'click', at, button: 'left', count: 2 });
    await desktop.act({ type: 'type', text: 'apples' });
    expect(await firstLine()).toBe('apples plums');
    await desktop.act({ type: 'drag', from: { x: left + 600, y: at.y }, to: { x: left, y: at.y } });
    await desktop.act({ type: 'type', text: 'quinces' });
    expect(await firstLine()).toBe('quinces');
    await desktop.act({ type: 'scroll', at, direction: 'down', amount: 10 });
    await desktop.act({ type: 'click', at, button: 'left', count: 3 });
    await desktop.act({ type: 'type', text: 'dates' });
    expect((await editorOf(desktop)).text).toMatch(/^quinces\n(figs\n)+dates/);

    await desktop.act({ type: 'move', at: { x: 1280, y: 5000 } });
    expect((await desktop.observe()).cursor).toEqual({ x: 1279, y: 799 });
  });

  test('a held key is released, and a chord with an unknown key presses nothing', async () => {
    await using lease = await services.pool.lease();
    const { desktop } = lease;
    await openEditor(desktop);
    await desktop.act({ type: 'hold-key', keys: 'shift', seconds: 0.1 });
    await expect(press(desktop, 'shift+Quince')).rejects.toThrow(RefusedError);
    await desktop.act({ type: 'type', text: 'a' });
    expect((await editorOf(desktop)).text).toBe('a');
  });
});

describe('observing', () => {
  test('a step ends only when its dialog has opened or closed', async () => {
    await using lease = await services.pool.lease();
    const { desktop } = lease;
    await desktop.setUp([{ do: 'launch', argv: ['thunar', `${HOME}/Documents`], window: 'Documents' }]);
    const windows = async () => (await desktop.observe()).tree.filter(({ parent }) => parent === -1).length;
    await press(desktop, 'ctrl+shift+n');
    expect(await windows()).toBe(2);
    await desktop.act({ type: 'type', text: 'Orchard' });
    await press(desktop, 'Return');
    expect(await windows()).toBe(1);

    const row = (await desktop.observe()).tree.find(({ name }) => name === 'Orchard');
    await desktop.act({ type: 'click', at: centreOf(row), button: 'left', count: 2 });
    expect((await desktop.observe()).tree[0].name).toContain('Orchard');
  });

  test('the screenshot is a whole PNG after a partial change, and the thumbnail is made from it', async () => {
    await using lease = await services.pool.lease();
    const { desktop } = lease;
    await openEditor(desktop);
    const before = await desktop.observe();
    await desktop.act({ type: 'type', text: 'pears' });
    const { png, thumbnail } = await desktop.observe();
    expect(Buffer.compare(png, before.png)).not.toBe(0);
    expect(await sharp(png).metadata()).toMatchObject({ format: 'png', width: 1280, height: 800 });
    expect(Buffer.compare(await thumbnailOf(png), thumbnail)).toBe(0);
  });

  test("Calc's elements are where the tree says, whether Calc or GTK draws them", async () => {
    await using lease = await services.pool.lease();
    const { desktop } = lease;
    await desktop.setUp([{ do: 'launch', argv: ['localc'], window: 'Calc' }]);
    const all = async (name) => (await desktop.observe()).tree.filter((node) => node.name === name);
    const click = (node) => desktop.act({ type: 'click', at: centreOf(node), button: 'left', count: 1 });
    expect(await all('File')).toHaveLength(1);
    await click((await all('Bold'))[0]);
    expect((await all('Bold'))[0].states).toContain('checked');
    await click((await desktop.observe()).tree.find(({ text }) => text === 'A1'));
    expect((await desktop.observe()).tree.find(({ text }) => text === 'A1').states).toContain('focused');
  });

  test('a file that is written two seconds late is there for grading', async () => {
    await using lease = await services.pool.lease();
    const { desktop } = lease;
    await shell(desktop, `(sleep 2; printf late > ${NOTE}) >/dev/null 2>&1 &`);
    expect(await read(desktop, NOTE)).toMatchObject({ kind: 'absent' });
    await desktop.finish();
    expect(await read(desktop, NOTE)).toBe('late');
  });

  test('a pipe in place of a file does not hang the collection of evidence', async () => {
    await using lease = await services.pool.lease();
    await lease.desktop.run(['mkfifo', NOTE]);
    expect(await read(lease.desktop, NOTE)).toMatchObject({ kind: 'absent' });
  });

  test('a setup step that fails says why', async () => {
    await using lease = await services.pool.lease();
    const setUp = (step) => lease.desktop.setUp([step]);
    await expect(setUp({ do: 'run', argv: ['ls', '/quince'] })).rejects.toThrow(/status 2.*quince/);
    await expect(setUp({ do: 'launch', argv: ['quince'], window: 'Quince' })).rejects.toThrow('start quince');
  });
});

describe('the seal', () => {
  test('a desktop has no network, no root, no capability, no mount and a read-only system', async () => {
    await using lease = await services.pool.lease();
    const output = async (script) => (await shell(lease.desktop, script)).output.trim();
    expect(await output('grep -l . /sys/class/net/*/operstate | xargs grep -Lx down')).toBe(
      '/sys/class/net/lo/operstate',
    );
    expect(await output('id -u')).toBe('1000');
    expect(await output('grep CapBnd /proc/self/status')).toMatch(/\s0+$/);
    expect(await output('touch /var/tmp/mark')).toContain('Read-only');
    const { Mounts, NetworkSettings } = await services.docker.getContainer(lease.desktop.id).inspect();
    expect([Mounts, Object.keys(NetworkSettings.Ports)]).toEqual([[], []]);
  });

  test('an agent that kills all that it can stops neither the screen nor the evidence', async () => {
    await using lease = await services.pool.lease();
    const { desktop } = lease;
    await openEditor(desktop, 'pears');
    await shell(desktop, 'kill -9 1; kill -9 -1');
    await desktop.finish();
    expect((await desktop.observe()).tree).toEqual([]);
    expect(await read(desktop, NOTE)).toBe('pears');
  });

  test('a killed container is a lost desktop', async () => {
    await using lease = await services.pool.lease();
    await services.docker.getContainer(lease.desktop.id).kill();
    await expect(lease.desktop.observe()).rejects.toThrow(DesktopLostError);
  });
});

describe('recycling', () => {
  async function stateOf(desktop) {
    const files = 'find /home /tmp /dev/mqueue -printf "%p %y %m\\n" | sort; cat /proc/[0-9]*/comm | sort';
    const listing = (await shell(desktop, files)).output.replaceAll(/^(sh|cat|sort|find)\n/gm, '');
    await openEditor(desktop);
    for (const keys of ['ctrl+v', 'a']) await press(desktop, keys);
    const { png, tree, cursor } = await desktop.observe();
    return { listing, tree, cursor, png: Buffer.from(png).toString('base64') };
  }

  test('a recycled desktop equals a fresh one in files, processes, clipboard, keyboard and pixels', async () => {
    let fresh, id;
    {
      await using lease = await services.pool.lease({ recycle: true });
      const { desktop } = lease;
      [fresh, id] = [await stateOf(desktop), desktop.id];
      await desktop.act({ type: 'type', text: 'secret 中' });
      for (const keys of ['ctrl+a', 'ctrl+c', 'ctrl+s', 'ctrl+r', 'Caps_Lock']) await press(desktop, keys);
      await desktop.setUp([{ do: 'launch', argv: ['thunar', `${HOME}/Documents`], window: 'Documents' }]);
      await desktop.act({ type: 'move', at: { x: 300, y: 300 } });
      await desktop.act({ type: 'mouse-down', button: 'left' });
      const mess = await shell(
        desktop,
        `gsettings set org.xfce.mousepad.preferences.view show-line-numbers true &&
         mkdir -p /tmp/a/b /home/other && touch /tmp/a/b/c && chmod 0 /tmp/a/b /tmp/a &&
         (setsid sleep 1000 >/dev/null 2>&1 &)`,
      );
      expect(mess.status).toBe(0);
    }
    await using lease = await services.pool.lease({ recycle: true });
    expect([lease.desktop.id, lease.desktop.recycled]).toEqual([id, true]);
    expect(await stateOf(lease.desktop)).toEqual(fresh);
  });

  test('a container that cannot be made clean is replaced', async () => {
    let id;
    {
      await using lease = await services.pool.lease({ recycle: true });
      id = lease.desktop.id;
      expect((await lease.desktop.run(['ipcmk', '--shmem', '4096'])).status).toBe(0);
    }
    await using lease = await services.pool.lease({ recycle: true });
    expect(lease.desktop.id).not.toBe(id);
  });
});
