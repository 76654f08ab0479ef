import { NativeSelect, Table, Text, TextInput } from '@mantine/core';
import { useDebouncedValue } from '@mantine/hooks';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { ListChecks, Search } from 'lucide-react';
import type { TaskSummary } from '../../app/store/tasks.ts';
import { api } from '../engine/client.ts';
import { Empty, TO_THE_LOOP } from '../shared/Empty.tsx';
import { inWords } from '../shared/format.ts';
import { LinkTo } from '../shared/LinkTo.tsx';
import { Loaded } from '../shared/Loaded.tsx';
import { Page } from '../shared/Page.tsx';
import { cursorOf, PAGE_SIZE, Pager } from '../shared/Pager.tsx';
import { Status } from '../shared/Status.tsx';
import { oneOf, useAddressState } from '../shared/useAddressState.ts';

const VERDICTS = ['proven', 'rejected'] as const;

export function Tasks() {
  const [params, change] = useAddressState();
  const typed = params.get('search') ?? '';
  const [search] = useDebouncedValue(typed.trim(), 150);
  const verdict = oneOf(VERDICTS, params.get('verdict'));
  const family = params.get('family') ?? undefined;
  const query = useQuery(
    api.tasks.list.queryOptions(
      { search: search || undefined, verdict, family, cursor: cursorOf(params), limit: PAGE_SIZE },
      { placeholderData: keepPreviousData },
    ),
  );
  const apps = useQuery(api.apps.queryOptions()).data ?? [];

  const tools = (
    <>
      <TextInput
        type="search"
        aria-label="Search tasks"
        placeholder="Search instructions and ids"
        leftSection={<Search size={14} />}
        maxLength={1000}
        value={typed}
        onChange={(event) => change({ search: event.currentTarget.value, before: undefined })}
        w={260}
      />
      <NativeSelect
        aria-label="Family"
        data={[
          { value: '', label: 'Any family' },
          ...apps.map(({ application, families }) => ({ group: application, items: families })),
        ]}
        value={family ?? ''}
        onChange={(event) => change({ family: event.currentTarget.value, before: undefined })}
      />
      <NativeSelect
        aria-label="Proof"
        data={[
          { value: '', label: 'Any proof' },
          ...VERDICTS.map((value) => ({ value, label: inWords(value) })),
        ]}
        value={verdict ?? ''}
        onChange={(event) => change({ verdict: event.currentTarget.value, before: undefined })}
      />
    </>
  );
  return (
    <Page title="Tasks" tools={tools} flush scrollKey={params.get('before')}>
      <Loaded query={query}>
        {({ items, next }) =>
          items.length > 0 ? (
            <>
              <TaskTable tasks={items} />
              <Pager next={next} />
            </>
          ) : params.size > 0 ? (
            <Empty icon={Search} title="No task matches" link={{ title: 'Show all tasks', href: '/tasks' }}>
              Try fewer words, or clear the filters.
            </Empty>
          ) : (
            <Empty icon={ListChecks} title="There are no tasks yet" link={TO_THE_LOOP}>
              Run the loop, or make tasks alone with <code>proofdesk generate --count 20</code>.
            </Empty>
          )
        }
      </Loaded>
    </Page>
  );
}

function TaskTable({ tasks }: { tasks: TaskSummary[] }) {
  return (
    <Table layout="fixed" horizontalSpacing="sm" miw={760} stickyHeader highlightOnHover>
      <Table.Thead>
        <Table.Tr>
          <Table.Th>Instruction</Table.Th>
          <Table.Th w={90}>Pack</Table.Th>
          <Table.Th w={170}>Family</Table.Th>
          <Table.Th w={100}>Difficulty</Table.Th>
          <Table.Th w={130}>Proof</Table.Th>
        </Table.Tr>
      </Table.Thead>
      <Table.Tbody>
        {tasks.map((task) => (
          <Table.Tr key={task.id}>
            <Table.Td>
              <Text truncate title={task.instruction}>
                <LinkTo href={`/tasks/${task.id}`} plain>
                  {task.instruction}
                </LinkTo>
              </Text>
            </Table.Td>
            <Table.Td>{task.pack}</Table.Td>
            <Table.Td>{task.family}</Table.Td>
            <Table.Td>{task.difficulty}</Table.Td>
            <Table.Td>
              <Status is={task.verdict ?? 'unproven'} />
            </Table.Td>
          </Table.Tr>
        ))}
      </Table.Tbody>
    </Table>
  );
}
