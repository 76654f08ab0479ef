import { Button, Group, Stack, Text } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { Link } from 'wouter';
import type { Proof } from '../../app/model/proof.ts';
import { api, type TaskView } from '../engine/client.ts';
import { Facts } from '../shared/Facts.tsx';
import { formatTime, inWords } from '../shared/format.ts';
import { LinkTo } from '../shared/LinkTo.tsx';
import { Loaded } from '../shared/Loaded.tsx';
import { Page, Section } from '../shared/Page.tsx';
import { Status } from '../shared/Status.tsx';
import { addressOf, ordinalOf, useAddressState } from '../shared/useAddressState.ts';
import { describeSetup, describeSolutionStep } from './describe.ts';
import classes from './Tasks.module.css';
import { VerifierGraph } from './VerifierGraph.tsx';

const TRIALS = { untouched: 'Doing nothing', solution: 'The solution', control: 'Control run' };

export function Task({ id }: { id: string }) {
  const [params] = useAddressState();
  const version = params.has('version') ? ordinalOf(params.get('version')) : undefined;
  const query = useQuery(api.tasks.get.queryOptions({ id, version }));
  const tools = (
    <Button component={Link} href={addressOf('/episodes', { task: id })} variant="default">
      Its episodes
    </Button>
  );
  return (
    <Page title={id} parent={{ title: 'Tasks', href: '/tasks' }} tools={tools} flush>
      <Loaded query={query}>
        {(task) => (
          <div className={classes.task}>
            <About task={task} />
            <VerifierGraph key={task.version} verifier={task.verifier} />
          </div>
        )}
      </Loaded>
    </Page>
  );
}

function About({ task }: { task: TaskView }) {
  return (
    <Stack gap="lg" className={classes.about}>
      <Section title="Instruction">
        <Text size="md" mb="sm" style={{ whiteSpace: 'pre-wrap' }}>
          {task.instruction}
        </Text>
        <Facts
          facts={{
            Family: <LinkTo href={addressOf('/tasks', { family: task.family })}>{task.family}</LinkTo>,
            Difficulty: task.difficulty,
            'Step limit': task.maxSteps,
            Version: task.version,
            'Left free': task.freedoms.map(inWords).join(', ') || undefined,
            'Made from': task.lineage.sources.join(', ') || undefined,
          }}
        />
      </Section>
      <Section title="Proof" tools={<Status is={task.proof?.verdict ?? 'unproven'} />}>
        {task.proof ? (
          <ProofDetails proof={task.proof} />
        ) : (
          <Text c="dimmed">
            Only a proven task trains. Run <code>proofdesk prove {task.id}</code>.
          </Text>
        )}
      </Section>
      <Section title="Setup">
        <Steps steps={task.setup.map(describeSetup)} />
      </Section>
      {task.solutions.map(({ steps }, index) => (
        <Section key={index} title={task.solutions.length > 1 ? `Solution ${index + 1}` : 'Solution'}>
          <Steps steps={steps.map(describeSolutionStep)} />
        </Section>
      ))}
    </Stack>
  );
}

function ProofDetails({ proof }: { proof: Proof }) {
  return (
    <Stack gap={6}>
      {proof.verdict === 'proven' && (
        <Text>On fresh desktops, doing nothing scored 0 and the solution passed.</Text>
      )}
      {proof.findings.map(({ kind, detail, episode }, index) => (
        <Text key={index}>
          <b>{inWords(kind)}.</b> {detail} {episode && <LinkTo href={`/episodes/${episode}`}>Watch</LinkTo>}
        </Text>
      ))}
      <Facts
        facts={{
          Trials:
            proof.trials.length === 0 ? undefined : (
              <Group gap="0 12px">
                {proof.trials.map(({ kind, episode }) => (
                  <LinkTo key={episode} href={`/episodes/${episode}`}>
                    {TRIALS[kind]}
                  </LinkTo>
                ))}
              </Group>
            ),
          Image: <span title={proof.image}>{proof.image.replace(/^sha256:(.{12}).*/, '$1')}</span>,
          When: formatTime(proof.createdAt),
        }}
      />
    </Stack>
  );
}

function Steps({ steps }: { steps: string[] }) {
  return (
    <ol className={classes.steps}>
      {steps.map((step, index) => (
        <li key={index}>{step}</li>
      ))}
    </ol>
  );
}
