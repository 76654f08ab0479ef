import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';

export type Dialect = 'openai' | 'anthropic';

export interface SeenRequest {
  dialect: Dialect;
  model: string;
  system: string;
  /** The text of the other messages. */
  messages: string[];
  images: number;
  /** Whether the server was asked to enforce a schema. */
  structured: boolean;
  headers: IncomingHttpHeaders;
  at: number;
}

export type ScriptedReply =
  | { json: unknown; tokens?: [input: number, output: number] }
  | { text: string; tokens?: [input: number, output: number]; cutOff?: boolean }
  | { status: number; message: string; headers?: Record<string, string> }
  | 'silence';

type Script = (request: SeenRequest, index: number) => ScriptedReply | Promise<ScriptedReply>;
type Content = string | { type: string; text?: string }[];

interface Body {
  model: string;
  system?: Content;
  messages: { role: string; content: Content }[];
  response_format?: unknown;
  output_config?: { format?: unknown };
  tools?: { name: string }[];
}

const DIALECTS: Record<string, Dialect> = { '/v1/chat/completions': 'openai', '/v1/messages': 'anthropic' };

const partsOf = (content: Content) =>
  typeof content === 'string' ? [{ type: 'text', text: content }] : content;
const textOf = (content: Content = '') =>
  partsOf(content)
    .map(({ text = '' }) => text)
    .join('');

/** A server on loopback that speaks both wire formats and says what the script tells it to, for one test. */
export async function startModelServer(script: Script) {
  const requests: SeenRequest[] = [];
  const server = createServer((incoming, response) => {
    const respond = (status: number, body: unknown, headers = {}) =>
      void response
        .writeHead(status, { 'content-type': 'application/json', ...headers })
        .end(JSON.stringify(body));
    const refuse = (status: number, message: string, headers = {}) =>
      respond(status, { type: 'error', error: { type: 'error', message } }, headers);

    async function answer(): Promise<void> {
      const dialect = DIALECTS[incoming.url ?? ''];
      if (!dialect) return refuse(404, 'There is no such path.');
      const body = (await json(incoming)) as Body;
      const request: SeenRequest = {
        dialect,
        model: body.model,
        system: textOf(body.system ?? body.messages.find(({ role }) => role === 'system')?.content),
        messages: body.messages.filter(({ role }) => role !== 'system').map(({ content }) => textOf(content)),
        images: body.messages
          .flatMap(({ content }) => partsOf(content))
          .filter(({ type }) => type.startsWith('image')).length,
        structured: Boolean(body.response_format ?? body.output_config?.format ?? body.tools),
        headers: incoming.headers,
        at: performance.now(),
      };
      const reply = await script(request, requests.push(request) - 1);
      if (reply === 'silence') return;
      if ('status' in reply) return refuse(reply.status, reply.message, reply.headers);
      respond(200, completionOf(dialect, body, reply));
    }
    answer().catch((error: unknown) => refuse(418, `The script failed: ${String(error)}`));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => {
    server.closeAllConnections();
    server.close();
  });
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`;
  return {
    url,
    requests,
    model: (dialect: Dialect = 'openai', id = 'scripted') => `${dialect}:${id}@${url}`,
  };
}

function completionOf(
  dialect: Dialect,
  body: Body,
  reply: Exclude<ScriptedReply, 'silence' | { status: number }>,
) {
  const text = 'json' in reply ? JSON.stringify(reply.json) : reply.text;
  const cutOff = 'cutOff' in reply && reply.cutOff;
  const [input, output] = reply.tokens ?? [100, 20];
  const shared = { id: 'scripted', model: body.model };
  if (dialect === 'openai') {
    const message = { role: 'assistant', content: text };
    return {
      ...shared,
      choices: [{ index: 0, message, finish_reason: cutOff ? 'length' : 'stop' }],
      usage: { prompt_tokens: input, completion_tokens: output },
    };
  }
  // For a model without native structured output, the client forces a call of one tool.
  const tool = 'json' in reply ? body.tools?.[0] : undefined;
  return {
    ...shared,
    type: 'message',
    role: 'assistant',
    content: [
      tool
        ? { type: 'tool_use', id: 'call', name: tool.name, input: JSON.parse(text) as unknown }
        : { type: 'text', text },
    ],
    stop_reason: cutOff ? 'max_tokens' : tool ? 'tool_use' : 'end_turn',
    usage: { input_tokens: input, output_tokens: output },
  };
}
