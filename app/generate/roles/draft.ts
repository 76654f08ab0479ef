import type { Objection, Role } from '../../model/candidate.ts';
import type { Solution } from '../../model/task.ts';
import type { Question } from '../../policy/chat/model.ts';
import type { DraftVerifier, Scene } from '../authoring/index.ts';

/** A candidate's task as the roles pass it on. Its verifier is missing until it has been written. */
export interface Draft {
  scene: Scene;
  solution: Solution;
  verifier?: DraftVerifier | undefined;
}

export interface Complaint extends Objection {
  /** What the verifier's author may be told. `detail` can quote the solution, so it goes only to the fixer. */
  forVerifier?: string | undefined;
}

/** Puts one question to a role's model, and keeps it in the candidate's transcript. */
export type Ask = <T>(
  role: Role,
  question: Omit<Question<T>, 'signal' | 'onCall'> & { signal?: AbortSignal },
) => Promise<T>;

/** One section of a prompt, or nothing where there is nothing to say. */
export function section(title: string, body: string | object | undefined): string {
  const text = typeof body === 'object' ? JSON.stringify(body) : body;
  return text ? `# ${title}\n\n${text}` : '';
}

export function paragraphs(...parts: (string | undefined)[]): string {
  return parts.filter(Boolean).join('\n\n');
}

export function bullets(lines: readonly string[]): string {
  return lines.map((line) => `- ${line}`).join('\n');
}

export function clip(text: string, characters: number): string {
  return text.length > characters ? `${text.slice(0, characters).toWellFormed()}…` : text;
}
