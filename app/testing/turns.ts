import { THUMBNAIL, type Observation, type TreeNode } from '../model/observation.ts';
import { EpisodeEncoder } from '../policy/compact/encode.ts';
import type { Turn } from '../policy/compact/policy.ts';

/** A window with one row for each name, on a screen of one shade of grey. */
export function folderView(names: readonly string[], shade = 0): Observation {
  const row = (name: string, index: number): TreeNode => ({
    role: 'table cell',
    name,
    states: [],
    box: [0, 100 + 20 * index, 400, 20],
    parent: 0,
  });
  return {
    png: new Uint8Array(),
    thumbnail: new Uint8Array(THUMBNAIL.width * THUMBNAIL.height).fill(shade),
    tree: [
      { role: 'frame', name: 'Documents', states: [], box: [0, 0, 1280, 800], parent: -1 },
      ...names.map(row),
    ],
    cursor: { x: 0, y: 0 },
  };
}

/** An episode that presses one chord again and again, while its screen grows lighter and gains rows. */
export function pressingTurns(count: number, choice = 1): Turn[] {
  const encoder = new EpisodeEncoder('Delete "file 1" and leave "file 2" alone.');
  return Array.from({ length: count }, (_, turn) => {
    const names = Array.from({ length: 1 + (turn % 4) }, (_name, row) => `file ${row}`);
    const { inputs, choices } = encoder.observe(folderView(names, turn));
    const made = choices[choice];
    if (made) encoder.record(made);
    return { inputs, choice, logProbability: -1, version: 0 };
  });
}
