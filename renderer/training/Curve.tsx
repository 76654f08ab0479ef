import 'uplot/dist/uPlot.min.css';
import { Group, Paper, Text, Title, useComputedColorScheme } from '@mantine/core';
import { useElementSize } from '@mantine/hooks';
import { useEffect, useRef, useState } from 'react';
import uPlot from 'uplot';
import { formatRate } from '../shared/format.ts';
import { smooth } from './smooth.ts';

interface Props {
  title: string;
  metrics: readonly { step: number; values: Record<string, number> }[];
  name: string;
  /** The values run from 0 to 1. */
  rate?: boolean;
  smoothing: number;
  height: number;
}

const palettes = {
  light: { line: '#1c7ed6', raw: '#1c7ed640', text: '#626a73', grid: '#e9ecef' },
  dark: { line: '#4dabf7', raw: '#4dabf740', text: '#9c9c9c', grid: '#343434' },
};
const WHOLE_STEPS = [1, 10, 100, 1000, 10_000, 100_000].flatMap((power) => [power, 2 * power, 5 * power]);

const formatNumber = (value: number | null | undefined) =>
  value === null || value === undefined ? '–' : String(Number(value.toPrecision(3)));

/** One metric by update: the smoothed curve over the raw one. */
export function Curve({ title, metrics, name, rate = false, smoothing, height }: Props) {
  const { ref, width } = useElementSize<HTMLDivElement>();
  const host = useRef<HTMLDivElement>(null);
  const [plot, setPlot] = useState<uPlot>();
  const [pointed, setPointed] = useState<number>();
  const scheme = useComputedColorScheme();
  const format = rate ? formatRate : formatNumber;

  useEffect(() => {
    if (!host.current) return undefined;
    const { line, raw, text, grid } = palettes[scheme];
    const axis = { stroke: text, grid: { stroke: grid, width: 1 }, ticks: { show: false } };
    const created = new uPlot(
      {
        width: 0,
        height: 0,
        legend: { show: false },
        cursor: { y: false, drag: { x: false }, sync: { key: 'training' } },
        scales: { x: { time: false }, y: rate ? { range: [0, 1] } : {} },
        axes: [
          { ...axis, size: 26, incrs: WHOLE_STEPS },
          { ...axis, size: 52, values: (_, ticks) => ticks.map(format) },
        ],
        series: [{}, { stroke: raw, points: { show: false } }, { stroke: line, width: 2 }],
        hooks: { setCursor: [({ cursor }) => setPointed(cursor.idx ?? undefined)] },
      },
      [[], [], []],
      host.current,
    );
    setPlot(created);
    return () => created.destroy();
  }, [scheme, rate, format]);

  const raw = metrics.map(({ values }) => values[name] ?? null);
  const smoothed = smooth(raw, smoothing);

  useEffect(() => plot?.setSize({ width, height }), [plot, width, height]);
  useEffect(() => {
    const values = metrics.map((metric) => metric.values[name] ?? null);
    plot?.setData([metrics.map(({ step }) => step), values, smooth(values, smoothing)]);
  }, [plot, metrics, name, smoothing]);

  const shown = pointed ?? raw.findLastIndex((value) => value !== null);
  return (
    <Paper component="figure" aria-label={title} m={0} p="sm" pb={4} miw={0}>
      <Group justify="space-between" gap={4} mb={4}>
        <Title order={3}>{title}</Title>
        <Text component="figcaption" size="xs" c="dimmed">
          {metrics[shown]
            ? `Update ${metrics[shown].step}: ${format(smoothed[shown])} (raw ${format(raw[shown])})`
            : 'No values'}
        </Text>
      </Group>
      <div ref={ref} style={{ height, overflow: 'hidden' }}>
        <div ref={host} />
      </div>
    </Paper>
  );
}
