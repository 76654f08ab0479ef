import { note } from './invocation.ts';

/** One Ctrl+C can arrive several times: from the terminal, and again from each launcher that passes it on. */
const ECHO_MS = 500;

/** The first signal asks for a clean stop. A later one exits at once. */
export function stopSignal(): AbortSignal {
  const controller = new AbortController();
  let firstAt = 0;
  const onSignal = () => {
    if (!controller.signal.aborted) {
      firstAt = performance.now();
      controller.abort();
      note('\nStopping. Press Ctrl+C again to exit at once.');
    } else if (performance.now() - firstAt > ECHO_MS) process.exit(2);
  };
  for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(name, onSignal);
  return controller.signal;
}

export function untilAborted(signal: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    if (signal.aborted) resolve();
    else signal.addEventListener('abort', () => resolve(), { once: true });
  });
}
