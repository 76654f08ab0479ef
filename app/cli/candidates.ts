import type { Candidate, Role, TranscriptEntry } from '../model/candidate.ts';
import { connect } from './connection.ts';
import { describeFunnel, describeRoles, describeUsage } from './funnel.ts';
import { type Invocation, print } from './invocation.ts';
import { table } from './table.ts';

const NONE = 'There are no candidates yet. Make some with `proofdesk generate --count 5 --model MODEL`.';
const LISTED = 1000;

export async function funnel(invocation: Invocation, job: string | undefined): Promise<void> {
  await using connection = await connect(invocation);
  const json = await connection.api.candidates.funnel.query({ job });
  print(invocation, { json, lines: json.candidates > 0 ? describeFunnel(json) : [NONE] });
}

function fateOf({ status, stage, stop, rejections }: Candidate): string {
  if (status === 'accepted') return status;
  const kinds =
    status === 'rejected' ? rejections.at(-1)?.findings.map(({ kind }) => kind) : stop && [stop.cause];
  return `${status} at the ${stage}${kinds ? `: ${[...new Set(kinds)].join(', ')}` : ''}`;
}

export async function candidates(invocation: Invocation, job: string | undefined): Promise<void> {
  await using connection = await connect(invocation);
  const { items } = await connection.api.candidates.list.query({ job, limit: LISTED });
  const rows = items.map((one) => [
    one.id,
    fateOf(one),
    one.instruction?.replaceAll(/\s+/g, ' ').slice(0, 80) ?? '',
  ]);
  print(invocation, { json: { candidates: items }, lines: rows.length > 0 ? table(rows) : [NONE] });
}

/** Each request repeats the conversation so far. Only what is new in it is shown. */
function describeCall(call: TranscriptEntry, before: TranscriptEntry | undefined): string[] {
  const earlier = before?.role === call.role && before.round === call.round ? before : undefined;
  const last = call.messages.at(-1);
  return [
    '',
    `=== ${call.role}, round ${call.round}, ${call.model}: ${describeUsage(call.usage)}`,
    ...(earlier?.system === call.system ? [] : ['--- system', call.system]),
    ...(last ? ['--- user', last.text, ...last.images.map((hash) => `[image ${hash}]`)] : []),
    ...(call.reply === undefined ? [] : ['--- reply', call.reply]),
    ...(call.error === undefined ? [] : ['--- error', call.error]),
  ];
}

export async function transcript(invocation: Invocation, id: string, role: Role | undefined): Promise<void> {
  await using connection = await connect(invocation);
  const candidate = await connection.api.candidates.get.query({ id });
  const calls = await connection.api.candidates.transcript.query({ id, role });
  print(invocation, {
    json: { candidate, calls },
    lines: [
      `${candidate.id}: ${fateOf(candidate)}`,
      ...candidate.rejections.flatMap(({ round, stage, findings }) =>
        findings.map(({ kind, detail }) => `  round ${round}, ${stage}, ${kind}: ${detail}`),
      ),
      ...(candidate.stop ? [`  ${candidate.stop.detail}`] : []),
      ...describeRoles(candidate.roles),
      ...calls.flatMap((call, index) => describeCall(call, calls[index - 1])),
    ],
  });
}
