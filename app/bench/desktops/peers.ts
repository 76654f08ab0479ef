import type { Duplex } from 'node:stream';
import { z } from 'zod';
import { ensureEngine } from '../../desktop/engine.ts';
import { pyautoguiOf } from '../../desktop/guest/pyautogui.ts';
import { openLocalPool } from '../../desktop/pool-chosen.ts';
import { DesktopPool, type Lease } from '../../desktop/pool.ts';
import { Probe } from '../../desktop/probe.ts';
import type { InputAction } from '../../model/action.ts';
import { UserError } from '../../model/errors.ts';
import type { SetupContext } from '../../setup/context.ts';

const LAYERS = ['osworld', 'osworld-server', 'peer-osworld'];
/** What OSWorld's client puts before an action, and no pause after it. */
const PREFIX = 'import pyautogui; import time; pyautogui.FAILSAFE = False; pyautogui.PAUSE = 0; ';

export const BASELINE = "a stand-in for OSWorld's guest server";

/** A pool on this machine whose one image holds the peers, so that every side has the same applications. */
export async function openPeerPool(
  setup: SetupContext,
  { size, withCua = false }: { size?: number; withCua?: boolean } = {},
): Promise<DesktopPool> {
  const docker = await ensureEngine(setup);
  const builder = await openLocalPool(docker, setup);
  const image = await builder.imageWith(withCua ? [...LAYERS, 'peer-cua'] : LAYERS, setup.signal);
  return DesktopPool.open({ docker, image, size });
}

/** An HTTP server inside a desktop. One stream carries every request, so a peer pays nothing for the seal. */
abstract class Peer implements Disposable {
  readonly #stream: Duplex;
  readonly #line: Probe;

  protected constructor(stream: Duplex) {
    this.#stream = stream;
    this.#line = new Probe(stream, stream);
  }

  protected async ask(path: string, body?: object): Promise<Buffer> {
    const [{ status }, bytes] = await this.#line.call({ op: path, body }, z.object({ status: z.int() }));
    if (status !== 200) throw new UserError(`A peer answered ${path} with ${status}: ${bytes.toString()}`);
    return bytes;
  }

  [Symbol.dispose](): void {
    this.#stream.destroy();
  }
}

export class OsworldPeer extends Peer {
  static async start(pool: DesktopPool, { desktop }: Lease): Promise<OsworldPeer> {
    return new OsworldPeer(await pool.converse(desktop.id, ['proofdesk-peer', 'osworld']));
  }

  async act(action: InputAction): Promise<void> {
    const reply = await this.ask('/execute', { command: ['python', '-c', PREFIX + pyautoguiOf(action)] });
    const ran = z.object({ returncode: z.int(), error: z.string() }).parse(JSON.parse(reply.toString()));
    if (ran.returncode !== 0) throw new UserError(`The baseline's action failed: ${ran.error}`);
  }

  screen(): Promise<Buffer> {
    return this.ask('/screenshot');
  }

  async tree(): Promise<string> {
    return z.object({ AT: z.string() }).parse(JSON.parse((await this.ask('/accessibility')).toString())).AT;
  }
}

export class CuaPeer extends Peer {
  static async start(pool: DesktopPool, { desktop }: Lease): Promise<CuaPeer> {
    return new CuaPeer(await pool.converse(desktop.id, ['proofdesk-peer', 'cua']));
  }

  async type(text: string): Promise<void> {
    await this.#command('type_text', { text });
  }

  async screen(): Promise<Buffer> {
    return Buffer.from((await this.#command('screenshot')).image_data ?? '', 'base64');
  }

  async #command(command: string, params = {}) {
    const event = (await this.ask('/cmd', { command, params })).toString().replace(/^data: /, '');
    const schema = z.object({ success: z.boolean(), image_data: z.string().optional() });
    const reply = schema.parse(JSON.parse(event));
    if (!reply.success) throw new UserError(`cua could not do ${command}: ${event}`);
    return reply;
  }
}
