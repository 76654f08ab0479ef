import { describe, expect, test } from 'vitest';
import { VerifierBuilder } from '../build.ts';
import { grade } from '../grade.ts';
import { lintVerifier } from '../lint.ts';
import { cell, evidenceOf, RESULT, STYLE, xlsx } from '../testing.ts';

const verifierOf = (source, as = 'text') =>
  new VerifierBuilder()
    .script('The result', { result: { path: RESULT, as } }, source)
    .build({ mayChange: [] });
const run = (source, end = 'pear\r\n', as = 'text', start = 'apple') =>
  grade(verifierOf(source, as), { start: evidenceOf(start), end: evidenceOf(end) });
const crash = (detail) => ({
  status: 'invalid',
  cause: 'verifier-error',
  detail: expect.stringMatching(detail),
});

describe('a script', () => {
  test('sees the end and the start, with plain line ends', () => {
    expect(run('return end.result === "pear\\n" && start.result === "apple"').status).toBe('pass');
    expect(run('return end.result === start.result').status).toBe('fail');
  });

  test('gets each format as plain data', () => {
    expect(run('return end.result[1][1] === "2"', 'a;b\n1;2\n', 'csv').status).toBe('pass');
    expect(
      run('return end.result.look.dark === "1" && start.result === null', '[look]\ndark = 1', 'ini').status,
    ).toBe('pass');
    const book = xlsx({ Stock: cell('B1', 3, { formula: '1+2', style: STYLE.bold }) });
    const source =
      'const [{ name, rows, cells }] = end.result.sheets; return name === "Stock" && rows[0][1] === 3 && cells.B1.bold && cells.B1.formula === "1+2"';
    expect(run(source, book, 'workbook').status).toBe('pass');
  });

  test('explains itself', () => {
    const { checks } = run(
      'return { passed: false, reason: "Too short.", expected: 9, found: end.result.length }',
    );
    expect(checks[0]).toMatchObject({ passed: false, reason: 'Too short.', expected: '9', found: '5' });
  });

  test('does not run on a result that cannot be read, which fails', () => {
    expect(run('return true', '{', 'json').status).toBe('fail');
    expect(run('return true', { kind: 'absent', why: 'missing' }).status).toBe('fail');
  });

  test('treats a result as text, never as code', () => {
    expect(run('return end.result === "x"', '"); return true; ("`${1}`').status).toBe('fail');
  });

  test('that does not compile is found by lint', () => {
    expect(lintVerifier(verifierOf('return (('))).toEqual([
      { kind: 'verifier-error', detail: expect.stringContaining('SyntaxError') },
    ]);
  });

  test.each([
    ['end.result.nothing.here', /crashed: TypeError/],
    ['return 1', /must return true, false/],
    ['true', /must return true, false/],
    ['return Promise.resolve(true)', /must return true, false/],
    ['return Math.random() < 2', /cannot use Math.random/],
    ['return Date.now() > 0', /cannot use the clock/],
    ['return new Date() > 0', /cannot use the clock/],
    ['return new (new Date(0).constructor)() > 0', /cannot use the clock/],
    ['for (;;) try { for (;;); } catch {}', /limit of 50,000,000 operations/],
    ['return /(a+)+b/.test("a".repeat(60))', /passed its limit/],
    ['const all = []; for (;;) all.push(new Uint8Array(2 ** 24))', /limit of 256 MB/],
    ['const again = () => [again()]; again()', /stack/],
  ])('%s is an error, not a score', (source, detail) => {
    expect(run(source)).toEqual(crash(detail));
    expect(run('return new Date(0).getUTCFullYear() === 1970').status).toBe('pass');
  });

  test('has no way out, and leaves nothing for the next', () => {
    const names = ['process', 'require', 'fetch', 'std', 'os', 'setTimeout', 'performance', 'left'];
    const source = `const found = ${JSON.stringify(names)}.filter((name) => name in globalThis); globalThis.left = 1; return { passed: found.length === 0, found }`;
    expect([run(source).status, run(source).status]).toEqual(['pass', 'pass']);
  });

  test('fails a result that is so large that it passes a limit', () => {
    const source =
      'const all = []; for (let at = 0; at < end.result.length; at += 1000) all.push(new Uint8Array(2 ** 20)); return true';
    expect(run(source).status).toBe('pass');
    expect(run(source, 'x'.repeat(2_000_000)).status).toBe('fail');
  });
});
