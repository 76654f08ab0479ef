import { readFile, stat } from 'node:fs/promises';
import { basename, isAbsolute } from 'node:path';
import type { Agent } from '../model/agent.ts';
import { messageOf, UserError } from '../model/errors.ts';
import type { Task } from '../model/task.ts';
import type { Workspace } from '../store/workspace.ts';

const MAX_ONNX_BYTES = 1024 ** 3;

export interface Policy {
  /** What its episodes record. */
  name: string;
  agentFor: (task: Task) => Agent;
}

/** Finds `reference`, `noop`, a checkpoint, a run's newest checkpoint, or an ONNX file. */
export async function loadPolicy(workspace: Workspace, name: string): Promise<Policy> {
  if (name === 'noop') {
    const { noopAgent } = await import('../policy/noop.ts');
    return { name, agentFor: () => noopAgent() };
  }
  if (name === 'reference') {
    const { referenceAgent } = await import('../policy/reference.ts');
    return { name, agentFor: ({ solutions }) => referenceAgent(solutions[0] ?? { steps: [] }) };
  }
  if (isAbsolute(name)) return compact(basename(name), await readOnnx(name));

  const checkpoint = workspace.runs.findCheckpoint(name) ?? workspace.runs.latestCheckpoint(name);
  const blob = checkpoint?.files['policy.onnx'];
  if (checkpoint && blob) return compact(checkpoint.id, workspace.blobs.get(blob));
  if (workspace.runs.find(name)) throw new UserError(`Run ${name} has no checkpoint yet.`);
  throw new UserError(
    `There is no policy "${name}". Use reference, noop, a checkpoint, a run or an .onnx file.`,
  );
}

async function readOnnx(path: string): Promise<Buffer> {
  try {
    const stats = await stat(path);
    if (!stats.isFile()) throw new Error('it is not a file');
    if (stats.size > MAX_ONNX_BYTES) throw new Error('it is larger than 1 GiB');
    return await readFile(path);
  } catch (error) {
    throw new UserError(`The policy ${path} cannot be read: ${messageOf(error)}`);
  }
}

async function compact(name: string, onnx: Uint8Array): Promise<Policy> {
  const { CompactPolicy } = await import('../policy/compact/policy.ts');
  const policy = await CompactPolicy.load(onnx).catch((error: unknown) => {
    throw new UserError(`${name} is not a compact policy that Proofdesk can run: ${messageOf(error)}`);
  });
  return { name, agentFor: ({ instruction }) => policy.agent(instruction) };
}
