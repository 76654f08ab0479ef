import { setTimeout as sleep } from 'node:timers/promises';

/** Holds back every worker that uses one server, once it has told any of them to wait. */
export class Pace {
  #openAt = 0;

  hold(ms: number): void {
    this.#openAt = Math.max(this.#openAt, performance.now() + ms);
  }

  get held(): boolean {
    return performance.now() < this.#openAt;
  }

  async wait(signal: AbortSignal): Promise<void> {
    while (this.held) {
      // Workers that all came back in the same instant would trip the limit again.
      const ms = (this.#openAt - performance.now()) * (1 + Math.random() / 10);
      await sleep(Math.ceil(ms), undefined, { signal });
    }
  }
}
