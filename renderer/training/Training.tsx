import { NativeSelect } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { ChartLine } from 'lucide-react';
import { useLocation } from 'wouter';
import { api } from '../engine/client.ts';
import { Empty, TO_THE_LOOP } from '../shared/Empty.tsx';
import { formatTime } from '../shared/format.ts';
import { Loaded } from '../shared/Loaded.tsx';
import { Page } from '../shared/Page.tsx';
import { Run } from './Run.tsx';

/** Shows the newest run, unless the address names one. */
export function Training({ id }: { id: string | undefined }) {
  const [, navigate] = useLocation();
  const query = useQuery(api.runs.list.queryOptions({}));
  const runs = query.data?.items ?? [];
  const shown = id ?? runs[0]?.id;

  const tools = runs.length > 0 && (
    <NativeSelect
      aria-label="Run"
      data={runs.map((run) => ({ value: run.id, label: `${run.id} · ${formatTime(run.createdAt)}` }))}
      value={shown}
      onChange={(event) => navigate(`/training/${event.currentTarget.value}`)}
    />
  );
  return (
    <Page title="Training" tools={tools} flush>
      <Loaded query={query}>
        {() =>
          shown ? (
            <Run key={shown} id={shown} />
          ) : (
            <Empty icon={ChartLine} title="Nothing has been trained yet" link={TO_THE_LOOP}>
              Run the loop. Its curve is drawn here as it trains, with success before and after.
            </Empty>
          )
        }
      </Loaded>
    </Page>
  );
}
