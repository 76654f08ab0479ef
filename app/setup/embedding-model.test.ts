import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { expect, test } from 'vitest';
import { recordingSetup, scratchFolder } from '../testing/setup.ts';
import { embeddingModelFolder, ensureEmbeddingModel } from './embedding-model.ts';

test.each([
  [200, 'is not the file that was expected'],
  [403, 'the hub answered 403'],
])('a hub that answers %i with a sign-in page leaves nothing in the cache', async (status, cause) => {
  await using hub = createServer((_, response) => response.writeHead(status).end('<h1>Sign in</h1>'));
  await once(hub.listen(0, '127.0.0.1'), 'listening');
  const env = {
    PROOFDESK_CACHE: scratchFolder(),
    HF_ENDPOINT: `http://127.0.0.1:${(hub.address() as AddressInfo).port}`,
  };
  await expect(ensureEmbeddingModel(recordingSetup(), env)).rejects.toThrow(cause);
  expect(existsSync(embeddingModelFolder(env))).toBe(false);
});
