import { Group, Text } from '@mantine/core';
import { Check, Circle, CircleDot } from 'lucide-react';

/** A job names its stage in words, and several stages make one phase. */
const PHASES: [title: string, stages: RegExp][] = [
  ['Set up', /^(Setting up|Reading)/],
  ['Prove tasks', /^Proving/],
  ['Warm start', /^Warm/],
  ['Evaluate before', /before GRPO$/],
  ['Evolve', /^(Rolling out|Evolving)/],
  ['GRPO', /^GRPO/],
  ['Evaluate after', /after GRPO$/],
];

/** Where a loop has got to. */
export function Phases({ stage = '' }: { stage?: string }) {
  const current = PHASES.findIndex(([, stages]) => stages.test(stage));
  return (
    <Group component="ol" aria-label="Phases" gap="6px 24px" m={0} p={0}>
      {PHASES.map(([title], index) => {
        const Icon = index < current ? Check : index === current ? CircleDot : Circle;
        return (
          <Group
            key={title}
            component="li"
            gap={6}
            c={index > current ? 'dimmed' : undefined}
            aria-current={index === current && 'step'}
          >
            <Icon size={14} color={index === current ? 'var(--accent)' : undefined} />
            <Text fw={index === current ? 600 : undefined}>{title}</Text>
          </Group>
        );
      })}
    </Group>
  );
}
