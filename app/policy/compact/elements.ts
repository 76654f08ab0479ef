import { SCREEN } from '../../model/action.ts';
import { centreOf, type Tree, type TreeNode } from '../../model/observation.ts';
import type { InstructionToken } from './instruction.ts';
import { roleFeature, type Feature } from './vocabulary.ts';

export const MAX_ELEMENTS = 64;
const MAX_NAME_WORDS = 3;
const GRID = 160;

const DIALOGS = new Set(['dialog', 'alert', 'file chooser']);
const FIELDS = new Set(['text', 'entry', 'spin button', 'combo box']);
/** These are named after the user's files and cells, which a policy must not learn by heart. */
const CONTENT = new Set(['table cell', 'icon', 'canvas', 'list item', 'page tab']);

/** A node of the tree, as the policy sees it. */
export interface Element {
  node: TreeNode;
  features: Feature[];
  /** Incidental traits: words of its name, and roughly where it is. */
  labels: string[];
  /** The indices of the instruction's arguments that are its name. */
  is: number[];
  /** Those that are part of its name or text. */
  holds: number[];
}

/** The elements that matter most, in the tree's order. */
export function readElements(tree: Tree, instruction: readonly InstructionToken[]): Element[] {
  const inDialog: boolean[] = [];
  for (const node of tree) inDialog.push(DIALOGS.has(node.role) || (inDialog[node.parent] ?? false));
  const dialogOpen = inDialog.includes(true);
  const mentioned = new Set(
    instruction.filter((token) => !token.argument).map(({ text }) => text.toLowerCase()),
  );
  const seen = new Map<string, number>();

  const ranked = tree.flatMap((node, index) => {
    if (!matters(node)) return [];
    const place = inDialog[index] ? 'in-dialog' : dialogOpen ? 'behind-dialog' : undefined;
    const element = describe(node, instruction, mentioned);
    if (place) element.features.push(place);
    if (FIELDS.has(node.role)) {
      // Fields seldom have names, so their order is what tells "find" from "replace with".
      const kind = `${place}:${node.role}`;
      seen.set(kind, (seen.get(kind) ?? 0) + 1);
      element.labels.push(`${kind}:${seen.get(kind)}`);
    }
    return [{ element, index, priority: priorityOf(element) }];
  });
  return ranked
    .sort((a, b) => b.priority - a.priority)
    .slice(0, MAX_ELEMENTS)
    .sort((a, b) => a.index - b.index)
    .map(({ element }) => element);
}

function matters(node: TreeNode): boolean {
  const { x, y } = centreOf(node);
  if (x < 0 || y < 0 || x >= SCREEN.width || y >= SCREEN.height) return false;
  return Boolean(node.name || node.text) || FIELDS.has(node.role) || node.states.includes('focused');
}

function describe(node: TreeNode, instruction: readonly InstructionToken[], mentioned: Set<string>): Element {
  const is: number[] = [];
  const holds: number[] = [];
  for (const [index, { text, argument }] of instruction.entries()) {
    if (!argument) continue;
    if (node.name === text) is.push(index);
    else if (containsWhole(node.name, text) || containsWhole(node.text ?? '', text)) holds.push(index);
  }

  const features: Feature[] = ['element', roleFeature(node.role)];
  features.push(...node.states.map((state) => `state:${state}` as const));
  if (is.length > 0) features.push('is-argument');
  if (holds.length > 0) features.push('holds-argument');
  if (FIELDS.has(node.role) && !node.text) features.push('empty');
  if (CONTENT.has(node.role)) return { node, features, labels: [], is, holds };

  const words = is.length > 0 ? [] : nameWords(node);
  const shared = words.filter((word) => mentioned.has(word)).length;
  if (shared > 0) features.push(shared === words.length ? 'name-mentioned' : 'name-partly-mentioned');
  const { x, y } = centreOf(node);
  const labels = [
    `x:${Math.floor(x / GRID)}`,
    `y:${Math.floor(y / GRID)}`,
    ...words.slice(0, MAX_NAME_WORDS),
  ];
  return { node, features, labels, is, holds };
}

/** Words of the application's own. A title's last part names the application, and its star means unsaved. */
function nameWords({ role, name }: TreeNode): string[] {
  const own = role === 'frame' ? (name.split(/ [-—] /).at(-1) ?? '') : name.replaceAll(/["“].*["”]/g, '');
  const words: string[] = own.toLowerCase().match(/\p{L}+/gu) ?? [];
  return name.startsWith('*') ? ['*', ...words] : words;
}

/** Whether `part` occurs other than inside a longer word or number. */
function containsWhole(text: string, part: string): boolean {
  const isWordy = (character = '') => /[\p{L}\p{N}]/u.test(character);
  for (let at = text.indexOf(part); at >= 0; at = text.indexOf(part, at + 1)) {
    if (!isWordy(text[at - 1]) && !isWordy(text[at + part.length])) return true;
  }
  return false;
}

function priorityOf({ node, features }: Element): number {
  const has = (...wanted: Feature[]) => wanted.some((feature) => features.includes(feature));
  if (has('is-argument', 'state:focused') || node.parent < 0) return 6;
  if (has('state:disabled')) return 0;
  if (node.role.includes('menu') || has('name-mentioned')) return 5;
  if (has('in-dialog')) return CONTENT.has(node.role) ? 3 : 5;
  if (has('holds-argument', 'state:selected') || FIELDS.has(node.role) || node.role === 'page tab') return 4;
  return has('behind-dialog') ? 1 : 2;
}
