import { Group, Paper, SimpleGrid, Slider, Stack, Text } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { ChartLine } from 'lucide-react';
import { useState } from 'react';
import { api, type RunView } from '../engine/client.ts';
import { isActive, useJobs } from '../engine/jobs.ts';
import { Empty } from '../shared/Empty.tsx';
import { Facts } from '../shared/Facts.tsx';
import { countOf } from '../shared/format.ts';
import { JobProgress } from '../shared/JobProgress.tsx';
import { LinkTo } from '../shared/LinkTo.tsx';
import { Loaded, Problem } from '../shared/Loaded.tsx';
import { Section } from '../shared/Page.tsx';
import { Status } from '../shared/Status.tsx';
import { addressOf } from '../shared/useAddressState.ts';
import { Curve } from './Curve.tsx';
import { Scores } from './Scores.tsx';
import classes from './Training.module.css';

export function Run({ id }: { id: string }) {
  const query = useQuery(api.runs.get.queryOptions({ id }));
  const job = useJobs().data?.find(({ run }) => run === id);
  return (
    <Loaded query={query}>
      {(run) => (
        <div className={classes.run}>
          <Stack gap="md" className={classes.results}>
            <Problem error={job?.error ? { message: job.error } : null} />
            {run.evaluations.length > 0 && (
              <Paper px="sm" py={4}>
                <Scores run={run} />
              </Paper>
            )}
            {run.metrics.length > 0 ? (
              <Curves run={run} />
            ) : (
              <Empty
                icon={ChartLine}
                title="No update so far"
                link={{ title: 'Go to the job', href: addressOf('/', { job: job?.id }) }}
              >
                {job && isActive(job)
                  ? 'The curve begins once GRPO finds a group of episodes whose rewards differ.'
                  : 'This run stopped before GRPO found a group whose rewards differed. Resume it, or run a longer loop.'}
              </Empty>
            )}
          </Stack>
          <Stack gap="lg" className={classes.side}>
            <Section title="Run" tools={job && <Status is={job.status} />}>
              {job?.status === 'running' && <JobProgress job={job} />}
              <Text>
                {countOf(run.metrics.at(-1)?.step ?? 0, 'update')} ·{' '}
                <LinkTo href={addressOf('/episodes', { run: id, purpose: 'training' })}>
                  Training episodes
                </LinkTo>
              </Text>
            </Section>
            {run.checkpoints.length > 0 && (
              <Section title="Checkpoints">
                <Stack fz="xs" mah={120} style={{ overflow: 'auto' }}>
                  <Facts
                    facts={Object.fromEntries(
                      run.checkpoints
                        .toReversed()
                        .map((each) => [
                          each.id,
                          each.kind === 'grpo' ? `Update ${each.step}` : 'Warm start',
                        ]),
                    )}
                  />
                </Stack>
              </Section>
            )}
            <Section title="Settings">
              <Stack fz="xs">
                <Facts facts={settingsOf(run)} />
              </Stack>
            </Section>
          </Stack>
        </div>
      )}
    </Loaded>
  );
}

function Curves({ run: { metrics } }: { run: RunView }) {
  const [smoothing, setSmoothing] = useState(0.9);
  const shared = { metrics, smoothing };
  return (
    <>
      <Curve {...shared} title="Success of sampled training episodes" name="passRate" rate height={280} />
      <SimpleGrid cols={3} spacing="md">
        <Curve {...shared} title="Loss" name="loss" height={140} />
        <Curve {...shared} title="Entropy" name="entropy" height={140} />
        <Curve {...shared} title="KL" name="kl" height={140} />
      </SimpleGrid>
      <Group gap="sm" wrap="nowrap">
        <Text size="xs" c="dimmed" flex={1}>
          Training favours tasks that the policy passes about half the time, so this curve can stay level
          while the policy improves. Judge a run by its held-out success.
        </Text>
        <Text size="xs">Smoothing</Text>
        <Slider
          thumbLabel="Smoothing"
          size="sm"
          w={140}
          min={0}
          max={0.99}
          step={0.01}
          value={smoothing}
          onChange={setSmoothing}
        />
      </Group>
    </>
  );
}

/** Settings keep the names that the command line takes. */
function settingsOf({ settings }: RunView): Record<string, string> {
  return Object.fromEntries(
    Object.entries(settings ?? {}).map(([name, value]) => [name, formatSetting(value)]),
  );
}

function formatSetting(value: unknown): string {
  if (value === null) return '–';
  if (typeof value === 'string') return value;
  if (typeof value === 'number')
    return String(Number.isInteger(value) ? value : Number(value.toPrecision(3)));
  if (typeof value !== 'object') return JSON.stringify(value);
  return Object.entries(value)
    .map(([name, part]) => `${name} ${formatSetting(part)}`)
    .join(', ');
}
