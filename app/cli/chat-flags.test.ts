import { expect, test, vi } from 'vitest';
import { runCli } from '../testing/cli.ts';
import { startModelServer } from '../testing/model-server.ts';
import { scratchFolder } from '../testing/setup.ts';

vi.stubEnv('PROOFDESK_KEYCHAIN', 'off');

test.each([
  ['--model MODEL --max-cost 5', /needs the price of openai:scripted/],
  ['--model MODEL --price openai:typo=1,2', /no role uses that model/],
  ['--model MODEL --role boss=hunter2', /The roles are proposer/],
  ['--model openai:m@http://me:hunter2@HOST', /may hold no credentials/],
  ['--max-tokens 5', /Name one with --model/],
])('generate %s is refused before anything is sent', async (flags, message) => {
  const server = await startModelServer(() => 'silence');
  const given = flags.replace('MODEL', server.model()).replace('HOST', new URL(server.url).host).split(' ');
  const { status, json, stderr } = await runCli(scratchFolder(), 'generate', '--count', '1', ...given);
  expect({ status, ...json }).toEqual({ status: 2, error: expect.stringMatching(message) });
  expect(stderr).not.toContain('hunter2');
  expect(server.requests).toEqual([]);
});
