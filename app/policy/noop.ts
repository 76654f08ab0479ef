import type { Agent } from '../model/agent.ts';

/** Stops at once. No task may reward it. */
export function noopAgent(): Agent {
  return { next: () => Promise.resolve({ action: { type: 'stop' } }) };
}
