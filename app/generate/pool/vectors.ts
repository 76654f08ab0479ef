import { Random } from '../../model/random.ts';

const SKETCH_BITS = 256;
/** How many standard deviations a sketch may err by before a similar pair is missed: about once in 30,000. */
const MARGIN = 4;

export function normalised(vector: Float32Array): Float32Array {
  const length = Math.sqrt(dot(vector, vector));
  return length === 0 ? vector : vector.map((value) => value / length);
}

export function dot(a: Float32Array, b: Float32Array): number {
  let sum = 0;
  for (let index = 0; index < a.length; index++) sum += (a[index] as number) * (b[index] as number);
  return sum;
}

const planes = new Map<number, Float32Array[]>();

/** The side of each of 256 random planes that a vector lies on. Two sketches differ as the vectors' angle does. */
export function sketchOf(vector: Float32Array): Int32Array {
  const sketch = new Int32Array(SKETCH_BITS / 32);
  for (const [bit, plane] of planesFor(vector.length).entries()) {
    if (dot(plane, vector) > 0) sketch[bit >> 5] = (sketch[bit >> 5] as number) | (1 << (bit & 31));
  }
  return sketch;
}

function planesFor(size: number): Float32Array[] {
  let made = planes.get(size);
  if (!made) {
    const random = new Random('planes');
    const gaussian = () =>
      Math.sqrt(-2 * Math.log(1 - random.next())) * Math.cos(2 * Math.PI * random.next());
    made = Array.from({ length: SKETCH_BITS }, () => Float32Array.from({ length: size }, gaussian));
    planes.set(size, made);
  }
  return made;
}

/** The most bits in which the sketches of two vectors of this similarity differ. */
export function reachOf(similarity: number): number {
  const share = Math.acos(similarity) / Math.PI;
  return SKETCH_BITS * share + MARGIN * Math.sqrt(SKETCH_BITS * share * (1 - share));
}

export function bitsApart(a: Int32Array, b: Int32Array): number {
  let count = 0;
  for (let index = 0; index < a.length; index++) {
    let bits = (a[index] as number) ^ (b[index] as number);
    bits -= (bits >>> 1) & 0x55555555;
    bits = (bits & 0x33333333) + ((bits >>> 2) & 0x33333333);
    count += Math.imul((bits + (bits >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
  }
  return count;
}
