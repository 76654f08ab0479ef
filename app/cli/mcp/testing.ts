import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import type { RequestOptions } from '@modelcontextprotocol/sdk/shared/protocol.js';
import { CallToolResultSchema } from '@modelcontextprotocol/sdk/types.js';
import { expect, onTestFinished } from 'vitest';

const MAIN = join(import.meta.dirname, '..', 'main.ts');

export const MODEL_WRITTEN = join(import.meta.dirname, '../../../fixtures/tasks/model-written');

/** The SDK's own client on the real command. The test fails if anything but protocol reaches standard output. */
export async function startClient(
  workspace: string,
  { name = 'test-client', args = [] as string[], env = {} } = {},
) {
  const transport = new StdioClientTransport({
    command: process.execPath,
    args: [MAIN, '--workspace', workspace, 'mcp', ...args],
    env: { ...(process.env as Record<string, string>), ...env },
    stderr: 'ignore',
  });
  const errors: Error[] = [];
  const client = Object.assign(new Client({ name, version: '1' }), {
    onerror: (error: Error) => errors.push(error),
  });
  onTestFinished(async () => {
    await client.close();
    expect(errors).toEqual([]);
  });
  await client.connect(transport);

  async function call(tool: string, input: Record<string, unknown> = {}, options: RequestOptions = {}) {
    const patient = { onprogress() {}, resetTimeoutOnProgress: true, ...options };
    const result = await client.callTool({ name: tool, arguments: input }, undefined, patient);
    const { content, isError = false } = CallToolResultSchema.parse(result);
    return {
      isError,
      text: content.flatMap((part) => (part.type === 'text' ? [part.text] : [])).join('\n'),
      images: content.flatMap((part) => (part.type === 'image' ? [Buffer.from(part.data, 'base64')] : [])),
    };
  }
  return { client, call, pid: transport.pid ?? Number.NaN };
}
