import type { Draft, DraftContext } from './family.ts';

export type Phrase = Pick<Draft, 'instruction' | 'wording'>;
type Voice = Pick<DraftContext, 'random' | 'variety'>;
type Values = Readonly<Record<string, string>>;

const BASIC_WORDINGS = 2;
const DISTRACTED_SHARE = 0.5;
const CHAINED_SHARE = 0.1;
const MAX_QUOTED_CHARACTERS = 80;

/** Whether text can stand between double quotes in an instruction, be read there, and be typed back exactly. */
export function quotable(text: string): boolean {
  return (
    text.length > 0 &&
    text.length <= MAX_QUOTED_CHARACTERS &&
    text === text.trim() &&
    !/["“”\p{C}\p{Zl}\p{Zp}\uFFFD]|(?! )\p{Zs}/u.test(text)
  );
}

/** `{name}` stands for a value in double quotes, and `{name:bare}` for one without them. */
function fill(template: string, values: Values): string {
  return template.replaceAll(/\{(\w+)(:bare)?\}/g, (_, name: string, bare: string | undefined) => {
    const value = values[name];
    if (value === undefined || !quotable(value)) {
      throw new RangeError(`The wording "${template}" cannot take ${JSON.stringify(value)} for ${name}.`);
    }
    return bare ? value : `"${value}"`;
  });
}

/** States a goal in one of its wordings. Each template is one or more whole sentences; the plainest come first. */
export function phrase(voice: Voice, name: string, templates: readonly string[], values: Values): Phrase {
  const choices = voice.variety === 'basic' ? templates.slice(0, BASIC_WORDINGS) : templates;
  const template = voice.random.pick(choices);
  return { instruction: fill(template, values), wording: `${name}.${templates.indexOf(template) + 1}` };
}

/** Whether this task should have two goals. */
export function wantsChain({ random, variety }: Voice): boolean {
  return variety === 'full' && random.chance(CHAINED_SHARE);
}

/** Two goals, to be reached in this order. */
export function chain({ random }: Voice, first: Phrase, second: Phrase): Phrase {
  const link = random.pick(['Then', 'After that,', 'Next,']);
  const rest = second.instruction.replace(/^[A-Z](?=[a-z]| [a-z])(?<!^I(?= ))/, (letter) =>
    letter.toLowerCase(),
  );
  return {
    instruction: `${first.instruction} ${link} ${rest}`,
    wording: `${first.wording}+${second.wording}`,
  };
}

/** Adds to about half of the `full` tasks, before or after the goal, a clause on something to be left alone. */
export function distract(voice: Voice, goal: Phrase, clauses: readonly string[], values: Values): Phrase {
  const { random, variety } = voice;
  if (variety === 'basic' || !random.chance(DISTRACTED_SHARE)) return goal;
  const aside = phrase(voice, 'aside', clauses, values);
  const [first, second] = random.chance(0.5) ? [aside, goal] : [goal, aside];
  return {
    instruction: `${first.instruction} ${second.instruction}`,
    wording: `${first.wording}+${second.wording}`,
  };
}
