import { APICallError } from '@ai-sdk/provider';
import { messageOf } from '../../model/errors.ts';
import type { Endpoint } from './endpoint.ts';
import { redact } from './keys.ts';

/** What to do about a failed request. The error itself is dropped: it holds the server's words, unredacted. */
export interface Failure {
  /** `busy` and `passing` are worth a retry; `refused` may be worth one with a plainer request. */
  kind: 'busy' | 'passing' | 'no-images' | 'no-schema' | 'too-long' | 'refused' | 'final';
  detail: string;
  retryAfterMs?: number | undefined;
}

const MAX_DETAIL_CHARACTERS = 500;

// Servers agree on no code for these, and llama.cpp gives some of them status 500.
const TOO_LONG = /context.(length|size|window)|prompt is too long|maximum model length|too many tokens/i;
const NO_IMAGES = /image|vision|multi-?modal|mmproj/i;
const NO_SCHEMA = /schema|response_format|output_config|grammar|guided|tool_choice/i;

export function failureOf(error: unknown, { key, keyHint }: Endpoint): Failure {
  const tidy = (text: string) => redact(text, key).replaceAll(/\s+/g, ' ').slice(0, MAX_DETAIL_CHARACTERS);
  if (!APICallError.isInstance(error) || error.statusCode === undefined)
    return { kind: 'passing', detail: tidy(messageOf(error)) };

  const { statusCode: status, responseBody: body = '', responseHeaders: headers = {} } = error;
  // These replies quote parts of the key, which no search for the whole would find.
  if (status === 401 || status === 403)
    return { kind: 'final', detail: `HTTP ${status}: the key was refused. ${keyHint}` };
  if (status < 300) return { kind: 'passing', detail: 'The answer is not in the format of this API.' };
  if (status < 400)
    return { kind: 'final', detail: `HTTP ${status}: redirects are not followed. Give the final URL.` };

  const detail = `HTTP ${status}: ${tidy(error.data === undefined && body ? body : error.message)}`;
  return { kind: kindOf(status, body), detail, retryAfterMs: retryAfterOf(headers) };
}

function kindOf(status: number, body: string): Failure['kind'] {
  if (status === 402 || /insufficient_quota/.test(body)) return 'final';
  if ([429, 503, 529].includes(status)) return 'busy';
  if (status === 413 || TOO_LONG.test(body)) return 'too-long';
  if ([400, 415, 422, 500, 501].includes(status)) {
    if (NO_IMAGES.test(body)) return 'no-images';
    if (NO_SCHEMA.test(body)) return 'no-schema';
  }
  if (status === 408 || status === 409 || status >= 500) return 'passing';
  return status === 400 || status === 422 ? 'refused' : 'final';
}

export function retryAfterOf(headers: Record<string, string>, now = Date.now()): number | undefined {
  const { 'retry-after-ms': exact, 'retry-after': after } = headers;
  const readings = [Number(exact || NaN), Number(after || NaN) * 1000, Date.parse(after ?? '') - now];
  const ms = readings.find(Number.isFinite);
  return ms === undefined ? undefined : Math.max(0, ms);
}
