import { isDeepStrictEqual } from 'node:util';
import { DesktopLostError } from '../../desktop/errors.ts';
import type { StopCause } from '../../model/candidate.ts';
import { messageOf } from '../../model/errors.ts';
import {
  CapReachedError,
  MalformedReplyError,
  ModelUnavailableError,
  PromptTooLongError,
} from '../../policy/chat/model.ts';
import { loadTree } from '../../store/evidence.ts';
import type { Workspace } from '../../store/workspace.ts';
import { treeText } from '../authoring/index.ts';
import { TrialsLostError } from '../../rollout/trials.ts';
import type { Dossier } from './dossier.ts';
import { type Ask, clip, type Complaint } from './draft.ts';
import { fix } from './fixer.ts';
import { type Crew, Gates } from './gates.ts';
import { propose } from './proposer.ts';

const KNOWN = { tasks: 200, shown: 25, characters: 160 };
const FIXER_TREE_LINES = 150;

export interface Bounds {
  fixRounds: number;
  exploreTurns: number;
}

/** Works on a candidate until it is accepted, rejected or stopped. Only an abort or a fault of ours is thrown. */
export async function runCandidate(crew: Crew, dossier: Dossier, bounds: Bounds): Promise<void> {
  try {
    if (await develop(crew, dossier, bounds)) dossier.accept();
    else dossier.reject();
  } catch (error) {
    if (error instanceof MalformedReplyError || error instanceof PromptTooLongError) {
      const kind = error instanceof MalformedReplyError ? 'malformed-reply' : 'prompt-too-long';
      dossier.object([{ kind, detail: error.message }]);
      return dossier.reject();
    }
    const cause = crew.signal.aborted ? 'interrupted' : causeOf(error);
    dossier.stop(cause, crew.signal.aborted ? 'The job was stopped.' : messageOf(error));
    if (cause === 'interrupted') throw error;
  } finally {
    crew.claims.delete(dossier.candidate.id);
  }
}

function causeOf(error: unknown): StopCause {
  if (error instanceof CapReachedError) return 'cap-reached';
  if (error instanceof ModelUnavailableError) return 'model-unavailable';
  return error instanceof TrialsLostError || error instanceof DesktopLostError
    ? 'desktop-lost'
    : 'interrupted';
}

async function develop(crew: Crew, dossier: Dossier, { fixRounds, exploreTurns }: Bounds): Promise<boolean> {
  const { services, models, signal } = crew;
  const { workspace, pool } = services;
  const { work, candidate } = dossier;
  const { brief } = work;
  const ask: Ask = async (role, question) =>
    (await models[role].ask({ signal, ...question, onCall: (call) => dossier.addCall(role, call) })).value;
  const gates = new Gates(crew, dossier, ask);

  for (;;) {
    const { draft, open } = work;
    if (!draft) {
      dossier.enter('proposer');
      const known = knownInstructions(workspace, brief.pack);
      work.draft = await propose({ ask, pool, brief, known, turns: exploreTurns, signal });
    } else if (!open) {
      const complaints = await gates.pass(draft);
      if (complaints.length === 0) return true;
      dossier.object(complaints);
    } else {
      if (candidate.round >= fixRounds) return false;
      dossier.enter('fixer');
      const screen = screenOf(workspace, open.complaints);
      const repair = await fix(ask, { brief, draft, ...open, screen });
      const next = {
        ...draft,
        scene: repair.task ?? draft.scene,
        solution: repair.solution ?? draft.solution,
      };
      const rewrites = repair.rewriteVerifier || !isDeepStrictEqual(next.scene, draft.scene);
      if (!rewrites && isDeepStrictEqual(next, draft)) return false;
      // The fixer has seen the solution, so none of its words go to the verifier's author.
      const problems = open.complaints.flatMap(({ forVerifier }) => forVerifier ?? []);
      dossier.repaired(
        next,
        rewrites ? [...(work.verifierProblems ?? []), ...problems] : work.verifierProblems,
      );
    }
  }
}

/** The newest instruction of each family, from candidates of any fate and from stored tasks. */
function knownInstructions({ candidates, tasks }: Workspace, pack: string): string[] {
  const recent = [
    ...candidates.list({ limit: KNOWN.tasks }).items.filter((one) => one.pack === pack),
    ...tasks.list({ pack, limit: KNOWN.tasks }).items,
  ];
  return [...Map.groupBy(recent, ({ family }) => family).values()]
    .flatMap(([one]) =>
      one?.instruction ? [`${one.family}: ${clip(one.instruction, KNOWN.characters)}`] : [],
    )
    .slice(0, KNOWN.shown);
}

function screenOf({ episodes, blobs }: Workspace, complaints: Complaint[]): string | undefined {
  const id = complaints.find(({ kind }) => /^(solution-fails|checker-)/.test(kind))?.episode;
  const end = id === undefined ? undefined : episodes.get(id).end;
  const tree = end && loadTree(blobs, end);
  return tree && treeText(tree, { maxLines: FIXER_TREE_LINES });
}
