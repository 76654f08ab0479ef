import type { Embedder } from './embedder.ts';
import { bitsApart, dot, sketchOf } from './vectors.ts';

export interface Point {
  vector: Float32Array;
  sketch: Int32Array;
}

/** Embeds each wording once. A pool of many tasks has few wordings where its tasks come from templates. */
export class Wordings {
  readonly #embedder: Embedder;
  readonly #points = new Map<string, Point>();

  constructor(embedder: Embedder) {
    this.#embedder = embedder;
  }

  async pointOf(wording: string): Promise<Point> {
    let point = this.#points.get(wording);
    if (!point) {
      const vector = await this.#embedder.embed(wording);
      point = { vector, sketch: sketchOf(vector) };
      this.#points.set(wording, point);
    }
    return point;
  }
}

/** The cosine of two points, or 0 where their sketches are beyond `reach`, which is far cheaper to find. */
export function similarity(a: Point, b: Point, reach: number): number {
  if (a === b) return 1;
  return bitsApart(a.sketch, b.sketch) > reach ? 0 : dot(a.vector, b.vector);
}

export const rounded = (value: number): number => Math.round(value * 1000) / 1000;
