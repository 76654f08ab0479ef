// A model's server, on the given port of loopback, that always writes the note. It is a process so that it can be killed.
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';

const THINKING_MS = 200;
const ACTIONS = [
  { action: 'type', text: 'plums' },
  { action: 'key', text: 'ctrl+s' },
];

async function completionOf(body: unknown): Promise<string> {
  const { messages } = body as { messages: { role: string }[] };
  const action = ACTIONS[messages.filter(({ role }) => role === 'assistant').length];
  const content = action
    ? `<tool_call>\n${JSON.stringify({ name: 'computer', arguments: action })}\n</tool_call>`
    : 'It is saved.';
  await sleep(THINKING_MS);
  const choices = [{ index: 0, message: { role: 'assistant', content }, finish_reason: 'stop' }];
  return JSON.stringify({
    id: 'solver',
    model: 'solver',
    choices,
    usage: { prompt_tokens: 1, completion_tokens: 1 },
  });
}

const server = createServer((request, response) => {
  json(request)
    .then(completionOf)
    .then(
      (text) => response.writeHead(200, { 'content-type': 'application/json' }).end(text),
      () => response.destroy(),
    );
}).listen(Number(process.argv[2]), '127.0.0.1', () => console.log((server.address() as AddressInfo).port));
