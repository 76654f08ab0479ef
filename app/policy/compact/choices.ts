import { isDeepStrictEqual } from 'node:util';
import type { Action } from '../../model/action.ts';
import { centreOf, type TreeNode } from '../../model/observation.ts';
import { CHORDS, TOKEN_KINDS } from './vocabulary.ts';

/** One thing that the policy can do now. */
export interface Choice {
  action: Action;
  /** A chord, one of `TOKEN_KINDS`, or `stop`. */
  deed: string;
  /** The element that is clicked. */
  node?: TreeNode;
  /** The indices of the instruction's tokens that it types or points at. */
  uses: number[];
}

/** What a token offers: an element to point at, text to type, both or neither. */
export interface Offer {
  node?: TreeNode;
  text?: string;
  uses: number[];
}

/**
 * Choices in the order of the network's output: stop, each chord, then `TOKEN_KINDS` for each token.
 * A gap is a choice that is masked out.
 */
export function listChoices(offers: readonly Offer[]): (Choice | undefined)[] {
  return [
    { action: { type: 'stop' }, deed: 'stop', uses: [] },
    ...CHORDS.map((keys): Choice => ({ action: { type: 'key', keys }, deed: keys, uses: [] })),
    ...offers.flatMap((offer) => TOKEN_KINDS.map((kind) => choiceOf(kind, offer))),
  ];
}

export function maskOf(offer: Offer): number[] {
  return TOKEN_KINDS.map((kind) => Number((kind === 'type' ? offer.text : offer.node) !== undefined));
}

function choiceOf(deed: (typeof TOKEN_KINDS)[number], { node, text, uses }: Offer): Choice | undefined {
  if (deed === 'type') return text === undefined ? undefined : { action: { type: 'type', text }, deed, uses };
  if (!node) return undefined;
  const button = deed === 'right-click' ? 'right' : 'left';
  const count = deed === 'double-click' ? 2 : 1;
  return { action: { type: 'click', at: centreOf(node), button, count }, deed, node, uses };
}

/** The index of the choice that makes a recorded action, or -1 if the policy cannot make it. */
export function findChoice(choices: readonly (Choice | undefined)[], action: Action): number {
  const makes = (choice: Choice | undefined) => isDeepStrictEqual(choice?.action, action);
  const withArgument = choices.findIndex((choice) => makes(choice) && choice?.uses.length);
  // Nested elements can share a centre. The innermost, which comes last, gets the click.
  return withArgument >= 0 ? withArgument : choices.findLastIndex(makes);
}

export function describeChoice({ action, deed, node }: Choice): string {
  if (node) return `${deed} ${node.role} ${JSON.stringify(node.name)}`;
  if (action.type === 'type') return `type ${JSON.stringify(action.text)}`;
  return action.type === 'key' ? `press ${deed}` : deed;
}
