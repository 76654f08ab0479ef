import { setTimeout as sleep } from 'node:timers/promises';
import { Agent, getGlobalDispatcher, setGlobalDispatcher } from 'undici';
import { describe, expect, onTestFinished, test } from 'vitest';
import { z } from 'zod';
import { type ChatCall, type ChatSettings, totalUsage, type Usage } from '../../model/chat.ts';
import { type Dialect, startModelServer } from '../../testing/model-server.ts';
import { retryAfterOf } from './failure.ts';
import {
  CapReachedError,
  ChatModels,
  type ChatOptions,
  MalformedReplyError,
  ModelUnavailableError,
  PromptTooLongError,
} from './model.ts';

const KEY = 'sk-test/0123456789+abcdef';
const GOOD = { json: { answer: 4 } };
const PICTURE = [Uint8Array.of(137, 80, 78, 71)];

describe.each<Dialect>(['openai', 'anthropic'])('the %s wire format', (dialect) => {
  async function open(
    script: Parameters<typeof startModelServer>[0],
    settings: ChatSettings = {},
    options: ChatOptions = {},
  ) {
    const server = await startModelServer(script);
    const models = new ChatModels(settings, { env: { PROOFDESK_SERVER_KEY: KEY }, backoffMs: 1, ...options });
    const model = await models.open(server.model(dialect));
    const calls: ChatCall[] = [];
    const ask = (images?: Uint8Array[], signal = new AbortController().signal) =>
      model.ask({
        name: 'sum',
        system: 'You add.',
        messages: [{ role: 'user', text: '2 + 2', images }],
        schema: z.strictObject({ answer: z.int() }),
        signal,
        onCall: (call) => calls.push(call),
      });
    return { ...server, models, calls, ask };
  }

  test('sends text, images, schema and key, and prices the reply', async () => {
    const { ask, requests } = await open(() => GOOD, { prices: [{ input: 3, output: 15 }] });
    expect(await ask(PICTURE)).toMatchObject({
      value: { answer: 4 },
      usage: { calls: 1, inputTokens: 100, outputTokens: 20, cost: 0.0006 },
    });
    expect(requests).toMatchObject([{ dialect, messages: ['2 + 2'], images: 1, structured: true }]);
    expect(requests[0]?.headers).toMatchObject(
      dialect === 'openai' ? { authorization: `Bearer ${KEY}` } : { 'x-api-key': KEY },
    );
  });

  test('says what was wrong with a reply, and finds JSON in prose', async () => {
    const { ask, requests } = await open((_, index) =>
      index === 0
        ? { json: { answer: 'four' } }
        : { text: '<think>{?}</think>So:\n```json\n{"answer": 4}\n```' },
    );
    expect(await ask()).toMatchObject({ value: { answer: 4 }, usage: { calls: 2, cost: null } });
    expect(requests[1]?.messages.at(-1)).toMatch(/answer: .*expected number/);
  });

  test('gives up after three unusable replies', async () => {
    const { ask, calls } = await open(() => ({ text: '{"answer": 44', cutOff: true }));
    await expect(ask()).rejects.toThrow(MalformedReplyError);
    expect(calls.map(({ error }) => error)).toEqual(Array(3).fill(expect.stringContaining('cut off')));
  });

  test('drops a schema and images that the server refuses, and remembers', async () => {
    const { ask, requests } = await open(({ structured, images }) => {
      if (structured) return { status: 400, message: 'Unknown field.' };
      return images ? { status: 500, message: 'image input is not supported' } : GOOD;
    });
    await ask(PICTURE);
    await ask(PICTURE);
    expect(requests.map(({ structured, images }) => [structured, images])).toEqual([
      [true, 1],
      [false, 1],
      [false, 0],
      [false, 0],
    ]);
    expect(requests.at(-1)?.system).toContain('"answer"');
  });

  test('a 429 holds back every worker for as long as it says', async () => {
    const { ask, requests, calls } = await open((_, index) =>
      index === 0 ? { status: 429, message: 'Slow down.', headers: { 'retry-after': '0.4' } } : GOOD,
    );
    const first = ask();
    await expect.poll(() => calls.length, { interval: 5 }).toBe(1);
    await Promise.all([first, ask(), ask()]);
    const [refused, ...later] = requests.map(({ at }) => at);
    expect(later).toHaveLength(3);
    expect(Math.min(...later) - (refused ?? NaN)).toBeGreaterThanOrEqual(400);
  });

  test('a server that never answers is an outage, and its calls count as spent', async () => {
    const { ask, models } = await open(() => 'silence', { timeoutSeconds: 0.03 });
    await expect(ask()).rejects.toThrow(/failed 4 times. There was no answer in 0.03 s/);
    expect(models.spent.calls).toBe(4);
    expect(models.spent.inputTokens).toBeGreaterThan(0);
  });

  test.each([
    [404, 'No such model.', {}, ModelUnavailableError],
    [429, 'insufficient_quota', {}, ModelUnavailableError],
    [429, 'Come back tomorrow.', { 'retry-after': '86400' }, ModelUnavailableError],
    [307, 'Moved.', { location: '/v1/messages' }, ModelUnavailableError],
    [400, 'The request exceeds the available context size.', {}, PromptTooLongError],
  ])('does not retry %i %s', async (status, message, headers, kind) => {
    const { ask, requests } = await open(() => ({ status, message, headers }));
    await expect(ask()).rejects.toThrow(kind);
    expect(requests).toHaveLength(1);
  });

  test('a cancel ends the wait for a rate limit', async () => {
    const { ask, calls } = await open(() => ({
      status: 429,
      message: '',
      headers: { 'retry-after': '500' },
    }));
    const cancel = new AbortController();
    const asking = ask(undefined, cancel.signal);
    await expect.poll(() => calls.length, { interval: 5 }).toBe(1);
    cancel.abort(new Error('cancelled'));
    await expect(asking).rejects.toThrow('cancelled');
    expect(calls).toHaveLength(1);
  });

  test.each([{ maxTokens: 1000 }, { maxCost: 0.001 }])('20 workers and a resume keep to %o', async (cap) => {
    const settings = { ...cap, maxOutputTokens: 100, prices: [{ input: 1, output: 1 }] };
    const ledger: Usage[] = [];
    const script = () => sleep(10, { ...GOOD, tokens: [50, 100] as [number, number] });
    const first = await open(script, settings, { onSpend: (usage) => ledger.push(usage) });
    const results = await Promise.allSettled(Array.from({ length: 20 }, () => first.ask()));
    expect(first.requests.length).toBeGreaterThanOrEqual(5);
    expect(first.requests.length * 150).toBeLessThanOrEqual(1000);
    expect(results.filter(({ status }) => status === 'fulfilled')).toHaveLength(first.requests.length);

    const resumed = await open(script, settings, { spent: totalUsage(ledger) });
    await expect(resumed.ask()).rejects.toThrow(CapReachedError);
    expect(resumed.requests).toEqual([]);
  });

  test('an echoed key reaches no record and no error', async () => {
    const echo = `${KEY} ${encodeURIComponent(KEY)} ${btoa(KEY)}`;
    const replies = [{ status: 502, message: echo }, { text: echo }];
    const { ask, calls } = await open(
      (_, index) => replies[index] ?? { status: 401, message: KEY.slice(0, 18) },
    );
    const error = await ask().catch((thrown: unknown) => thrown);
    expect(String(error)).toContain('the key was refused. Set PROOFDESK_SERVER_KEY');
    expect(calls[1]?.reply).toBe('[key] [key] [key]');
    expect(JSON.stringify([calls, String(error)])).not.toMatch(/0123456789|c2stdGVzd/);
  });

  test("a provider's key does not go to a server that is named by URL", async () => {
    const env = { OPENAI_API_KEY: KEY, ANTHROPIC_API_KEY: KEY, PROOFDESK_KEYCHAIN: 'off' };
    const { ask, requests } = await open(() => GOOD, {}, { env });
    await ask();
    expect(JSON.stringify(requests)).not.toContain(KEY);
  });

  test('a cap on cost needs a price', async () => {
    const prices = [{ model: 'openai:other', input: 1, output: 1 }];
    await expect(open(() => GOOD, { maxCost: 5, prices })).rejects.toThrow(/needs the price of/);
  });
});

test("a slow model is not cut off by the HTTP client's own limit", async () => {
  const usual = getGlobalDispatcher();
  setGlobalDispatcher(new Agent({ headersTimeout: 1 }));
  onTestFinished(() => setGlobalDispatcher(usual));
  const server = await startModelServer(() => sleep(1500, GOOD));
  const model = await new ChatModels({}, { env: { PROOFDESK_SERVER_KEY: KEY } }).open(server.model());
  const messages = [{ role: 'user', text: '2 + 2' } as const];
  const signal = new AbortController().signal;
  const { usage } = await model.ask({ name: 'sum', system: '', messages, schema: z.object({}), signal });
  expect(usage.calls).toBe(1);
});

test('Retry-After is read as milliseconds, seconds or a date', () => {
  expect(retryAfterOf({ 'retry-after-ms': '250', 'retry-after': '1' })).toBe(250);
  expect(retryAfterOf({ 'retry-after': '2' })).toBe(2000);
  expect(retryAfterOf({ 'retry-after': new Date(9000).toUTCString() }, 4000)).toBe(5000);
  expect(retryAfterOf({ 'retry-after': 'soon' })).toBeUndefined();
});
