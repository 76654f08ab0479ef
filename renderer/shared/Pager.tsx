import { Button, Group } from '@mantine/core';
import { ordinalOf, useAddressState } from './useAddressState.ts';

export const PAGE_SIZE = 50;

export function cursorOf(params: URLSearchParams): number | undefined {
  return params.has('before') ? ordinalOf(params.get('before')) : undefined;
}

/** Pages through a list that is newest first. Each page enters the history, so Back returns to the one before. */
export function Pager({ next }: { next: number | null }) {
  const [params, change] = useAddressState();
  const first = cursorOf(params) === undefined;
  if (first && next === null) return null;
  const go = (before: number | undefined) => change({ before }, { replace: false });
  return (
    <Group justify="center" gap="xs" p="sm">
      <Button variant="default" disabled={first} onClick={() => go(undefined)}>
        Newest
      </Button>
      <Button variant="default" disabled={next === null} onClick={() => go(next ?? undefined)}>
        Older
      </Button>
    </Group>
  );
}
