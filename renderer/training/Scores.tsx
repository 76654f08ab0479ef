import { Table, Text } from '@mantine/core';
import type { Tally } from '../../app/model/outcome.ts';
import type { RunView } from '../engine/client.ts';
import { formatRate, inWords } from '../shared/format.ts';
import { LinkTo } from '../shared/LinkTo.tsx';
import { addressOf } from '../shared/useAddressState.ts';

/** Greedy success before and after GRPO, with a row for each set of tasks. Nothing until the first evaluation. */
export function Scores({ run }: { run: Pick<RunView, 'id' | 'evaluations'> }) {
  if (run.evaluations.length === 0) return null;
  const episodes = addressOf('/episodes', { run: run.id, purpose: 'evaluation' });
  return (
    <Table aria-label="Success before and after GRPO" layout="fixed" horizontalSpacing={0}>
      <Table.Thead>
        <Table.Tr>
          <Table.Th>Greedy success</Table.Th>
          <Table.Th>Before GRPO</Table.Th>
          <Table.Th>After GRPO</Table.Th>
          <Table.Th>Change</Table.Th>
        </Table.Tr>
      </Table.Thead>
      <Table.Tbody>
        {[...Map.groupBy(run.evaluations, ({ set }) => set)].map(([set, evaluations]) => {
          const [before, after] = ['before', 'after'].map(
            (moment) => evaluations.findLast(({ name }) => name === moment)?.tally,
          );
          return (
            <Table.Tr key={set}>
              <Table.Td>{inWords(set)}</Table.Td>
              <Score tally={before} href={episodes} />
              <Score tally={after} href={episodes} />
              <Table.Td>{formatChange(before?.rate, after?.rate)}</Table.Td>
            </Table.Tr>
          );
        })}
      </Table.Tbody>
    </Table>
  );
}

function Score({ tally, href }: { tally: Tally | undefined; href: string }) {
  if (!tally) return <Table.Td c="dimmed">Not yet</Table.Td>;
  return (
    <Table.Td>
      <Text span size="lg" fw={600} mr={8}>
        {formatRate(tally.rate)}
      </Text>
      <LinkTo href={href}>
        {tally.pass} of {tally.pass + tally.fail}
        {tally.invalid > 0 && `, ${tally.invalid} invalid`}
      </LinkTo>
    </Table.Td>
  );
}

function formatChange(before: number | null = null, after: number | null = null): string {
  if (before === null || after === null) return '–';
  return `${(100 * (after - before)).toLocaleString(undefined, { signDisplay: 'exceptZero', maximumFractionDigits: 1 })} points`;
}
