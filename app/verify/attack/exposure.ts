import type { Change } from './change.ts';

/** Shorter text turns up inside other files by chance. */
const LEAST_EMBEDDED_CHARACTERS = 12;

/** A file that a solution wrote, and the other files that held its contents at the start. */
export interface Twins {
  path: string;
  twins: string[];
}

const plain = (bytes: Buffer) =>
  bytes
    .toString('latin1')
    .replaceAll('\r\n', '\n')
    .replace(/^\xEF\xBB\xBF/, '')
    .trim();

/** Whether a twin is the answer, or the input that the task is about, only a run without it can tell. */
export function twinsOf({ start, end, paths }: Change): Twins[] {
  const texts = new Map(
    [...start].flatMap(([path, { bytes }]) => (bytes ? [[path, plain(bytes)] as const] : [])),
  );
  return paths.flatMap(({ path, after, origin, content }) => {
    if (!after?.size || after.sha256 === start.get(path)?.sha256 || content?.parts.size === 0) return [];
    if (origin && !end.has(origin)) return [];
    const answer = after.bytes ? plain(after.bytes) : '';
    // What is left after a deletion was always there to be read.
    const mayBeEmbedded = answer.length >= LEAST_EMBEDDED_CHARACTERS && !texts.get(path)?.includes(answer);
    const holds = (text: string | undefined) =>
      answer !== '' && (mayBeEmbedded ? text?.includes(answer) : text === answer);
    const twins = [...start].filter(
      ([other, item]) => other !== path && (item.sha256 === after.sha256 || holds(texts.get(other))),
    );
    return twins.length > 0 ? [{ path, twins: twins.map(([twin]) => twin) }] : [];
  });
}
