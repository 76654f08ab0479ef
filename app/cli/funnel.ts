import type { Funnel } from '../model/candidate.ts';
import type { Usage } from '../model/chat.ts';
import { table } from './table.ts';

const seconds = (ms: number) => `${(ms / 1000).toFixed(1)} s`;

export function describeUsage({ inputTokens, outputTokens, cost, ms }: Usage): string {
  const price = cost === null ? '' : `, cost ${cost.toFixed(4)}`;
  return `${inputTokens} tokens in, ${outputTokens} out${price}, ${seconds(ms)}`;
}

export function describeRoles(roles: Funnel['roles']): string[] {
  return table([
    ['Role', 'Model', 'Calls', 'Tokens in', 'Tokens out', 'Cost', 'Time'],
    ...roles.map(({ role, model, calls, inputTokens, outputTokens, cost, ms }) =>
      [role, model, calls, inputTokens, outputTokens, cost?.toFixed(4) ?? 'no price', seconds(ms)].map(
        String,
      ),
    ),
  ]);
}

export function describeFunnel(funnel: Funnel): string[] {
  const { candidates, accepted, repaired, rejected, stopped, stages, roles, usage, durationMs } = funnel;
  const cost = usage.cost === null ? '' : `, cost ${(usage.cost / accepted).toFixed(4)}`;
  const tokens = Math.round((usage.inputTokens + usage.outputTokens) / accepted);
  return [
    `Candidates: ${candidates}. ${accepted} accepted (${repaired} after repair), ${rejected} rejected, ${stopped} stopped unfinished.`,
    ...table([
      ['Stage', 'Reached', 'Sent back', 'Rejected', 'Stopped', 'Reasons'],
      ...stages.map((row) => {
        const reasons = Object.entries(row.reasons).map(([reason, count]) => `${reason} ${count}`);
        return [row.stage, row.reached, row.sentBack, row.rejected, row.stopped, reasons.join(', ')].map(
          String,
        );
      }),
    ]),
    ...(roles.length > 0 ? ['', ...describeRoles(roles), `In all: ${describeUsage(usage)}.`] : []),
    ...(accepted > 0
      ? [`For each accepted task: ${tokens} tokens${cost}, ${seconds(durationMs / accepted)}.`]
      : []),
  ];
}
