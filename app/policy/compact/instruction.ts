import { UserError } from '../../model/errors.ts';
import type { Feature } from './vocabulary.ts';

export const MAX_INSTRUCTION_TOKENS = 400;

export interface InstructionToken {
  text: string;
  /** An argument is data: a quoted span, or a word with a digit in it. The policy sees its shape, never its spelling. */
  argument: boolean;
  clause: number;
  sentence: number;
}

const PIECE = /"([^"]+)"|[\p{L}\p{N}]+(?:['’.:_-][\p{L}\p{N}]+)*|([.;!?])|([,()])/gu;
const CONJUNCTIONS = new Set(['and', 'but', 'then']);

export function readInstruction(instruction: string): InstructionToken[] {
  const tokens: InstructionToken[] = [];
  let clause = 0;
  let sentence = 0;
  for (const [piece, quoted, fullStop, pause] of instruction.matchAll(PIECE)) {
    if (fullStop) sentence += 1;
    if (fullStop || pause || CONJUNCTIONS.has(piece.toLowerCase())) clause += 1;
    if (fullStop || pause) continue;
    tokens.push({
      text: quoted ?? piece,
      argument: quoted !== undefined || /\d/.test(piece),
      clause,
      sentence,
    });
  }
  if (tokens.length === 0 || tokens.length > MAX_INSTRUCTION_TOKENS) {
    throw new UserError(
      `The compact policy reads instructions of 1 to ${MAX_INSTRUCTION_TOKENS} words; this one has ${tokens.length}.`,
    );
  }
  return tokens;
}

const SHAPES: [Feature, RegExp][] = [
  ['has-extension', /\.[a-z][a-z\d]{0,4}$/i],
  ['cell-address', /^[A-Z]{1,3}\d+(:[A-Z]{1,3}\d+)?$/],
  ['formula', /^=/],
  ['number', /^-?\d+([.,]\d+)?$/],
];

export function shapeOf(argument: string): Feature[] {
  return SHAPES.filter(([, pattern]) => pattern.test(argument)).map(([shape]) => shape);
}
