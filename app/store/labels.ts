import type { Judgement, Label, Reviewer } from '../model/label.ts';
import { now, type Sql } from './sql.ts';

/** How a reviewer was first sent a verdict. */
export type Disclosure = 'labelled' | 'revealed' | 'job-result';

interface Row extends Pick<Label, 'id' | 'episode' | 'verdict' | 'createdAt'>, Reviewer {
  sawVerdict: number;
  note: string | null;
}

const COLUMNS = `id, episode, reviewer AS name, reviewer_kind AS kind, verdict, saw_verdict AS sawVerdict,
  created_at AS createdAt, note`;

function labelOf({ name, kind, sawVerdict, note, ...row }: Row): Label {
  return { ...row, reviewer: { name, kind }, sawVerdict: sawVerdict === 1, ...(note !== null && { note }) };
}

/** Labels, and the record of who has been sent which verdict. Both are append-only. */
export class Labels {
  readonly #sql: Sql;

  constructor(sql: Sql) {
    this.#sql = sql;
  }

  add(reviewer: Reviewer, judgement: Judgement, sawVerdict: boolean): Label {
    const createdAt = now();
    const { lastInsertRowid } = this.#sql.transaction(() => {
      this.disclose(reviewer, [judgement.episode], 'labelled');
      return this.#sql.run(
        `INSERT INTO labels (episode, reviewer, reviewer_kind, verdict, saw_verdict, created_at, note)
         VALUES (@episode, @name, @kind, @verdict, @sawVerdict, @createdAt, @note)`,
        {
          ...reviewer,
          ...judgement,
          note: judgement.note ?? null,
          sawVerdict: Number(sawVerdict),
          createdAt,
        },
      );
    });
    this.#sql.changed('labels');
    return { ...judgement, id: Number(lastInsertRowid), reviewer, sawVerdict, createdAt };
  }

  /** Oldest first. */
  of(episode: string): Label[] {
    return this.#sql
      .rows<Row>(`SELECT ${COLUMNS} FROM labels WHERE episode = ? ORDER BY id`, episode)
      .map(labelOf);
  }

  count(): number {
    return this.#sql.count('labels');
  }

  disclose({ name, kind }: Reviewer, episodes: readonly string[], how: Disclosure): void {
    const added = this.#sql.run(
      `INSERT INTO disclosures (episode, reviewer, reviewer_kind, how, created_at)
       SELECT value, @name, @kind, @how, @createdAt FROM json_each(@episodes) WHERE true ON CONFLICT DO NOTHING`,
      { name, kind, how, createdAt: now(), episodes: JSON.stringify(episodes) },
    );
    if (added.changes > 0) this.#sql.changed('labels');
  }

  disclosure({ name, kind }: Reviewer, episode: string): Disclosure | undefined {
    return this.#sql.rows<{ how: Disclosure }>(
      'SELECT how FROM disclosures WHERE episode = ? AND reviewer = ? AND reviewer_kind = ?',
      episode,
      name,
      kind,
    )[0]?.how;
  }
}
