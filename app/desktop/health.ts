import { z } from 'zod';

export const healthSchema = z.object({
  exceeded: z.enum(['memory', 'processes', 'disk']).optional(),
  crashed: z.boolean(),
  terminal: z.boolean(),
});

export type Limit = NonNullable<z.infer<typeof healthSchema>['exceeded']>;

/** What has gone wrong in one desktop so far. */
export class Health {
  /** The limit that it reached. Only what runs inside can bring that about. */
  exceeded: Limit | undefined;
  /** What happened to an application. It may be the agent's doing, or a fault. */
  trouble: string | undefined;
  /** It has had a terminal, or has run an agent's script. The agent could then do anything, and differently each time. */
  hadShell = false;
  /** An application that had answered no longer does, and is not at work either. It will not come back. */
  isStuck = false;
  #answeredAtFirst: boolean | undefined;

  /** A program that was silent from the start is no sign of trouble. */
  noteTree(silent: 'busy' | 'idle' | undefined): void {
    this.#answeredAtFirst ??= silent === undefined;
    if (!silent || !this.#answeredAtFirst) return;
    this.trouble ??= 'an application hung';
    this.isStuck = silent === 'idle';
  }

  note({ exceeded, crashed, terminal }: z.infer<typeof healthSchema>): void {
    this.exceeded ??= exceeded;
    this.hadShell ||= terminal;
    if (crashed) this.trouble ??= 'an application crashed';
  }
}
