import type { DraftVerifier, Scene } from '../generate/authoring/index.ts';
import { generateWithModels, type RoleOptions } from '../generate/roles/generate.ts';
import { openRoleModels } from '../generate/roles/models.ts';
import type { Role } from '../model/candidate.ts';
import { type ChatSettings, totalUsage } from '../model/chat.ts';
import type { Services } from '../rollout/services.ts';
import { type Dialect, type ScriptedReply, type SeenRequest, startModelServer } from './model-server.ts';

/** One sound task, in the pieces that the roles write. */
export function errand(item = 'oats') {
  const path = 'Documents/list.txt';
  const task: Scene = {
    instruction: `Add ${item} as the last line of the list, and save it.`,
    family: 'add-errand',
    difficulty: 'easy',
    setup: { pack: 'editor', files: [{ path, text: 'milk\neggs\n' }], open: path },
  };
  const verifier: DraftVerifier = {
    checks: [{ kind: 'text-equals', label: 'The list has it', path, text: `milk\neggs\n${item}\n` }],
    mayChange: [path],
  };
  const solution = { steps: [key('ctrl+End'), { do: 'type', text: item }, key('ctrl+s')] };
  return { task, verifier, solution };
}

export const key = (keys: string) => ({ do: 'key', keys });

export function judgement(fault?: string) {
  const holds = { reason: 'It is fine.', holds: true };
  return {
    json: { unambiguous: fault ? { reason: fault, holds: false } : holds, meaningful: holds, sound: holds },
  };
}

/** A checker that takes these steps, and then stops. */
export function stepping(steps: object[]): Part {
  return ({ messages }) => ({
    json: { thought: 'Next.', step: steps[(messages.length - 1) / 2] ?? { do: 'stop' } },
  });
}

/** `turn` counts the requests to this role. */
export type Part = (request: SeenRequest, turn: number) => ScriptedReply | Promise<ScriptedReply>;

/** A scripted model for each role, each named after its role. A part that is left out does `errand()` well. */
export async function startCast(parts: Partial<Record<Role, Part>> = {}, dialect: Dialect = 'openai') {
  const { task, solution, verifier } = errand();
  const cast: Record<Role, Part> = {
    proposer: () => ({ json: { task, solution } }),
    verifier: () => ({ json: verifier }),
    judger: () => judgement(),
    checker: stepping(solution.steps),
    fixer: () => ({ json: { diagnosis: 'It cannot be mended.', rewriteVerifier: false } }),
    ...parts,
  };
  const server = await startModelServer((request) =>
    cast[request.model as Role](request, sentTo(request.model).length - 1),
  );
  const sentTo = (role: string): SeenRequest[] => server.requests.filter(({ model }) => model === role);
  const roleModels = Object.fromEntries(Object.keys(cast).map((role) => [role, server.model(dialect, role)]));

  async function generate(
    services: Services,
    options: Partial<RoleOptions> & { chat?: ChatSettings; signal?: AbortSignal } = {},
  ) {
    const { job = 'job', chat, signal = new AbortController().signal } = options;
    const spent = totalUsage(services.workspace.candidates.usageByRole({ job }));
    const models = await openRoleModels(
      { model: server.model(dialect), roleModels, chat },
      { env: { PROOFDESK_KEYCHAIN: 'off' }, backoffMs: 1, spent },
    );
    const defaults = { count: 1, seed: 'seed', apps: ['editor'], exploreTurns: 0, maxCandidates: 1 };
    return generateWithModels(
      services,
      { signal, progress() {}, warn() {} },
      { ...defaults, embedding: { lexical: true }, ...options, job, models },
    );
  }
  return { ...server, roleModels, sentTo, generate };
}
