import { Stack } from '@mantine/core';
import { isActive, useJobs } from '../engine/jobs.ts';
import { Loaded } from '../shared/Loaded.tsx';
import { Page, Section } from '../shared/Page.tsx';
import { useAddressState } from '../shared/useAddressState.ts';
import { JobCard } from './JobCard.tsx';
import { JobTable } from './JobTable.tsx';
import { LoopForm } from './LoopForm.tsx';

export function Home() {
  const [params, change] = useAddressState();
  return (
    <Page title="Home">
      <Loaded query={useJobs()}>
        {(jobs) => {
          const shown =
            jobs.find(({ id }) => id === params.get('job')) ??
            jobs.find(({ status }) => status === 'running') ??
            jobs[0];
          return (
            <Stack maw={880} mx="auto" gap="lg">
              <LoopForm
                busy={jobs.some((job) => job.kind === 'loop' && isActive(job))}
                onStarted={() => change({ job: undefined })}
              />
              {shown && <JobCard key={shown.id} job={shown} />}
              {jobs.length > 1 && (
                <Section title="Recent jobs">
                  <JobTable jobs={jobs} />
                </Section>
              )}
            </Stack>
          );
        }}
      </Loaded>
    </Page>
  );
}
