import { stripVTControlCharacters } from 'node:util';

/**
 * @typedef {object} Reporter
 * @property {(message: string) => void} say Tells the user what is going on.
 * @property {AbortSignal} [signal]
 */

const SHOW_EVERY_MS = 5000;
const KEPT_LINES = 15;

/**
 * Follows a long step that may print a flood or nothing. The user sees its newest line every few seconds,
 * and its last lines are kept to explain a failure.
 * @param {Reporter} reporter
 */
export function followOutput(reporter) {
  const started = performance.now();
  /** @type {string[]} */
  let lines = [];
  const timer = setInterval(() => {
    const seconds = Math.round((performance.now() - started) / 1000);
    reporter.say(`  ${seconds} s: ${lines.at(-1)?.slice(0, 100) ?? 'working'}`);
  }, SHOW_EVERY_MS);
  return {
    /** @param {string} text */
    add: (text) => {
      const added = stripVTControlCharacters(text)
        .split(/[\r\n]+/)
        .map((line) => line.trim());
      lines = [...lines, ...added.filter(Boolean)].slice(-KEPT_LINES);
    },
    tail: () => lines.join('\n'),
    stop: () => clearInterval(timer),
  };
}
