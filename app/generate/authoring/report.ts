import type { Outcome } from '../../model/outcome.ts';
import { blocks, type Finding, type Proof } from '../../model/proof.ts';
import type { Task } from '../../model/task.ts';
import { loadTree } from '../../store/evidence.ts';
import type { Workspace } from '../../store/workspace.ts';
import { clipped, fileText } from './contents.ts';
import { CURES } from './guide.ts';
import { treeText } from './tree-text.ts';

/** Findings of one kind mostly share a cause. */
const SHOWN = { ofEachKind: 8, statesOfEachKind: 2, edits: 3, characters: 1000 };

export interface ProofReport {
  verdict: Proof['verdict'];
  findings: Pick<Finding, 'kind' | 'detail'>[];
  text: string;
  /** Where the first failed solution ended: a PNG in base64, and the tree as text. */
  screen?: { png: string; tree: string };
}

/** Each failed check under its label, with what it expected and what it found. */
export function outcomeText({ verifier }: Task, outcome: Outcome): string {
  if (outcome.status === 'invalid') return `invalid (${outcome.cause}): ${outcome.detail}`;
  const failures = outcome.checks.flatMap(({ node: id, passed, reason, expected, found }) => {
    const node = verifier.nodes.find((one) => one.id === id);
    if (passed || node?.type === 'combine') return [];
    return [
      `- ${node && 'label' in node ? `${node.label}: ` : ''}${reason}`,
      ...(expected ? [`  expected: ${clipped(expected, SHOWN.characters)}`] : []),
      ...(found ? [`  found: ${clipped(found, SHOWN.characters)}`] : []),
    ];
  });
  return [outcome.status, ...failures].join('\n');
}

/** Findings by kind, each kind with its cure. `show` adds lines to a finding. */
export function findingsText(findings: Finding[], show: (finding: Finding) => string[] = () => []): string {
  const kinds = Array.from(
    Map.groupBy(findings, ({ kind }) => kind),
    ([kind, all]) => [
      `## ${kind}${all.some(blocks) ? '' : ' (does not reject)'}`,
      ...all
        .slice(0, SHOWN.ofEachKind)
        .flatMap((finding, index) => [
          finding.detail,
          ...(index < SHOWN.statesOfEachKind ? show(finding).map(indented) : []),
        ]),
      ...(all.length > SHOWN.ofEachKind ? [`… and ${all.length - SHOWN.ofEachKind} more`] : []),
      `Cure: ${CURES[kind]}`,
    ],
  );
  return kinds.map((lines) => lines.join('\n')).join('\n\n');
}

/** A proof as the task's author needs it for a repair. */
export function reportProof({ episodes, blobs }: Workspace, task: Task, proof: Proof): ProofReport {
  const { verdict, findings, attacks = [] } = proof;
  const failedTrial = ({ kind, episode }: Finding) =>
    kind === 'solution-fails' && episode !== undefined ? episodes.get(episode) : undefined;
  const show = (finding: Finding): string[] => {
    const trial = failedTrial(finding);
    if (trial) {
      const ending = `The replay ended at step ${trial.steps.length} (${trial.ending}).`;
      return [`${ending} Outcome: ${outcomeText(task, trial.outcome)}`];
    }
    return (finding.state?.edits ?? []).slice(0, SHOWN.edits).map(({ path, is, blob }) => {
      if (blob === undefined) return `${path} is ${is === 'absent' ? is : `a ${is}`}.`;
      return `${path} holds:\n${indented(fileText(path, Buffer.from(blobs.get(blob)), SHOWN.characters))}`;
    });
  };
  const counts = Array.from(
    Map.groupBy(attacks, ({ kind }) => kind),
    ([kind, all]) => `${all.length} ${kind}`,
  );
  const summary = `Version ${task.version} of ${task.id} is ${verdict}, after ${proof.trials.length} trials and ${attacks.length} attacks${counts.length > 0 ? ` (${counts.join(', ')})` : ''}.`;
  const end = findings.map(failedTrial).find((trial) => trial?.end)?.end;
  return {
    verdict,
    findings: findings.map(({ kind, detail }) => ({ kind, detail })),
    text: [summary, findingsText(findings, show)].join('\n\n').trimEnd(),
    ...(end && {
      screen: {
        png: Buffer.from(blobs.get(end.screen)).toString('base64'),
        tree: treeText(loadTree(blobs, end)),
      },
    }),
  };
}

function indented(text: string): string {
  return text.replaceAll(/^/gm, '  ');
}
