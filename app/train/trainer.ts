import { spawn } from 'node:child_process';
import { join } from 'node:path';
import type { Readable, Writable } from 'node:stream';
import { messageOf, UserError } from '../model/errors.ts';
import { PROJECT } from '../setup/folders.js';
import {
  PROTOCOL,
  resultSchemas,
  trainerMessageSchema,
  type Result,
  type TrainerMessage,
  type Work,
} from './protocol.ts';
import { decodeFrames, encodeFrame } from './wire.ts';

/** A trainer that owes an answer and says nothing for this long is taken to be stuck. */
const SILENCE_MS = 5 * 60_000;
const KEPT_ERROR_CHARACTERS = 4000;

/** A byte stream to a trainer, wherever that runs. */
export interface Link {
  input: Writable;
  output: Readable;
  /** Settles once the trainer has gone, with its last words. */
  ended: Promise<string>;
  kill(): void;
}

export function localLink(python: string): Link {
  // -E and -s keep the user's own Python settings and packages out; -B leaves the installation unwritten.
  const child = spawn(python, ['-E', '-s', '-B', '-m', 'proofdesk_trainer'], {
    cwd: join(PROJECT, 'native', 'trainer'),
    env: { ...process.env, OMP_NUM_THREADS: '1' },
    // In a process group of its own, it does not get the terminal's Ctrl+C, and can still give a checkpoint.
    detached: process.platform !== 'win32',
    windowsHide: true,
  });
  let errors = '';
  child.stderr.setEncoding('utf8').on('data', (text: string) => {
    errors = (errors + text).slice(-KEPT_ERROR_CHARACTERS);
  });
  const ended = new Promise<string>((resolve) => {
    child.on('error', (error) => resolve(error.message));
    child.on('close', (status, signal) => resolve(`${signal ?? `exit status ${status}`}\n${errors}`.trim()));
  });
  return { input: child.stdin, output: child.stdout, ended, kill: () => child.kill('SIGKILL') };
}

/** The engine's end of the protocol. */
export class Trainer implements AsyncDisposable {
  readonly #link: Link;
  readonly #messages: AsyncGenerator;
  readonly #lost = new AbortController();
  #queue: Promise<unknown> = Promise.resolve();
  #fault: string | undefined;

  constructor(link: Link) {
    this.#link = link;
    this.#messages = decodeFrames(link.output);
    // A write to a dead trainer fails, and `ended` says why.
    link.input.on('error', () => {});
    void link.ended.then((lastWords) => {
      this.#lost.abort(
        new UserError(`The trainer stopped: ${this.#fault ? `${this.#fault}; ` : ''}${lastWords}`),
      );
    });
  }

  /** Aborted when the trainer has gone, with the cause as its reason. */
  get lost(): AbortSignal {
    return this.#lost.signal;
  }

  /** Work is done in the order in which it is offered. */
  run<Type extends keyof Work>(
    type: Type,
    work: Work[Type],
    onProgress?: (detail: string) => void,
  ): Promise<Result<Type>> {
    const result = this.#queue.then(async () => {
      try {
        const answer = await this.#exchange({ type, ...work }, onProgress);
        return resultSchemas[type].parse(answer) as Result<Type>;
      } catch (error) {
        if (!(error instanceof Closed)) this.#stop(messageOf(error));
        await this.#link.ended;
        throw this.lost.reason;
      }
    });
    this.#queue = result.catch(() => {});
    return result;
  }

  async #exchange(work: object, onProgress?: (detail: string) => void): Promise<unknown> {
    const pull = await this.#receive();
    if (pull.type !== 'pull') throw new Error(`it sent a ${pull.type} that nobody asked for`);
    if (pull.protocol !== PROTOCOL) throw new Error(`it speaks protocol ${pull.protocol}, not ${PROTOCOL}`);
    this.#link.input.write(encodeFrame(work));
    for (;;) {
      const message = await this.#receive();
      if (message.type === 'result') return message.result;
      if (message.type === 'pull') throw new Error('it asked for more work without giving a result');
      onProgress?.(message.detail);
    }
  }

  async #receive(): Promise<TrainerMessage> {
    const watchdog = setTimeout(() => this.#stop(`it was silent for ${SILENCE_MS / 1000} s`), SILENCE_MS);
    try {
      const { done, value } = await this.#messages.next();
      if (done) throw new Closed();
      return trainerMessageSchema.parse(value);
    } finally {
      clearTimeout(watchdog);
    }
  }

  #stop(fault: string): void {
    this.#fault ??= fault;
    this.#link.kill();
  }

  /** The trainer holds nothing that needs saving, so it is not waited for. */
  async [Symbol.asyncDispose](): Promise<void> {
    this.#link.kill();
    this.#link.output.destroy();
    await this.#link.ended;
  }
}

/** The trainer closed its end. It is on its way out, and its own last words are the cause. */
class Closed extends Error {}
