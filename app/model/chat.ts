import { z } from 'zod';
import { messageOf, UserError } from './errors.ts';

export const PROVIDERS = ['openai', 'anthropic', 'ollama'] as const;
export type Provider = (typeof PROVIDERS)[number];

export const CHAT_LIMITS = {
  timeoutSeconds: 3600,
  outputTokens: 128_000,
  tokens: 1e12,
  cost: 1e6,
} as const;

export interface ModelName {
  provider: Provider;
  id: string;
  /** The server, where it is not the provider's own. */
  url?: string;
}

// A mistyped name or URL may hold a key, so no message here repeats what was given.

export function parseModelName(text: string): ModelName {
  const [, prefix, id, url] = /^([a-z]+):(\S+?)(?:@([a-z]+:\/\/\S*))?$/i.exec(text) ?? [];
  const provider = PROVIDERS.find((known) => known === prefix);
  if (!provider || id === undefined || id.includes('://') || /@[^@]*:/.test(id)) {
    throw new UserError(
      'Name a model as openai:NAME, anthropic:NAME or ollama:NAME. ' +
        'For a server of your own, add its URL: openai:NAME@http://localhost:8000/v1.',
    );
  }
  return url === undefined ? { provider, id } : { provider, id, url: parseServerUrl(url) };
}

export function parseServerUrl(text: string): string {
  const url = URL.parse(text);
  if (!url || !['http:', 'https:'].includes(url.protocol))
    throw new UserError("A model server's URL must start with http:// or https:// and name a host.");
  if (url.username || url.password || url.search || url.hash) {
    throw new UserError(
      "A model server's URL is stored, so it may hold no credentials, query or fragment. " +
        'Put the key in PROOFDESK_SERVER_KEY, or run `proofdesk key set URL`.',
    );
  }
  return url.href.replace(/\/+$/, '');
}

/** The name without its server, for records that may leave the workspace. */
export function shortModelName(text: string): string {
  const { provider, id } = parseModelName(text);
  return `${provider}:${id}`.slice(0, 200);
}

export const modelName = z
  .string()
  .max(2000)
  .superRefine((text, context) => {
    try {
      parseModelName(text);
    } catch (error) {
      context.addIssue({ code: 'custom', message: messageOf(error) });
    }
  });

const rate = z.number().min(0).max(CHAT_LIMITS.cost);

/** How one job talks to its models. It is stored, so it holds no key. */
export const chatSettingsSchema = z.strictObject({
  /** Money for a million tokens. A price that names no model is that of all the others. */
  prices: z
    .array(z.strictObject({ model: modelName.optional(), input: rate, output: rate }))
    .max(20)
    .optional(),
  maxCost: z.number().positive().max(CHAT_LIMITS.cost).optional(),
  maxTokens: z.int().min(1).max(CHAT_LIMITS.tokens).optional(),
  maxOutputTokens: z.int().min(1).max(CHAT_LIMITS.outputTokens).optional(),
  timeoutSeconds: z.number().positive().max(CHAT_LIMITS.timeoutSeconds).optional(),
  /** Sends no images. */
  textOnly: z.boolean().optional(),
});

export type ChatSettings = z.infer<typeof chatSettingsSchema>;

export interface Price {
  input: number;
  output: number;
}

export function priceOf({ prices = [] }: ChatSettings, name: string): Price | undefined {
  return (
    prices.findLast(({ model }) => model === name) ??
    prices.findLast(({ model }) => model === shortModelName(name)) ??
    prices.findLast(({ model }) => model === undefined)
  );
}

export interface Usage {
  calls: number;
  inputTokens: number;
  outputTokens: number;
  /** Null where a model has no price. */
  cost: number | null;
  ms: number;
}

export function totalUsage(parts: readonly Usage[]): Usage {
  const total: Usage = { calls: 0, inputTokens: 0, outputTokens: 0, cost: 0, ms: 0 };
  for (const { calls, inputTokens, outputTokens, cost, ms } of parts) {
    total.calls += calls;
    total.inputTokens += inputTokens;
    total.outputTokens += outputTokens;
    total.cost = total.cost === null || cost === null ? null : total.cost + cost;
    total.ms += ms;
  }
  return total;
}

export interface ChatMessage {
  role: 'user' | 'assistant';
  text: string;
  /** PNG files, in a user's message. They are left out for a model that takes only text. */
  images?: readonly Uint8Array[] | undefined;
}

/** One request as it was sent, and what came of it. */
export interface ChatCall {
  model: string;
  system: string;
  messages: readonly ChatMessage[];
  reply?: string;
  /** Why there is no reply, or why it could not be used. */
  error?: string;
  usage: Usage;
}
