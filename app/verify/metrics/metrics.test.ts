import { describe, expect, test } from 'vitest';
import { grade } from '../grade.ts';
import { compilePattern } from './python.ts';
import { characterRatio, sequenceRatio } from './similarity.ts';

const FILE = { kind: 'file', path: '/result' };
const COMMAND = { kind: 'command', argv: ['result'] };
const item = (text) =>
  text === undefined
    ? { kind: 'absent', why: 'missing' }
    : { kind: 'file', base64: Buffer.from(text).toString('base64') };

/** `expected` is rules, or a list that holds the text of a reference file. */
function outcome(func, source, result, expected, options = {}) {
  const nodes = [
    { type: 'collect', id: 'result', source },
    { type: 'collect', id: 'reference', source: { kind: 'file', path: '/reference' } },
    {
      type: 'metric',
      id: 'metric',
      label: func,
      func,
      options,
      result: { input: 'result' },
      expected: Array.isArray(expected) ? { input: 'reference' } : { value: expected },
    },
  ];
  const end = {
    'file:/result': item(result),
    'stdout:["result"]': item(result),
    'file:/reference': item(expected[0]),
  };
  return grade({ nodes, root: 'metric' }, { start: {}, end });
}

const json = (method, ref) => ({ expect: [{ key: ['a', 0], method, ref }] });

test.for([
  ['exact_match', COMMAND, '21\r\n', { expected: '21\n' }, 1],
  ['exact_match', COMMAND, '21\n', { expected: '21' }, 0],
  ['exact_match', COMMAND, '["a"]+["b"]', { expected: ['a', 'b'] }, 0],
  ['match_in_list', COMMAND, 'b', { expected: ['a', 'b'] }, 1],
  ['match_in_list', COMMAND, '', { expected: 'text, not a list' }, 1],
  ['is_in_list', COMMAND, '72 Harbour Road', { expected: '12 Harbour Road' }, 0],
  ['fuzzy_match', COMMAND, 'abcd', { expected: 'abed' }, 0.75],
  ['check_include_exclude', COMMAND, 'a b', { include: ['a'], exclude: ['b'] }, 0],
  ['check_include_exclude', COMMAND, 'ton', { include: 'not' }, 1],
  ['file_contains', FILE, undefined, { expected: [] }, 0],
  ['file_contains', FILE, Buffer.from([0xff, 97]), { expected: ['a'] }, 0],
  ['check_list', FILE, 'fig\napple\n', { expect: ['^apple$'], unexpect: ['pear'] }, 1],
  ['check_list', FILE, `${'a'.repeat(60)}!`, { unexpect: ['^(a+)+$'] }, 0],
  ['check_csv', FILE, 'a,b\n1,"2,3"\n', { expect: [{ b: '2,3' }], unexpect: [{ a: '2' }] }, 1],
  ['check_json', FILE, '{"a": [1.0]}', json('eq', true), 1],
  ['check_json', FILE, '{"a": ["1"]}', json('ge', 0), 0],
  ['check_json', FILE, '{"a": []}', json('ne', 1), 0],
  ['check_json', FILE, '{"a": [2]}', json('range.te', [0, 2]), 1],
  ['check_json', FILE, '{"a": [2]}', json('range.et', [0, 2]), 0],
  ['check_json', FILE, '{"a": ["1.04"]}', json('approx:0.05', 1), 1],
  ['check_json', FILE, '{"a": ["Fig"]}', json('re.I', '^fig'), 1],
  ['check_json', FILE, '{"a": ', json('eq', 1), 0],
  ['check_json_settings', FILE, '{"a": {"b": 1}, "c": 2}', { expected: { a: { b: 1 } } }, 1],
])('%s on %j of %j scores as OSWorld does', ([func, source, result, rules, score]) => {
  expect(outcome(func, source, result, rules)).toMatchObject({
    score,
    status: score === 1 ? 'pass' : 'fail',
  });
});

test('files are compared with their options', () => {
  expect(
    outcome('compare_text_file', FILE, 'A  b\n', ['a b'], { ignore_case: true, ignore_blanks: true }).score,
  ).toBe(1);
  expect(outcome('compare_text_file', FILE, 'A b', ['a b'], { ignore_cse: true }).score).toBe(0);
  expect(outcome('compare_csv', FILE, 'a,b \n', ['a,b'], { strict: false }).score).toBe(1);
  expect(outcome('compare_csv', FILE, 'a,b \n', ['a,b']).score).toBe(0);
  expect(outcome('diff_text_file', FILE, 'a\nb\nc\nd\n', ['a\nb\nc\ne\n'])).toMatchObject({
    status: 'fail',
    score: 0.75,
  });
});

test.for([
  ['an empty reference', 'compare_text_file', FILE, [''], /cannot serve as the expected value. It is empty/],
  ['a missing reference', 'diff_text_file', FILE, [undefined], /does not exist/],
  ['a bad pattern', 'check_list', FILE, { expect: ['(a'] }, /does not compile/],
  ['an unknown comparison', 'check_json', FILE, json('equals', 1), /"equals" is no way/],
  ['rules without their key', 'exact_match', COMMAND, { expect: 'a' }, /rules\.expected/],
  ['a file in place of output', 'exact_match', FILE, { expected: 'a' }, /a file as its result value/],
])('%s is invalid, not a score of 0', ([, func, source, expected, detail]) => {
  expect(outcome(func, source, '', expected)).toMatchObject({
    status: 'invalid',
    detail: expect.stringMatching(detail),
  });
});

describe('agrees with what Python 3 gave', () => {
  test.for([
    ['abcd', 'bcde', 0.75],
    ['qabxcd', 'abycdf', 2 / 3],
    [`aaa${'b'.repeat(250)}c`, `${'b'.repeat(250)}cd`, 0.9920948616600791],
    ['xy'.repeat(120), `${'yx'.repeat(120)}z`, 0],
    ['', '', 1],
  ])('difflib on pair %#', ([a, b, ratio]) => {
    expect(sequenceRatio(a.split(''), b.split(''))).toBeCloseTo(ratio, 12);
  });

  test.for([
    ['^apple$', 'apple\n', true],
    ['apple\\Z', 'apple\n', false],
    ['(?i)APPLE', 'apple', true],
    ['(?P<w>\\w+) (?P=w)', 'é é', true],
    ['a{,2}b\\-c\\ d', 'aab-c d', true],
    ['x{y}', 'x{y}', true],
    ['[]a]+$', 'a]', true],
    ['\\bcafé\\b', 'un café.', true],
    ['\\bcaf\\b', 'café', false],
    ['[\\w-]+\\.txt', 'a-b.txt', true],
    ['\\Afig', 'a fig', false],
    ['a.c', 'a\nc', false],
    ['[\\d\\-.]+$', '1-2.', true],
    ['a]', 'a]', true],
  ])('re.search of %s', ([pattern, text, found]) => {
    expect(compilePattern(pattern).test(text)).toBe(found);
  });
});

test('a result too large to compare is refused at once', () => {
  expect(() => characterRatio('a'.repeat(1e5), 'b'.repeat(1e5))).toThrow(/too large/);
});
