/** Names that are joined into groups. A name that was never joined is a group by itself. */
export class Groups {
  readonly #above = new Map<string, string>();

  /** The one name that stands for this one's group. */
  leaderOf(name: string): string {
    const path: string[] = [];
    let leader = name;
    for (let next = this.#above.get(leader); next !== undefined; next = this.#above.get(leader)) {
      path.push(leader);
      leader = next;
    }
    for (const member of path) this.#above.set(member, leader);
    return leader;
  }

  join(first: string, second: string): void {
    const [leader, other] = [this.leaderOf(first), this.leaderOf(second)];
    if (leader !== other) this.#above.set(other, leader);
  }
}
