import type { Episode } from '../../model/episode.ts';
import { blocks, type Finding, type Proof } from '../../model/proof.ts';
import type { Task } from '../../model/task.ts';
import type { Workspace } from '../../store/workspace.ts';
import { CURES } from '../authoring/index.ts';
import type { Complaint } from './draft.ts';

/** These describe the verifier, or a state that it graded wrongly, and never the steps that led there. */
const ABOUT_THE_VERIFIER = new Set<Finding['kind']>([
  'passes-untouched',
  'credit-untouched',
  'near-miss-passes',
  'side-effect-passes',
  'equivalent-fails',
  'reference-mutable',
  'self-comparison',
  'unknown-option',
  'verifier-error',
]);

/** Names the checks and withholds what they found: an author who saw that could copy a wrong result into them. */
export function failedChecks({ verifier }: Task, { outcome }: Episode): string | undefined {
  const failed = outcome.status === 'invalid' ? [] : outcome.checks.filter(({ passed }) => !passed);
  const labels = verifier.nodes.flatMap((node) =>
    'label' in node && failed.some((check) => check.node === node.id) ? [JSON.stringify(node.label)] : [],
  );
  if (labels.length === 0) return undefined;
  return (
    `An attempt that was meant to be right failed ${labels.join(', ')}. The attempt may be at fault. ` +
    'Work out the right result again, and see that `mayChange` has every path that it touches.'
  );
}

export function complaintsOf({ episodes }: Workspace, task: Task, { findings }: Proof): Complaint[] {
  return findings.filter(blocks).map(({ kind, detail, episode }) => {
    const complaint = { kind, detail, episode };
    if (ABOUT_THE_VERIFIER.has(kind)) return { ...complaint, forVerifier: `${detail} ${CURES[kind]}` };
    if (kind === 'unstable') return { ...complaint, forVerifier: CURES[kind] };
    if (kind !== 'solution-fails' || episode === undefined) return complaint;
    return { ...complaint, forVerifier: failedChecks(task, episodes.get(episode)) };
  });
}
