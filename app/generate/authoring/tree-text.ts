import { centreOf, type Tree, type TreeNode } from '../../model/observation.ts';

const MAX_LINES = 400;
const MAX_TEXT_CHARACTERS = 600;
/** Without a name or a text, these are nothing to click or to read. */
const SCENERY = new Set([
  'separator',
  'scroll bar',
  'scroll pane',
  'panel',
  'filler',
  'icon',
  'image',
  'label',
  'table cell',
]);

/**
 * One element a line, indented under its parent: `role "name" nth=N [states] text="…" @x,y`. `nth` is there when
 * role and name alone would find an earlier element. Past `maxLines`, the rest is counted and left out.
 */
export function treeText(tree: Tree, { maxLines = MAX_LINES }: { maxLines?: number } = {}): string {
  const depths: number[] = [];
  const shown: { node: TreeNode; depth: number; nth: number }[] = [];
  const seen = new Map<string, number>();
  for (const node of tree) {
    const depth = depths[node.parent] ?? 0;
    const key = JSON.stringify([node.role, node.name]);
    const nth = seen.get(key) ?? 0;
    seen.set(key, nth + 1);
    const isScenery = !node.name && !node.text && SCENERY.has(node.role);
    depths.push(isScenery ? depth : depth + 1);
    if (!isScenery) shown.push({ node, depth, nth });
  }
  const lines = shown.slice(0, maxLines).map(({ node, depth, nth }) => ' '.repeat(depth) + lineOf(node, nth));
  if (shown.length > maxLines) lines.push(`… and ${shown.length - maxLines} more elements`);
  return lines.join('\n') || 'No window is open.';
}

function lineOf(node: TreeNode, nth: number): string {
  const { role, name, states, text } = node;
  const { x, y } = centreOf(node);
  const clipped = text && text.length > MAX_TEXT_CHARACTERS ? `${text.slice(0, MAX_TEXT_CHARACTERS)}…` : text;
  return [
    `${role} ${JSON.stringify(name)}`,
    ...(nth > 0 ? [`nth=${nth}`] : []),
    ...(states.length > 0 ? [`[${states.join(' ')}]`] : []),
    ...(text && text !== name ? [`text=${JSON.stringify(clipped)}`] : []),
    `@${x},${y}`,
  ].join(' ');
}
