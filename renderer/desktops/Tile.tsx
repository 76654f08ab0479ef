import { Anchor, Badge, Group, Paper, Text } from '@mantine/core';
import { useDocumentVisibility, useIntersection } from '@mantine/hooks';
import { useEffect, useRef, useState } from 'react';
import { Link } from 'wouter';
import { describeAction, SCREEN } from '../shared/action.ts';
import classes from './Desktops.module.css';
import type { Place } from './places.ts';
import { watch } from './watch.ts';

interface Props {
  place: Place;
  number: number;
  enlarged: boolean;
  /** Another tile fills the wall. This one stays mounted, to keep its picture. */
  hidden: boolean;
  onToggle: () => void;
}

export function Tile({ place: { desktop, live }, number, enlarged, hidden, onToggle }: Props) {
  const host = useRef<HTMLDivElement>(null);
  const still = useRef<HTMLCanvasElement>(null);
  const [pictured, setPictured] = useState<string>();
  const { ref, entry } = useIntersection<HTMLDivElement>();
  const pageVisible = useDocumentVisibility() === 'visible';
  const watched = live && pageVisible && entry?.isIntersecting === true;

  useEffect(
    () =>
      watched && host.current && still.current
        ? watch(desktop.id, host.current, still.current, setPictured)
        : undefined,
    [watched, desktop.id],
  );

  return (
    <Paper
      ref={ref}
      component="article"
      aria-label={`Desktop ${number}`}
      className={classes.tile}
      mod={{ enlarged, hidden, live }}
    >
      <button
        type="button"
        className={classes.screen}
        aria-label={`${enlarged ? 'Shrink' : 'Enlarge'} desktop ${number}`}
        onClick={onToggle}
      >
        <canvas
          ref={still}
          width={SCREEN.width}
          height={SCREEN.height}
          data-stale={pictured !== desktop.id || undefined}
        />
        <div ref={host} data-testid="live-screen" data-desktop={desktop.id} />
      </button>
      <div className={classes.caption}>
        <Text truncate={!enlarged} title={desktop.instruction}>
          {desktop.instruction ?? 'Getting ready'}
        </Text>
        <Group gap={8} wrap="nowrap">
          <Badge color={live ? 'blue' : 'gray'} size="sm" miw={56} flex="none">
            {!live ? 'Ended' : desktop.step ? `Step ${desktop.step}` : 'Setup'}
          </Badge>
          <Text size="xs" c="dimmed" truncate flex={1}>
            {[desktop.policy, desktop.lastAction && describeAction(desktop.lastAction)]
              .filter(Boolean)
              .join(' · ')}
          </Text>
          {desktop.task && (
            <Anchor component={Link} href={`/tasks/${desktop.task}`} fz="xs" flex="none">
              Task
            </Anchor>
          )}
        </Group>
      </div>
    </Paper>
  );
}
