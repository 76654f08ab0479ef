import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Duplex } from 'node:stream';
import { z } from 'zod';
import { messageOf } from '../model/errors.ts';
import type { EvidenceItem } from '../model/evidence.ts';
import { linesOf } from '../model/streams.ts';
import { PROJECT } from '../setup/folders.js';
import type { Container } from './container.ts';
import { DesktopLostError } from './errors.ts';

export const EVALUATOR_LAYER = 'evaluator';
const PYTHON = '/opt/evaluator/python/bin/python';
const MOST_CHARACTERS = 64 * 2 ** 20;
/** The evaluator ends a job by itself well before this, unless the job's own code has stopped it from doing so. */
const LIMIT_MS = 300_000;

const messageSchema = z.union([
  z.object({
    request: z.object({
      method: z.enum(['GET', 'POST']),
      path: z.string().startsWith('/'),
      type: z.string(),
      body: z.base64(),
    }),
  }),
  z.object({ report: z.json(), last: z.boolean().optional() }),
]);

/** Answers a request of OSWorld's guest protocol. Only the path of its address counts. */
export type Answer = (request: Request) => Promise<Response>;

interface Companion {
  container: Container;
  remove(): Promise<void>;
}

/** Runs other people's Python in a container with no network, from which it reaches one guest and nothing else. */
export class SealedEvaluator {
  readonly #answer: Answer;
  readonly #start: () => Promise<Companion>;
  #companion: Promise<Companion> | undefined;
  #program: { stream: Duplex; lines: AsyncGenerator<string, void> } | undefined;

  constructor(answer: Answer, start: () => Promise<Companion>) {
    this.#answer = answer;
    this.#start = start;
  }

  /** Gives the evaluator's report as a JSON file. Jobs must not overlap. */
  async run(job: string): Promise<EvidenceItem> {
    const { container } = await (this.#companion ??= this.#start());
    const timer = setTimeout(() => this.#program?.stream.destroy(), LIMIT_MS);
    try {
      const { stream, lines } = (this.#program ??= await startProgram(container));
      for (let reply: object = { job }; ;) {
        stream.write(`${JSON.stringify(reply)}\n`);
        const { value: line } = await lines.next();
        if (line === undefined) throw new Error('it ended without a report');
        const message = messageSchema.parse(JSON.parse(line));
        if ('request' in message) reply = await this.#relay(message.request);
        else {
          if (message.last) this.#program = void stream.destroy();
          return { kind: 'file', base64: Buffer.from(JSON.stringify(message.report)).toString('base64') };
        }
      }
    } catch (error) {
      const lost = new DesktopLostError(`The sealed evaluator was lost: ${messageOf(error)}`, {
        cause: error,
      });
      // A file that the agent made can use up the evaluator's memory.
      const explained = await container.explain(lost);
      await this.close();
      throw explained;
    } finally {
      clearTimeout(timer);
    }
  }

  async close(): Promise<void> {
    const companion = this.#companion;
    this.#program?.stream.destroy();
    [this.#companion, this.#program] = [undefined, undefined];
    await (await companion?.catch(() => undefined))?.remove();
  }

  async #relay({ method, path, type, body }: { method: string; path: string; type: string; body: string }) {
    const sent = {
      method,
      headers: { 'content-type': type },
      ...(method === 'POST' && { body: Buffer.from(body, 'base64') }),
    };
    const response = await this.#answer(new Request(`http://guest${path}`, sent));
    // A lost desktop must not look like a missing file.
    if (response.status === 503) throw new Error(await response.text());
    const bytes = Buffer.from(await response.arrayBuffer());
    return {
      status: response.status,
      type: response.headers.get('content-type') ?? '',
      body: bytes.toString('base64'),
    };
  }
}

async function startProgram(container: Container) {
  const source = readFileSync(join(PROJECT, 'native', 'osworld', 'evaluate.py'), 'utf8');
  const stream = await container.converse([PYTHON, '-I', '-X', 'utf8', '-c', source]);
  return { stream, lines: linesOf(stream.setEncoding('utf8'), MOST_CHARACTERS, 'it wrote without end') };
}
