import type { Sql } from './sql.ts';

export class Candidates {
  readonly sql: Sql;

  constructor(sql: Sql) {
    this.sql = sql;
  }
}
