import { Table, Text } from '@mantine/core';
import type { Job } from '../../app/model/job-record.ts';
import { formatDuration, formatTime, inWords } from '../shared/format.ts';
import { LinkTo } from '../shared/LinkTo.tsx';
import { Status } from '../shared/Status.tsx';

export function JobTable({ jobs }: { jobs: Job[] }) {
  return (
    <Table layout="fixed">
      <Table.Thead>
        <Table.Tr>
          <Table.Th w={100}>Job</Table.Th>
          <Table.Th w={130}>Status</Table.Th>
          <Table.Th w={130}>Created</Table.Th>
          <Table.Th w={110}>Took</Table.Th>
          <Table.Th>Note</Table.Th>
        </Table.Tr>
      </Table.Thead>
      <Table.Tbody>
        {jobs.map(({ id, kind, status, createdAt, startedAt, finishedAt, error, progress }) => (
          <Table.Tr key={id}>
            <Table.Td>
              <LinkTo href={`/?job=${id}`}>{inWords(kind)}</LinkTo>
            </Table.Td>
            <Table.Td>
              <Status is={status} />
            </Table.Td>
            <Table.Td>{formatTime(createdAt)}</Table.Td>
            <Table.Td>
              {startedAt && finishedAt && formatDuration(Date.parse(finishedAt) - Date.parse(startedAt))}
            </Table.Td>
            <Table.Td>
              <Text c="dimmed" truncate>
                {status !== 'succeeded' && (error ?? progress?.stage)}
              </Text>
            </Table.Td>
          </Table.Tr>
        ))}
      </Table.Tbody>
    </Table>
  );
}
