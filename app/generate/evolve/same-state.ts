import { posix } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { evidenceKey, type EvidenceSource } from '../../model/evidence.ts';
import type { Tree, TreeNode } from '../../model/observation.ts';
import type { Verifier } from '../../model/verifier.ts';
import { guardFolder } from '../../verify/guards/folder.ts';
import { guardSettings } from '../../verify/guards/settings.ts';
import { guardWorkbook } from '../../verify/guards/workbook.ts';
import { UnreadableError } from '../../verify/readers/unreadable.ts';
import { stepSourcesOf } from '../../verify/sources.ts';
import { nameOf, State } from '../../verify/state.ts';
import { clip, type Verdict } from '../../verify/verdict.ts';
import { pathBelow } from './graph.ts';
import type { Moment } from './moments.ts';

/** The share of the other elements that may differ: a tip, a status line, a button that is enabled late. */
const TOLERANCE = 0.1;
const TELLING_STATES = new Set(['checked', 'expanded', 'focused', 'pressed', 'selected']);
/** A file list shows when its files were written, and a status bar shows the free space. */
const VOLATILE = /\d{1,2}\p{Cf}?[:∶]\p{Cf}?\d\d|\b(?:Today|Yesterday)\b|Free space.*/gu;

/** How two moments of one task differ, or nothing if they are the same state. */
export function differenceOf(verifier: Verifier, a: Moment, b: Moment): string | undefined {
  return screenDifference(a.tree, b.tree) ?? evidenceDifference(verifier, a, b);
}

function isTelling({ parent, states }: TreeNode): boolean {
  return parent < 0 || states.some((state) => state === 'editable' || TELLING_STATES.has(state));
}

function describe({ role, name, text, states }: TreeNode): string {
  // What was typed is compared as it is.
  const typed = states.includes('editable');
  const steady = (words: string) => (typed ? words : words.replaceAll(VOLATILE, '…'));
  const shown = [name, text ?? ''].filter(Boolean).map((words) => JSON.stringify(steady(words)));
  return [...states.filter((state) => TELLING_STATES.has(state)), role, ...shown].join(' ');
}

/** The elements that only one of two trees has. */
function unshared(a: Tree, b: Tree): string[] {
  const counts = new Map<string, number>();
  for (const line of a.map(describe)) counts.set(line, (counts.get(line) ?? 0) + 1);
  for (const line of b.map(describe)) counts.set(line, (counts.get(line) ?? 0) - 1);
  return [...counts].flatMap(([line, count]) => Array.from({ length: Math.abs(count) }, () => line));
}

/** Windows, fields, focus and selection must be equal. Positions are not compared. */
function screenDifference(a: Tree, b: Tree): string | undefined {
  const [telling] = unshared(a.filter(isTelling), b.filter(isTelling));
  if (telling !== undefined) return `Only one of the screens has the ${clip(telling, 120)}.`;
  const others = unshared(a, b).length;
  if (others <= TOLERANCE * (a.length + b.length)) return undefined;
  return `The screens differ in ${others} of ${a.length + b.length} elements.`;
}

function evidenceDifference(verifier: Verifier, a: Moment, b: Moment): string | undefined {
  for (const source of stepSourcesOf(verifier)) {
    const key = evidenceKey(source);
    if (source.kind === 'tree' || isDeepStrictEqual(a.evidence[key], b.evidence[key])) continue;
    const verdict = compareParsed(
      verifier,
      source,
      new State(a.evidence, 'start'),
      new State(b.evidence, 'end'),
    );
    if (!verdict?.passed) return `${nameOf(source)} differs. ${verdict?.reason ?? ''}`.trim();
  }
  return undefined;
}

/** Two saves of one workbook never have the same bytes, and an application notes its own state among its settings. */
function compareParsed(verifier: Verifier, source: EvidenceSource, a: State, b: State): Verdict | undefined {
  if (!('path' in source)) return undefined;
  const readers = verifier.nodes.filter((node) => pathBelow(node, verifier.nodes) === source.path);
  const isReadAs = (format: string) => readers.some((node) => node.type === 'read' && node.as === format);
  try {
    if (source.kind === 'folder') {
      const mayChange = stepSourcesOf(verifier).flatMap((other) =>
        other.kind === 'file' ? posix.relative(source.path, other.path) : [],
      );
      return guardFolder({ kind: 'folder', mayChange }, a.read(source, 'folder'), b.read(source, 'folder'));
    }
    if (isReadAs('workbook')) {
      const guard = { kind: 'workbook' as const, mayChange: [] };
      return guardWorkbook(guard, a.read(source, 'workbook'), b.read(source, 'workbook'));
    }
    if (!isReadAs('ini')) return undefined;
    const mayChange = readers
      .flatMap((node) =>
        node.type === 'guard' && node.guard.kind === 'settings' ? node.guard.mayChange : [],
      )
      .filter((entry) => entry.endsWith('/*'));
    return guardSettings({ kind: 'settings', mayChange }, a.read(source, 'ini'), b.read(source, 'ini'));
  } catch (error) {
    if (error instanceof UnreadableError) return undefined;
    throw error;
  }
}
