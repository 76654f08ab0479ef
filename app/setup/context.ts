import { createInterface } from 'node:readline/promises';

/** What set-up is given by the front that asks for it. */
export interface SetupContext {
  say(message: string): void;
  /** Asked before anything changes the system outside the cache folder. */
  consent(question: string): Promise<boolean>;
  signal?: AbortSignal;
}

/** Speaks on standard error. Consent comes from `yes`, from `CI=true`, or from a prompt on a terminal. */
export function defaultSetupContext(options: { yes?: boolean; signal?: AbortSignal } = {}): SetupContext {
  const { yes, signal } = options;
  return {
    say,
    signal,
    async consent(question) {
      if (yes || /^(true|1)$/i.test(process.env.CI ?? '')) {
        say(`${question} Yes (${yes ? '--yes' : 'CI=true'}).`);
        return true;
      }
      if (process.stdin.isTTY) return prompt(question, signal);
      say(`${question} No, as there is no terminal to ask on. Pass --yes to agree.`);
      return false;
    },
  };
}

function say(message: string): void {
  process.stderr.write(`${message}\n`);
}

async function prompt(question: string, signal?: AbortSignal): Promise<boolean> {
  // Without `terminal: false`, readline would take Ctrl+C for itself.
  using lines = createInterface({ input: process.stdin, output: process.stderr, terminal: false });
  const endOfInput = new Promise<string>((resolve) => lines.once('close', () => resolve('')));
  const answer = await Promise.race([lines.question(`${question} [y/N] `, { signal }), endOfInput]);
  return /^y(es)?$/i.test(answer.trim());
}
