import type { Episode } from '../../model/episode.ts';
import type { Outcome } from '../../model/outcome.ts';
import type { AttackRecord, Finding, Proof, ShownState } from '../../model/proof.ts';
import type { Blobs } from '../../store/blobs.ts';
import { storeEvidence } from '../../store/evidence.ts';
import type { Graded } from './graders.ts';

/** One fault lets many attacks through. The proof lists them all, and keeps the state of this many of a kind. */
const MOST_FINDINGS_OF_A_KIND = 5;

/** Why an episode or an attack did not pass. */
export function reasonOf(outcome: Outcome): string | undefined {
  return outcome.status === 'invalid' ? outcome.detail : outcome.checks.find(({ passed }) => !passed)?.reason;
}

/** What a proof has tried and found so far. */
export class Ledger {
  readonly findings: Finding[];
  readonly trials: Proof['trials'] = [];
  readonly attacks: AttackRecord[] = [];
  readonly #blobs: Blobs;

  constructor(blobs: Blobs, findings: Finding[]) {
    this.#blobs = blobs;
    this.findings = [...findings];
  }

  has(kind: Finding['kind']): boolean {
    return this.findings.some((finding) => finding.kind === kind);
  }

  trial(kind: Proof['trials'][number]['kind'], { id }: Episode): void {
    this.trials.push({ kind, episode: id });
  }

  /** `graded` is the state that shows it, where that is not the episode's own end. */
  find(
    kind: Finding['kind'],
    detail: string,
    episode?: Episode,
    graded?: Pick<Graded, 'edits' | 'evidence'>,
  ): void {
    const alike = this.findings.filter((finding) => finding.kind === kind);
    if (alike.length >= MOST_FINDINGS_OF_A_KIND || alike.some((finding) => finding.detail === detail)) return;
    this.findings.push({
      kind,
      detail,
      ...(episode && { episode: episode.id }),
      ...(graded && { state: this.#keep(graded) }),
    });
  }

  #keep({ edits, evidence }: Pick<Graded, 'edits' | 'evidence'>): ShownState {
    return {
      edits: edits.map(({ path, item }) => ({
        path,
        is: !item ? 'absent' : item.type === 'folder' || item.type === 'link' ? item.type : 'file',
        ...(item?.bytes && { blob: this.#blobs.pack(item.bytes) }),
      })),
      evidence: storeEvidence(this.#blobs, evidence),
    };
  }
}
