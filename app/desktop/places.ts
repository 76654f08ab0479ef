/** A counting semaphore that serves in order, and whose waiters can be aborted. */
export class Places {
  readonly #waiting = new Set<() => void>();
  #free: number;

  constructor(count: number) {
    this.#free = count;
  }

  async take(signal?: AbortSignal): Promise<void> {
    signal?.throwIfAborted();
    if (this.#free > 0) {
      this.#free -= 1;
      return;
    }
    const { promise, resolve, reject } = Promise.withResolvers<void>();
    // A signal of its own keeps thousands of waiters from piling listeners on the caller's.
    const own = AbortSignal.any(signal ? [signal] : []);
    const leave = () => {
      this.#waiting.delete(resolve);
      reject(own.reason);
    };
    own.addEventListener('abort', leave);
    this.#waiting.add(resolve);
    await promise.finally(() => own.removeEventListener('abort', leave));
  }

  give(): void {
    const [next] = this.#waiting;
    if (!next) {
      this.#free += 1;
      return;
    }
    this.#waiting.delete(next);
    next();
  }
}
