import type { Usage } from './chat.ts';

export const ROLES = ['proposer', 'verifier', 'judger', 'checker', 'fixer'] as const;
/** In the order in which a candidate meets them. */
export const STAGES = ['proposer', 'verifier', 'rules', 'judger', 'checker', 'proof', 'fixer'] as const;

export type Role = (typeof ROLES)[number];
export type Stage = (typeof STAGES)[number];

/** One thing that a stage holds against a candidate. The proof's are its findings. */
export interface Objection {
  kind: string;
  detail: string;
  episode?: string | undefined;
}

export interface Rejection {
  /** How many repairs came before it. */
  round: number;
  stage: Stage;
  findings: Objection[];
}

/** Why a candidate was left unfinished. None of these says anything about its task. */
export type StopCause = 'cap-reached' | 'model-unavailable' | 'desktop-lost' | 'interrupted';

/** One attempt by the roles at one task. */
export interface Candidate {
  id: string;
  job: string;
  pack: string;
  status: 'running' | 'accepted' | 'rejected' | 'stopped';
  /** Where it is, or where it ended. */
  stage: Stage;
  reached: Stage[];
  round: number;
  family: string | null;
  instruction: string | null;
  /** A task is stored once the judger has let it through. */
  task: string | null;
  /** Oldest first. The last one of a rejected candidate is what ended it. */
  rejections: Rejection[];
  stop: { cause: StopCause; detail: string } | null;
  createdAt: string;
  /** Time at work, in models and desktops alike. */
  durationMs: number;
}

/** One request to a model. Images are the hashes of blobs. */
export interface TranscriptEntry {
  role: Role;
  round: number;
  model: string;
  system: string;
  messages: { role: 'user' | 'assistant'; text: string; images: string[] }[];
  reply?: string | undefined;
  error?: string | undefined;
  usage: Usage;
}

export interface FunnelStage {
  stage: Stage;
  /** Candidates that got here. */
  reached: number;
  /** Times that it sent one to the fixer. */
  sentBack: number;
  /** Candidates that ended here. */
  rejected: number;
  stopped: number;
  /** For each kind of finding or cause of a stop, in how many rounds it came up. */
  reasons: Record<string, number>;
}

export interface Funnel {
  candidates: number;
  accepted: number;
  /** Accepted after at least one repair. */
  repaired: number;
  rejected: number;
  stopped: number;
  stages: FunnelStage[];
  roles: (Usage & { role: Role; model: string })[];
  usage: Usage;
  durationMs: number;
}

export function funnelStages(candidates: readonly Candidate[]): FunnelStage[] {
  return STAGES.map((stage) => {
    const row: FunnelStage = { stage, reached: 0, sentBack: 0, rejected: 0, stopped: 0, reasons: {} };
    const count = (reason: string) => (row.reasons[reason] = (row.reasons[reason] ?? 0) + 1);
    for (const { reached, rejections, status, stop, stage: last } of candidates) {
      if (reached.includes(stage)) row.reached += 1;
      for (const rejection of rejections.filter((one) => one.stage === stage)) {
        row[status === 'rejected' && rejection === rejections.at(-1) ? 'rejected' : 'sentBack'] += 1;
        new Set(rejection.findings.map(({ kind }) => kind)).forEach(count);
      }
      if (stop && last === stage) {
        row.stopped += 1;
        count(stop.cause);
      }
    }
    return row;
  });
}
