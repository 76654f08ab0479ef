import type { Episode } from '../model/episode.ts';
import type { Outcome } from '../model/outcome.ts';
import { type Grading, withGrading } from './gradings.ts';
import { required } from './missing.ts';
import type { Page, PageRequest, Sql } from './sql.ts';

export interface EpisodeSummary extends Pick<
  Episode,
  'id' | 'task' | 'taskVersion' | 'policy' | 'purpose' | 'startedAt' | 'durationMs' | 'ending'
> {
  instruction: string | null;
  family: string | null;
  run: string | null;
  group: string | null;
  steps: number;
  status: Outcome['status'];
  score: number | null;
  /** The blob of the last screen. */
  screen: string | null;
}

export interface EpisodeFilter {
  task?: string | undefined;
  run?: string | undefined;
  group?: string | undefined;
  policy?: string | undefined;
  purpose?: Episode['purpose'] | undefined;
}

const SUMMARIES = `SELECT e.seq, e.id, e.task, coalesce(g.task_version, e.task_version) AS taskVersion,
    t.instruction, t.family, e.policy, e.purpose, e.run, e.group_id AS "group", e.started_at AS startedAt,
    e.duration_ms AS durationMs, e.steps, e.ending, coalesce(g.status, e.status) AS status,
    iif(g.seq IS NULL, e.score, g.score) AS score, e.screen
  FROM episodes e LEFT JOIN tasks t ON t.id = e.task AND t.version = e.task_version
    LEFT JOIN gradings g ON g.seq = (SELECT max(seq) FROM gradings WHERE episode = e.id)`;

/** An episode is stored as it was played, and read with its newest grading. */
export class Episodes {
  readonly #sql: Sql;

  constructor(sql: Sql) {
    this.#sql = sql;
  }

  add(episode: Episode): void {
    const { outcome } = episode;
    this.#sql.transaction(() => {
      const { lastInsertRowid } = this.#sql.run(
        `INSERT INTO episodes (id, task, task_version, policy, purpose, run, group_id, started_at, duration_ms,
                               steps, ending, status, score, screen)
         VALUES (@id, @task, @taskVersion, @policy, @purpose, @run, @group, @startedAt, @durationMs,
                 @steps, @ending, @status, @score, @screen)`,
        {
          ...episode,
          run: episode.run ?? null,
          group: episode.group ?? null,
          steps: episode.steps.length,
          status: outcome.status,
          score: outcome.status === 'invalid' ? null : outcome.score,
          screen: (episode.end ?? episode.steps.at(-1)?.before)?.screen ?? null,
        },
      );
      this.#sql.run(
        'INSERT INTO episode_bodies (seq, body) VALUES (?, ?)',
        lastInsertRowid,
        JSON.stringify(episode),
      );
    });
    this.#sql.changed('episodes');
  }

  find(id: string): Episode | undefined {
    const played = this.#played(id);
    return played && this.#regradings(id).reduce(withGrading, played);
  }

  get(id: string): Episode {
    return required(this.find(id), `episode ${id}`);
  }

  list(request: EpisodeFilter & PageRequest = {}): Page<EpisodeSummary> {
    return this.#sql.page(
      SUMMARIES,
      'e.seq',
      [
        ['e.task = ?', request.task],
        ['e.run = ?', request.run],
        ['e.group_id = ?', request.group],
        ['e.policy = ?', request.policy],
        ['e.purpose = ?', request.purpose],
      ],
      request,
    );
  }

  count(): number {
    return this.#sql.count('episodes');
  }

  /** The episodes in which a policy tried a task, oldest first. A proof's trials and replays are not among them. */
  attempts(task?: string): { id: string; task: string }[] {
    return this.#sql.rows(
      `SELECT id, task FROM episodes WHERE purpose NOT IN ('proof', 'replay') ${task === undefined ? '' : 'AND task = ?'}
       ORDER BY seq`,
      ...(task === undefined ? [] : [task]),
    );
  }

  /** Every outcome that an episode has had, from the one that it was played with. */
  gradings(id: string): Grading[] {
    const { taskVersion, outcome, startedAt, durationMs } = required(this.#played(id), `episode ${id}`);
    const createdAt = new Date(Date.parse(startedAt) + durationMs).toISOString();
    return [{ taskVersion, outcome, createdAt }, ...this.#regradings(id)];
  }

  /** Stores new outcomes, together with whatever `alongside` stores, or nothing at all. */
  addGradings(gradings: readonly (Grading & { episode: string })[], alongside?: () => void): void {
    if (gradings.length === 0) return;
    this.#sql.transaction(() => {
      for (const { episode, ...grading } of gradings) {
        const { taskVersion, outcome } = grading;
        this.#sql.run(
          'INSERT INTO gradings (episode, task_version, status, score, body) VALUES (?, ?, ?, ?, ?)',
          episode,
          taskVersion,
          outcome.status,
          outcome.status === 'invalid' ? null : outcome.score,
          JSON.stringify(grading),
        );
      }
      alongside?.();
    });
    this.#sql.changed('episodes');
  }

  #played(id: string): Episode | undefined {
    return this.#sql.bodies<Episode>(
      'SELECT body FROM episodes JOIN episode_bodies USING (seq) WHERE id = ?',
      id,
    )[0];
  }

  #regradings(id: string): Grading[] {
    return this.#sql.bodies('SELECT body FROM gradings WHERE episode = ? ORDER BY seq', id);
  }
}
