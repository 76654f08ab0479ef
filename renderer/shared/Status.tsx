import { Badge, Loader } from '@mantine/core';
import { Ban, Check, CirclePause, EyeOff, type LucideIcon, Minus, TriangleAlert, X } from 'lucide-react';
import { inWords } from './format.ts';

const looks = {
  pass: ['green', Check],
  fail: ['red', X],
  invalid: ['yellow', TriangleAlert],
  withheld: ['gray', EyeOff],
  proven: ['green', Check],
  rejected: ['red', X],
  unproven: ['gray', Minus],
  running: ['blue', undefined],
  done: ['green', Check],
  failed: ['red', X],
  cancelled: ['gray', Ban],
  interrupted: ['yellow', CirclePause],
} satisfies Record<string, [string, LucideIcon | undefined]>;

/** Every state has a word and a shape as well as a colour. */
export function Status({ is }: { is: keyof typeof looks }) {
  const [color, Icon] = looks[is];
  return (
    <Badge
      color={color}
      miw="max-content"
      leftSection={Icon ? <Icon size={12} strokeWidth={3} /> : <Loader size={10} />}
    >
      {inWords(is)}
    </Badge>
  );
}
