import { EventEmitter, once } from 'node:events';
import { type ChatSettings, totalUsage, type Usage } from '../../model/chat.ts';
import { CapReachedError } from './errors.ts';

export interface Ledger {
  /** What earlier attempts at the same job spent. */
  spent?: Usage | undefined;
  /** Store each usage here, and give their total as `spent` when the job resumes. */
  onSpend?: ((usage: Usage) => void) | undefined;
}

/** The caps of one job. A call starts only if they leave room for the most that it and those in flight can cost. */
export class Budget {
  readonly #caps: Pick<ChatSettings, 'maxCost' | 'maxTokens'>;
  readonly #onSpend: Ledger['onSpend'];
  readonly #held = new Set<Usage>();
  readonly #events = new EventEmitter<{ settled: [] }>().setMaxListeners(0);
  #spent: Usage;

  constructor(caps: Pick<ChatSettings, 'maxCost' | 'maxTokens'>, { spent, onSpend }: Ledger = {}) {
    this.#caps = caps;
    this.#spent = spent ?? totalUsage([]);
    this.#onSpend = onSpend;
  }

  get spent(): Usage {
    return this.#spent;
  }

  /** Holds room for one call. The function that it returns swaps that room for what the call used. */
  async reserve(most: Usage, signal: AbortSignal): Promise<(used: Usage) => void> {
    for (;;) {
      const cap = this.#capPassedBy([most]);
      if (cap) throw new CapReachedError(cap);
      if (!this.#capPassedBy([most, ...this.#held])) break;
      await once(this.#events, 'settled', { signal });
    }
    const held = { ...most };
    this.#held.add(held);
    return (used) => {
      this.#held.delete(held);
      this.#spent = totalUsage([this.#spent, used]);
      this.#events.emit('settled');
      this.#onSpend?.(used);
    };
  }

  #capPassedBy(calls: Usage[]): string | undefined {
    const { maxCost = Infinity, maxTokens = Infinity } = this.#caps;
    const total = totalUsage([this.#spent, ...calls]);
    const next = totalUsage(calls);
    const reached = (cap: string, measure: (usage: Usage) => number) =>
      `The cap of ${cap} is reached: ${measure(this.#spent)} spent, and the next call could take ${measure(next)}.`;
    if (tokensOf(total) > maxTokens) return reached(`${maxTokens} tokens`, tokensOf);
    if ((total.cost ?? 0) > maxCost)
      return reached(`${maxCost} in cost`, ({ cost }) => Number((cost ?? 0).toPrecision(4)));
    return undefined;
  }
}

function tokensOf({ inputTokens, outputTokens }: Usage): number {
  return inputTokens + outputTokens;
}
