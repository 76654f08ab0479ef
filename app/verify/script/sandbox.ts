import { extname } from 'node:path';
import { MessageChannel, type MessagePort, receiveMessageOnPort, Worker } from 'node:worker_threads';

/** Operations are counted, so that a verdict does not depend on the machine. The time only stops what cannot be counted. */
export const SCRIPT_LIMITS = { operations: 50_000_000, bytes: 256 * 2 ** 20, seconds: 20 } as const;

export interface Request {
  source: string;
  /** The function's arguments, as a JSON list. Without them, the source is only compiled. */
  input?: string;
}

export type Reply = { json: string } | { error: string } | { limit: string };

let sandbox: { worker: Worker; port: MessagePort; done: Int32Array } | undefined;

function open() {
  const { port1: port, port2 } = new MessageChannel();
  const done = new Int32Array(new SharedArrayBuffer(4));
  const worker = new Worker(new URL(`./worker${extname(import.meta.filename)}`, import.meta.url), {
    workerData: { port: port2, done },
    transferList: [port2],
    execArgv: [],
    env: {},
  });
  worker.unref();
  port.unref();
  return { worker, port, done };
}

/** Blocks until the script ends. It runs on a thread of its own, so that one which is stuck can be stopped. */
export function runSandboxed(request: Request): Reply {
  const { worker, port, done } = (sandbox ??= open());
  Atomics.store(done, 0, 0);
  port.postMessage(request);
  Atomics.wait(done, 0, 0, SCRIPT_LIMITS.seconds * 1000);
  const reply = (receiveMessageOnPort(port)?.message as Reply | undefined) ?? {
    limit: `${SCRIPT_LIMITS.seconds} seconds`,
  };
  if ('limit' in reply) {
    // The interpreter may have been stopped anywhere, and never gives memory back.
    void worker.terminate();
    sandbox = undefined;
  }
  return reply;
}
