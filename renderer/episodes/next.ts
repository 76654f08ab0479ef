interface Row {
  id: string;
  blind: boolean;
}

/** The first episode after `current` whose verdict is still withheld. The search wraps round to the list's start. */
export async function nextBlind(
  fetchPage: (cursor: number | null) => Promise<{ items: Row[]; next: number | null }>,
  current: string,
): Promise<string | undefined> {
  let first: string | undefined;
  let passed = false;
  let cursor: number | null = null;
  do {
    const { items, next } = await fetchPage(cursor);
    for (const { id, blind } of items) {
      if (id === current) passed = true;
      else if (blind && passed) return id;
      else if (blind) first ??= id;
    }
    cursor = next;
  } while (cursor !== null);
  return first;
}
