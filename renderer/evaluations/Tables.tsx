import { Table, Text } from '@mantine/core';
import { Fragment, type ReactNode } from 'react';
import classes from '../agreement/Agreement.module.css';
import { percent, rangeOf } from '../agreement/views.ts';
import { LinkTo } from '../shared/LinkTo.tsx';
import { Section } from '../shared/Page.tsx';
import {
  episodesAt,
  type Figures,
  formatP,
  letterOf,
  points,
  pointsRange,
  type Score,
  type Selection,
  SELECTIONS,
  type View,
} from './views.ts';

interface CellProps {
  view: View;
  selection: Selection;
  detail?: string | null;
  children: ReactNode;
}

function Cell({ view, selection, detail, children }: CellProps) {
  return (
    <Table.Td>
      <LinkTo plain href={episodesAt(view, selection)}>
        {children}
        {detail && <small>{detail}</small>}
      </LinkTo>
    </Table.Td>
  );
}

function Grid({ headings, children }: { headings: string[]; children: ReactNode }) {
  return (
    <Table className={classes.breakdown} verticalSpacing={4}>
      <Table.Thead>
        <Table.Tr>
          {headings.map((heading) => (
            <Table.Th key={heading}>{heading}</Table.Th>
          ))}
        </Table.Tr>
      </Table.Thead>
      <Table.Tbody>{children}</Table.Tbody>
    </Table>
  );
}

export function Applications({ view }: { view: View }) {
  const headings =
    view.scores.length > 1
      ? ['A success', 'A invalid', 'B success', 'B invalid', 'A minus B', 'Won', 'Lost']
      : ['Success', 'Invalid'];
  return (
    <Section title="By application">
      <Grid headings={['Application', 'Tasks', ...headings]}>
        {view.applications.map(({ name: application, ...figures }) => (
          <Table.Tr key={application}>
            <Table.Td>{application}</Table.Td>
            <Cell view={view} selection={{ which: 'graded', application }}>
              {Math.max(...figures.scores.map(({ tasks }) => tasks))}
            </Cell>
            {figures.scores.map(({ rate, interval, invalid }, side) => (
              <Fragment key={side}>
                <Cell
                  view={view}
                  selection={{ which: 'graded', side, application }}
                  detail={rangeOf(interval)}
                >
                  {figures.withheld ? 'Withheld' : percent(rate)}
                </Cell>
                <Cell view={view} selection={{ which: 'invalid', side, application }}>
                  {invalid}
                </Cell>
              </Fragment>
            ))}
            {view.scores.length > 1 && <Compared view={view} application={application} figures={figures} />}
          </Table.Tr>
        ))}
      </Grid>
      <Text size="xs" c="dimmed" mt={6}>
        Under each figure is its 95% interval. Every task counts once, however often it was played, and
        invalid episodes are in no rate.
      </Text>
    </Section>
  );
}

function Compared({ view, application, figures }: { view: View; application: string; figures: Figures }) {
  const { difference = null, interval, p, won, lost } = figures.comparison ?? {};
  if (difference === null || !interval) return [0, 1, 2].map((key) => <Table.Td key={key}>–</Table.Td>);
  return (
    <>
      <Cell view={view} selection={{ which: 'graded', application }} detail={pointsRange(interval)}>
        <span title={formatP(p ?? 1)}>{points(difference)}</span>
      </Cell>
      <Cell view={view} selection={{ which: 'won', application }}>
        {won}
      </Cell>
      <Cell view={view} selection={{ which: 'lost', application }}>
        {lost}
      </Cell>
    </>
  );
}

const ENDINGS: [Selection['which'], (score: Score) => number][] = [
  ['stopped', ({ endings }) => endings.stopped],
  ['gave-up', ({ endings }) => endings.gaveUp],
  ['out-of-steps', ({ endings }) => endings.outOfSteps],
  ['wrecked', ({ endings }) => endings.wrecked],
  ['parse-errors', ({ parseErrors }) => parseErrors.episodes],
  ['left-out', ({ leftOut }) => leftOut],
];

export function Endings({ view }: { view: View }) {
  const titleOf = (side: number) => (view.scores.length > 1 ? letterOf(side) : view.contestants[0]?.name);
  const stepsOf = ({ parseErrors, steps }: Score) => `${parseErrors.steps} of ${steps} steps`;
  return (
    <Section title="How episodes ended">
      <Grid headings={['Policy', ...ENDINGS.map(([which]) => SELECTIONS[which])]}>
        {view.scores.map((score, side) => (
          <Table.Tr key={side}>
            <Table.Td>{titleOf(side)}</Table.Td>
            {ENDINGS.map(([which, count]) => (
              <Cell
                key={which}
                view={view}
                selection={{ which, side }}
                detail={which === 'parse-errors' && count(score) > 0 ? stepsOf(score) : null}
              >
                {count(score)}
              </Cell>
            ))}
          </Table.Tr>
        ))}
      </Grid>
      <Text size="xs" c="dimmed" mt={6}>
        A parse error is a reply that could not be read; it costs the step. Left out are episodes that a
        person touched, and those of a task that is quarantined or was only partly regraded.
      </Text>
    </Section>
  );
}
