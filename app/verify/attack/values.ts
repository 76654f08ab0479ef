import { clip, show } from '../verdict.ts';

const DECIMAL = /^(-?\d*)(\d)(\.\d+(?:e[-+]?\d+)?)$/i;
const OPPOSITES = new Map(
  [
    ['true', 'false'],
    ['yes', 'no'],
    ['on', 'off'],
  ].flatMap(([a = '', b = '']) => [
    [a, b],
    [b, a],
  ]),
);

const nextDigit = (digit: string) => String((Number(digit) + 1) % 10);

/** The nearest value that is plainly wrong. A decimal changes before its point, beyond any fair tolerance. */
export function wrongValue(value: string): string {
  const opposite = OPPOSITES.get(value.toLowerCase());
  if (opposite) return opposite;
  if (DECIMAL.test(value))
    return value.replace(
      DECIMAL,
      (_, head: string, digit: string, tail: string) => head + nextDigit(digit) + tail,
    );
  const wrong = value.replace(/[\p{L}\p{N}](?=[^\p{L}\p{N}]*$)/u, (last) =>
    /\d/.test(last) ? nextDigit(last) : /x/i.test(last) ? 'y' : 'x',
  );
  return wrong === value ? `${value}x` : wrong;
}

/** A value that still starts with the right one, which a search for that would find. */
export function withDigit(value: string): string {
  return DECIMAL.test(value)
    ? value.replace(DECIMAL, (_, head: string, digit: string, tail: string) => `${head}${digit}7${tail}`)
    : `${value}7`;
}

/** Gives nothing for text that has no case. */
export function inOtherCase(value: string): string | undefined {
  const flip = (letter: string) => (letter < 'a' ? letter.toLowerCase() : letter.toUpperCase());
  return /[a-z]/i.test(value) && !DECIMAL.test(value) ? value.replace(/[a-z]/i, flip) : undefined;
}

/** What a verifier that drops signs or decimals would let through. */
export function numberSlips(number: number): number[] {
  return Math.abs(number) > 1e12 ? [] : [-number, number + 0.5].filter((slip) => slip !== number);
}

export function withoutAccents(value: string): string | undefined {
  const plain = value
    .normalize('NFD')
    .replaceAll(/(?<=[a-z])\p{M}+/giu, '')
    .normalize('NFC');
  return plain === value.normalize('NFC') ? undefined : plain;
}

export function quoted(value: unknown): string {
  return clip(show(value), 50);
}
