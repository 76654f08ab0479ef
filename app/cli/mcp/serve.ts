import { Console } from 'node:console';
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import {
  CallToolRequestSchema,
  ErrorCode,
  ListToolsRequestSchema,
  McpError,
} from '@modelcontextprotocol/sdk/types.js';
import { type Invocation, note } from '../invocation.ts';
import { untilAborted } from '../signals.ts';
import { manifest } from '../../setup/manifest.ts';
import { callTool } from './call.ts';
import { desktopTools } from './desktop-tools.ts';
import { Drafts } from './drafts.ts';
import { Link } from './link.ts';
import { referenceTools, taskTools } from './task-tools.ts';

const INSTRUCTIONS =
  'Proofdesk makes tasks for computer-use agents, each with a verifier that is attacked before it is trusted. To write one: read_guide and read_notes; explore with lease_desktop and act; try_task; then submit_task, and repair what its findings show until it is proven.';

/** Serves one client until it closes standard input. */
export async function serveMcp(invocation: Invocation, givenAuthor: string | undefined): Promise<void> {
  // Standard output is the protocol's, whatever a library of the engine may want to print.
  globalThis.console = new Console(process.stderr);
  await using link = new Link(invocation);
  const drafts = new Drafts();
  const tools = [...referenceTools(), ...desktopTools(link, drafts), ...taskTools(link, drafts)];

  const { server } = new McpServer(
    { name: 'proofdesk', version: manifest.version },
    { capabilities: { tools: {} }, instructions: INSTRUCTIONS },
  );
  server.setRequestHandler(ListToolsRequestSchema, () => ({
    tools: tools.map(({ name, description, inputSchema, annotations }) => ({
      name,
      description,
      inputSchema,
      annotations,
    })),
  }));
  server.setRequestHandler(CallToolRequestSchema, ({ params }, { signal, sendNotification }) => {
    const tool = tools.find(({ name }) => name === params.name);
    if (!tool) throw new McpError(ErrorCode.InvalidParams, `There is no tool ${params.name}.`);
    const progressToken = params._meta?.progressToken;
    return callTool(tool, params.arguments, {
      signal,
      author: givenAuthor ?? (server.getClientVersion()?.name.trim().slice(0, 200) || 'an MCP client'),
      notify:
        progressToken === undefined
          ? undefined
          : (progress, message) =>
              void sendNotification({
                method: 'notifications/progress',
                params: { progressToken, progress, message },
              }).catch(() => {}),
    });
  });

  const ended = Promise.withResolvers<void>();
  Object.assign(server, {
    onclose: ended.resolve,
    onerror: (error: Error) => note(`A message from the client could not be used: ${error.message}`),
  });
  process.stdin.once('end', ended.resolve);
  if (process.stdin.isTTY) note('This command is for an MCP client to start. Press Ctrl+C to leave.');
  await server.connect(new StdioServerTransport());
  await Promise.race([ended.promise, untilAborted(invocation.signal)]);
  await server.close();
  process.stdin.destroy();
}
