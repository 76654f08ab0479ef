import { expect, test } from 'vitest';
import { modelName, parseModelName } from '../../model/chat.ts';
import { findEndpoint } from './endpoint.ts';
import { type Environment, systemKeychain } from './keys.ts';

// Finding an endpoint sends nothing.

function find(name: string, env: Environment = {}, stored: Record<string, string> = {}) {
  const keychain = {
    ...systemKeychain({ PROOFDESK_KEYCHAIN: 'off' }),
    get: (account: string) => Promise.resolve(stored[account]),
  };
  return findEndpoint(parseModelName(name), { env, keychain });
}

test('a model id may hold colons, slashes and an at sign', () => {
  expect(parseModelName('ollama:qwen3:8b')).toEqual({ provider: 'ollama', id: 'qwen3:8b' });
  expect(parseModelName('openai:@org/model@2025@http://server.test:8000/v1/')).toEqual({
    provider: 'openai',
    id: '@org/model@2025',
    url: 'http://server.test:8000/v1',
  });
});

test.each([
  'hunter2',
  'openai:',
  'other:hunter2',
  'openai:m@http://user:hunter2@server.test/v1',
  'openai:m@user:hunter2@server.test/v1',
  'openai:m@http://server.test/v1?key=hunter2',
  'openai:m@ftp://server.test/hunter2',
  'openai:http://user:hunter2@server.test',
])('%s is refused without being repeated', (name) => {
  const { error } = modelName.safeParse(name);
  expect(error?.message).toMatch(/Name a model|server's URL/);
  expect(error?.message).not.toContain('hunter2');
});

test('the environment comes before the keychain', async () => {
  expect(await find('openai:m', { OPENAI_API_KEY: 'a\n' }, { openai: 'b' })).toMatchObject({ key: 'a' });
  expect(await find('openai:m', {}, { openai: 'b' })).toMatchObject({ key: 'b' });
  await expect(find('anthropic:m', {}, { openai: 'b' })).rejects.toThrow(/Set ANTHROPIC_API_KEY/);
  await expect(find('openai:m', { OPENAI_API_KEY: 'a\nb' })).rejects.toThrow(/^OPENAI_API_KEY is not a key/);
});

test('each key goes only to the server that it was given for', async () => {
  const stored = { openai: 'provider', 'http://one.test': 'one' };
  expect(await find('openai:m@http://one.test', {}, stored)).toMatchObject({
    url: 'http://one.test/v1',
    key: 'one',
  });
  expect(
    (await find('openai:m@http://two.test', { OPENAI_API_KEY: 'provider' }, stored)).key,
  ).toBeUndefined();
  expect((await find('openai:m', { OPENAI_BASE_URL: 'http://two.test' }, stored)).key).toBeUndefined();
  expect((await find('ollama:m', { PROOFDESK_SERVER_KEY: 'server' }, stored)).key).toBeUndefined();
  expect(
    await find('anthropic:m', { ANTHROPIC_BASE_URL: 'http://two.test/proxy', ANTHROPIC_API_KEY: 'proxy' }),
  ).toMatchObject({ url: 'http://two.test/proxy/v1', key: 'proxy' });
});

test('without a keychain, reading finds nothing and writing says what to do', async () => {
  const keychain = systemKeychain({ PROOFDESK_KEYCHAIN: 'off' });
  expect(await keychain.get('openai')).toBeUndefined();
  await expect(keychain.set('openai', 'key')).rejects.toThrow(/Put the key in the environment/);
});
