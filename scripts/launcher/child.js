import { spawn } from 'node:child_process';
import { constants } from 'node:os';

/** @type {NodeJS.Signals[]} */
const STOP_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'];
/** npm repeats every signal that it gets, so two of a kind this close together are one request. */
const REPEAT_MS = 1000;

/** From now on, a request to stop aborts `signal` instead of ending this process. */
export function watchForStop() {
  const controller = new AbortController();
  /** @type {NodeJS.Signals | null} */
  let received = null;
  for (const name of STOP_SIGNALS) {
    process.on(name, () => {
      received ??= name;
      controller.abort();
    });
  }
  return { signal: controller.signal, received: () => received };
}

/**
 * The status that a shell reports for a process that a signal ended.
 * @param {NodeJS.Signals | null} signal
 */
export function exitStatusOf(signal) {
  return signal ? 128 + constants.signals[signal] : 1;
}

/**
 * Starts a program in the foreground. Each request to stop reaches it exactly once, because a second one
 * would cut its clean-up short.
 * @param {[string, ...string[]]} argv
 * @param {import('node:child_process').SpawnOptions} [options]
 */
export function startChild([program, ...args], options = {}) {
  const child = spawn(program, args, { stdio: 'inherit', ...options });
  const stopForwarding = forwardSignals(child);
  /** @type {Promise<number>} */
  const ended = new Promise((resolve, reject) => {
    child.once('error', reject);
    child.once('exit', (code, signal) => resolve(code ?? exitStatusOf(signal)));
  });
  return { child, status: ended.finally(stopForwarding) };
}

/** @param {import('node:child_process').ChildProcess} child */
function forwardSignals(child) {
  // A Windows console tells every process by itself, and `kill` there allows no clean-up.
  if (process.platform === 'win32') return () => {};

  /** @type {Map<NodeJS.Signals, number>} */
  const delivered = new Map();
  const witness = startWitness((signal) => delivered.set(signal, performance.now()));
  /** @param {NodeJS.Signals} signal */
  const forward = (signal) => {
    void witness.settled().then(() => {
      if (performance.now() - (delivered.get(signal) ?? -Infinity) < REPEAT_MS) return;
      delivered.set(signal, performance.now());
      child.kill(signal);
    });
  };
  for (const name of STOP_SIGNALS) process.on(name, forward);
  return () => {
    for (const name of STOP_SIGNALS) process.off(name, forward);
    witness.stop();
  };
}

/**
 * Ctrl+C goes to the whole process group, the child included; `kill PID` goes to this process alone. A
 * handler cannot tell them apart, but an idle `cat` in the group dies of the first and survives the second.
 * Moving the child out of the group instead would cost it the terminal, which sudo needs.
 * @param {(signal: NodeJS.Signals) => void} onGroupSignal
 */
function startWitness(onGroupSignal) {
  /** @type {(() => void)[]} */
  const waiting = [];
  const answer = () => waiting.splice(0).forEach((resolve) => resolve());
  let stopped = false;
  let cat = start();

  function start() {
    const started = spawn('/bin/cat', { stdio: ['pipe', 'pipe', 'ignore'] });
    started.stdin.on('error', () => {});
    started.stdout.on('data', answer);
    started.once('error', () => (stopped = true));
    started.once('exit', (_code, signal) => {
      if (signal) onGroupSignal(signal);
      if (signal && !stopped) cat = start();
      else stopped = true;
      answer();
    });
    return started;
  }

  return {
    /** Resolves once the witness has echoed, or its death has been reported. @returns {Promise<void>} */
    settled: () =>
      new Promise((resolve) => {
        waiting.push(resolve);
        if (stopped) answer();
        else cat.stdin.write('.');
      }),
    stop: () => {
      stopped = true;
      cat.stdin.end();
    },
  };
}
