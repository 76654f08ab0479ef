import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { globSync, readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';

/** Asks again and again until there is an answer. */
export async function until<T>(
  what: string,
  ask: () => T | undefined | false | Promise<T | undefined | false>,
  seconds = 180,
): Promise<T> {
  for (const deadline = performance.now() + seconds * 1000; performance.now() < deadline; await sleep(50)) {
    const answer = await ask();
    if (answer !== undefined && answer !== false) return answer;
  }
  throw new Error(`Waited ${seconds} s in vain for ${what}.`);
}

function readOrNothing(path: string): string {
  try {
    return readFileSync(path, 'utf8');
  } catch {
    return '';
  }
}

/** Empty once the process has ended. */
export function commandOf(pid: number): string {
  return readOrNothing(`/proc/${pid}/cmdline`).replaceAll('\0', ' ');
}

/** It may have ended by itself meanwhile. Says whether it had not. */
export function signal(pid: number, name: NodeJS.Signals): boolean {
  try {
    return process.kill(pid, name);
  } catch {
    return false;
  }
}

/** A Node program that is ready once it has printed a line, and can be killed and started again. */
export class Program implements AsyncDisposable {
  /** The end of what it has written to standard error, over all of its lives. */
  log = '';
  readonly #args: () => string[];
  readonly #env: NodeJS.ProcessEnv;
  #child: ChildProcess | undefined;

  constructor(args: () => string[], env: NodeJS.ProcessEnv = {}) {
    this.#args = args;
    this.#env = env;
  }

  get pid(): number {
    return this.#child?.pid ?? Number.NaN;
  }

  get isRunning(): boolean {
    return this.#child?.exitCode === null && this.#child.signalCode === null;
  }

  get children(): number[] {
    return globSync(`/proc/${this.pid}/task/*/children`)
      .flatMap((path) => readOrNothing(path).split(' '))
      .filter(Boolean)
      .map(Number);
  }

  async start(): Promise<string> {
    const child = spawn(process.execPath, this.#args(), { env: { ...process.env, ...this.#env } });
    this.#child = child;
    child.stderr
      .setEncoding('utf8')
      .on('data', (text: string) => (this.log = (this.log + text).slice(-20_000)));
    const [line]: unknown[] = await Promise.race([
      once(child.stdout.setEncoding('utf8'), 'data'),
      once(child, 'exit'),
    ]);
    if (!this.isRunning) throw new Error(`${this.#args().join(' ')} did not start: ${this.log}`);
    return String(line).trim();
  }

  async end(name: NodeJS.Signals): Promise<void> {
    if (!this.#child || !this.isRunning) return;
    this.#child.kill(name);
    await once(this.#child, 'exit');
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.end('SIGTERM');
  }
}
