import type { Task } from '../../model/task.ts';

/** One goal of an instruction. */
export interface Clause {
  /** As the instruction has it, with the words that link it to the goal before. */
  stated: string;
  /** As an instruction of its own. */
  text: string;
  wording: string;
}

const SENTENCE = /(?:"[^"]*"|[^".?!]|[.?!](?! |$))+[.?!]/g;
const LINK = /^(?:Then|After that,|Next,) (.)/;

/** What an instruction names between double quotes. */
export function quotedIn(instruction: string): string[] {
  return Array.from(instruction.matchAll(/"([^"]+)"|“([^”]+)”/g), ([, plain, curly]) => plain ?? curly ?? '');
}

/**
 * The goals of an instruction, without its clause on what to leave alone. Only a built-in wording says how it was put
 * together, so any other instruction is one goal.
 */
export function clausesOf({ instruction, lineage }: Pick<Task, 'instruction' | 'lineage'>): Clause[] {
  const whole = [{ stated: instruction, text: instruction, wording: lineage.wording }];
  const sentences = Array.from(instruction.match(SENTENCE) ?? [], (sentence) => sentence.trim());
  if (lineage.origin !== 'built-in' || sentences.join(' ') !== instruction) return whole;

  const wordings = lineage.wording.split('+');
  const isAside = (wording = '') => wording.startsWith('aside.');
  const goals = wordings.filter((wording) => !isAside(wording));
  const texts: string[] = [];
  for (const sentence of sentences.slice(
    isAside(wordings[0]) ? 1 : 0,
    isAside(wordings.at(-1)) ? -1 : undefined,
  )) {
    if (texts.length > 0 && !LINK.test(sentence)) texts.push(`${texts.pop()} ${sentence}`);
    else texts.push(sentence);
  }
  if (texts.length !== goals.length) return whole;
  return texts.map((stated, index) => ({
    stated,
    text: stated.replace(LINK, (_, letter: string) => letter.toUpperCase()),
    wording: goals[index] ?? '',
  }));
}
