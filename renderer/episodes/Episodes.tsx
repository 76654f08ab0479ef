import { Button, NativeSelect, Table, Text } from '@mantine/core';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { Film, X } from 'lucide-react';
import type { ReviewedSummary } from '../../app/audit/review.ts';
import { api } from '../engine/client.ts';
import { Empty, TO_THE_LOOP } from '../shared/Empty.tsx';
import { formatDuration, formatTime, inWords } from '../shared/format.ts';
import { LinkTo } from '../shared/LinkTo.tsx';
import { Loaded } from '../shared/Loaded.tsx';
import { Page } from '../shared/Page.tsx';
import { cursorOf, PAGE_SIZE, Pager } from '../shared/Pager.tsx';
import { Status } from '../shared/Status.tsx';
import { addressOf, useAddressState } from '../shared/useAddressState.ts';
import { type Filter, filterOf, PURPOSES } from './filter.ts';

export function Episodes() {
  const [params, change] = useAddressState();
  const filter = filterOf(params);
  const query = useQuery(
    api.episodes.list.queryOptions(
      { ...filter, cursor: cursorOf(params), limit: PAGE_SIZE },
      { placeholderData: keepPreviousData },
    ),
  );
  const runs = useQuery(api.runs.list.queryOptions({})).data?.items ?? [];
  const set = (name: keyof Filter, value?: string) => change({ [name]: value, before: undefined });

  const tools = (
    <>
      {(['task', 'group'] as const).map(
        (name) =>
          filter[name] && (
            <Button
              key={name}
              variant="light"
              rightSection={<X size={12} />}
              title="Remove this filter"
              onClick={() => set(name)}
            >
              {inWords(name)} {filter[name]}
            </Button>
          ),
      )}
      <NativeSelect
        aria-label="Purpose"
        data={[
          { value: '', label: 'Any purpose' },
          ...PURPOSES.map((value) => ({ value, label: inWords(value) })),
        ]}
        value={filter.purpose ?? ''}
        onChange={(event) => set('purpose', event.currentTarget.value)}
      />
      <NativeSelect
        aria-label="Run"
        data={[{ value: '', label: 'Any run' }, ...runs.map(({ id }) => id)]}
        value={filter.run ?? ''}
        onChange={(event) => set('run', event.currentTarget.value)}
      />
    </>
  );
  return (
    <Page title="Episodes" tools={tools} flush scrollKey={params.get('before')}>
      <Loaded query={query}>
        {({ items, next }) =>
          items.length > 0 ? (
            <>
              <EpisodeTable episodes={items} filter={filter} />
              <Pager next={next} />
            </>
          ) : params.size > 0 ? (
            <Empty
              icon={Film}
              title="No episode matches"
              link={{ title: 'Show all episodes', href: '/episodes' }}
            >
              Clear a filter, or wait for a running job to reach that stage.
            </Empty>
          ) : (
            <Empty icon={Film} title="There are no episodes yet" link={TO_THE_LOOP}>
              Run the loop. Every attempt at a task is stored here, to be played back and labelled.
            </Empty>
          )
        }
      </Loaded>
    </Page>
  );
}

function EpisodeTable({ episodes, filter }: { episodes: ReviewedSummary[]; filter: Filter }) {
  return (
    <Table layout="fixed" horizontalSpacing="sm" miw={1040} stickyHeader highlightOnHover>
      <Table.Thead>
        <Table.Tr>
          <Table.Th>Instruction</Table.Th>
          <Table.Th w={106}>Purpose</Table.Th>
          <Table.Th w={130}>Policy</Table.Th>
          <Table.Th w={76} ta="right">
            Steps
          </Table.Th>
          <Table.Th w={104} ta="right">
            Took
          </Table.Th>
          <Table.Th w={130}>Started</Table.Th>
          <Table.Th w={120}>Verifier</Table.Th>
          <Table.Th w={106}>Your label</Table.Th>
        </Table.Tr>
      </Table.Thead>
      <Table.Tbody>
        {episodes.map((episode) => (
          <Table.Tr key={episode.id}>
            <Table.Td>
              <Text truncate title={episode.instruction ?? undefined}>
                <LinkTo href={addressOf(`/episodes/${episode.id}`, filter)} plain>
                  {episode.instruction ?? episode.task}
                </LinkTo>
              </Text>
            </Table.Td>
            <Table.Td>{episode.purpose}</Table.Td>
            <Table.Td>
              <Text truncate title={episode.policy ?? undefined}>
                {episode.policy ?? 'withheld'}
              </Text>
            </Table.Td>
            <Table.Td ta="right">{episode.steps}</Table.Td>
            <Table.Td ta="right">{formatDuration(episode.durationMs)}</Table.Td>
            <Table.Td>{formatTime(episode.startedAt)}</Table.Td>
            <Table.Td>
              <Status is={episode.status ?? 'withheld'} />
            </Table.Td>
            <Table.Td>{episode.label && <Status is={episode.label} />}</Table.Td>
          </Table.Tr>
        ))}
      </Table.Tbody>
    </Table>
  );
}
