import type { Readable, Writable } from 'node:stream';
import { z } from 'zod';
import { messageOf } from '../model/errors.ts';
import { BrokenDesktopError, DesktopLostError, RefusedError } from './errors.ts';

const HEADER_BYTES = 8;
/** Longer than any operation may take in the probe, so that only a stuck desktop reaches it. */
const ANSWER_LIMIT_MS = 120_000;
/** Well above the largest file that evidence may hold, and the longest listing. */
const MOST_REPLY_BYTES = 256 * 1024 * 1024;

const envelope = z.looseObject({ refused: z.string().optional(), broken: z.string().optional() });

export interface Request {
  op: string;
  [field: string]: unknown;
}

interface Reply {
  fields: unknown;
  bytes: Buffer;
}

/** Speaks to the probe. A message is two 32-bit lengths, then that much JSON and that many bytes. */
export class Probe {
  readonly #input: Writable;
  readonly #waiting: PromiseWithResolvers<Reply>[] = [];
  #chunks: Buffer[] = [];
  #held = 0;
  #needed = HEADER_BYTES;
  #lost: DesktopLostError | undefined;

  constructor(input: Writable, output: Readable) {
    this.#input = input;
    output.on('data', (chunk: Buffer) => this.#receive(chunk));
    input.on('error', (error) => this.lose(`its stream broke (${error.message})`));
    input.on('end', () => this.lose('its container stopped'));
    input.on('close', () => this.lose('its container stopped'));
  }

  get lost(): boolean {
    return this.#lost !== undefined;
  }

  /** A request is sent once and never again: a repeated click is worse than a lost episode. */
  async call<T>(request: Request, schema: z.ZodType<T>, bytes?: Uint8Array): Promise<[T, Buffer]> {
    if (this.#lost) throw this.#lost;
    const json = Buffer.from(JSON.stringify(request));
    const header = Buffer.alloc(HEADER_BYTES);
    header.writeUInt32BE(json.length, 0);
    header.writeUInt32BE(bytes?.length ?? 0, 4);
    const pending = Promise.withResolvers<Reply>();
    this.#waiting.push(pending);
    this.#input.write(Buffer.concat(bytes ? [header, json, bytes] : [header, json]));

    const timer = setTimeout(() => this.#break(`its probe did not answer "${request.op}"`), ANSWER_LIMIT_MS);
    const reply = await pending.promise.finally(() => clearTimeout(timer));
    const { refused } = envelope.safeParse(reply.fields).data ?? {};
    if (refused !== undefined) throw new RefusedError(refused);
    const fields = schema.safeParse(reply.fields);
    if (!fields.success) throw this.#break(`its probe's answer to "${request.op}" is malformed`);
    return [fields.data, reply.bytes];
  }

  async send(request: Request, bytes?: Uint8Array): Promise<void> {
    await this.call(request, z.unknown(), bytes);
  }

  /** Fails every request, now and from now on, and closes the stream, which ends the container. */
  lose(why: string): void {
    this.#end(new DesktopLostError(`The desktop was lost: ${why}.`));
  }

  #break(why: string): DesktopLostError {
    return this.#end(new BrokenDesktopError(why));
  }

  #end(error: DesktopLostError): DesktopLostError {
    this.#lost ??= error;
    for (const pending of this.#waiting.splice(0)) pending.reject(this.#lost);
    this.#input.destroy();
    return this.#lost;
  }

  #receive(chunk: Buffer): void {
    if (this.#lost) return;
    this.#chunks.push(chunk);
    this.#held += chunk.length;
    while (this.#held >= this.#needed) {
      const data = Buffer.concat(this.#chunks);
      const jsonEnd = HEADER_BYTES + data.readUInt32BE(0);
      const end = jsonEnd + data.readUInt32BE(4);
      if (end > MOST_REPLY_BYTES) return void this.#break('its probe sent too long a reply');
      const whole = data.length >= end;
      const rest = whole ? data.subarray(end) : data;
      this.#chunks = [rest];
      this.#held = rest.length;
      this.#needed = whole ? HEADER_BYTES : end;
      if (whole) this.#deliver(data.toString('utf8', HEADER_BYTES, jsonEnd), data.subarray(jsonEnd, end));
    }
  }

  #deliver(json: string, bytes: Buffer): void {
    try {
      const fields: unknown = JSON.parse(json);
      // The container's end follows at once, and must not be taken for the cause.
      const { broken } = envelope.safeParse(fields).data ?? {};
      if (broken === undefined) this.#waiting.shift()?.resolve({ fields, bytes });
      else this.#break(broken);
    } catch (error) {
      this.#break(`its probe sent a broken reply (${messageOf(error)})`);
    }
  }
}
