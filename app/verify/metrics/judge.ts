import { isUtf8 } from 'node:buffer';
import { messageOf } from '../../model/errors.ts';
import type { EvidenceSource } from '../../model/evidence.ts';
import type { NodeOf } from '../graph.ts';
import { withUnixLineEnds } from '../readers/text.ts';
import { UnreadableError } from '../readers/unreadable.ts';
import { nameOf, type State, unreadable } from '../state.ts';
import { show, type Verdict } from '../verdict.ts';
import { METRICS, type Side } from './metrics.ts';

type Node = NodeOf<'metric'>;

const SIDE_WORDS = { file: 'a file', output: "a command's output", rules: 'rules', none: 'nothing' };

/** Each fault follows the name of a node. `constant` is the expected side, where that is rules. */
export function metricFaults(
  func: string,
  given: { result: Side; expected: Side | undefined },
  constant: unknown,
): string[] {
  const metric = METRICS.get(func);
  if (!metric) return [`names the unknown metric "${func}"`];
  const faults = (['result', 'expected'] as const).flatMap((name) => {
    const side = given[name];
    if (side ? metric[name].includes(side) : metric[name].length === 0) return [];
    const wanted = metric[name].map((kind) => SIDE_WORDS[kind]).join(' or ') || SIDE_WORDS.none;
    return [`gives ${func} ${SIDE_WORDS[side ?? 'none']} as its ${name} value, where it takes ${wanted}`];
  });
  if (faults.length > 0 || given.expected !== 'rules') return faults;
  try {
    metric.prepare(constant, {});
    return [];
  } catch (error) {
    return [`gives ${func} what it cannot use: ${messageOf(error)}`];
  }
}

/** Throws where the expected side is broken, which is no fault of the agent's. */
export function judgeMetric(node: Node, sourceOf: (id: string) => EvidenceSource, end: State): Verdict {
  const { func, result, expected: reference = { value: null }, options = {} } = node;
  const expected = 'value' in reference ? reference.value : referenceIn(end, sourceOf(reference.input));
  const scorer = METRICS.get(func)?.prepare(expected, options);
  if (!scorer) throw new Error(`There is no metric "${func}".`);
  const judge = (found: string): Verdict => {
    const score = Number(scorer(found));
    const reason = `${func} scores ${Number(score.toPrecision(6))}.`;
    return { passed: score === 1, score, reason, expected: show(expected), found: show(found) };
  };
  if ('value' in result) return judge(show(result.value));
  const source = sourceOf(result.input);
  try {
    return judge(textIn(end, source));
  } catch (error) {
    if (error instanceof UnreadableError) return unreadable(source, error);
    throw error;
  }
}

function referenceIn(end: State, source: EvidenceSource): string {
  try {
    const text = textIn(end, source);
    if (text === '') throw new UnreadableError('It is empty.');
    return text;
  } catch (error) {
    throw new Error(`${nameOf(source)} cannot serve as the expected value. ${messageOf(error)}`, {
      cause: error,
    });
  }
}

/** As Python reads text: UTF-8 alone, with any line ends. */
function textIn(end: State, source: EvidenceSource): string {
  const bytes = end.read(source, 'file');
  if (!isUtf8(bytes)) throw new UnreadableError('It is not UTF-8 text.');
  return withUnixLineEnds(bytes.toString());
}
