import type { CallToolResult } from '@modelcontextprotocol/sdk/types.js';
import { isTRPCClientError } from '@trpc/client';
import { messageOf, UserError } from '../../model/errors.ts';
import { type Call, reply, type Tool } from './tool.ts';

/** Many clients give a call 60 s. One that takes no progress is answered before then. */
const PATIENCE_MS = 45_000;
const HEARTBEAT_MS = 2000;

interface Caller {
  signal: AbortSignal;
  author: string;
  /** Left out, the client did not ask for progress. */
  notify?: ((progress: number, message: string) => void) | undefined;
}

/** Runs a tool. A failure is a result too, since the model must read it to mend it. */
export async function callTool(
  tool: Tool,
  input: unknown,
  { signal, author, notify }: Caller,
): Promise<CallToolResult> {
  const deadline = Date.now() + PATIENCE_MS;
  const remarks: string[] = [];
  let message = 'Working';
  let beats = 0;
  const heartbeat = setInterval(() => notify?.(++beats, message), HEARTBEAT_MS);
  const call: Call = {
    signal,
    author,
    progress: (next) => void (message = next),
    remark: (remark) => void remarks.push(remark),
    waiting(next) {
      message = next;
      signal.throwIfAborted();
      if (!notify && Date.now() > deadline)
        throw new UserError(`${next}. That goes on: ask again in a moment.`);
    },
  };
  const result = await tool.run(input, call).catch((error: unknown): CallToolResult => {
    if (!(error instanceof UserError || isTRPCClientError(error) || signal.aborted)) console.error(error);
    return { ...reply(messageOf(error)), isError: true };
  });
  clearInterval(heartbeat);
  return { ...result, content: [...reply(remarks.join('\n')).content, ...result.content] };
}
