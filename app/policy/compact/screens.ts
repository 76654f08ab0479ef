import sharp from 'sharp';
import { SCREEN } from '../../model/action.ts';
import { THUMBNAIL } from '../../model/observation.ts';
import { POOLED_SCREEN } from './vocabulary.ts';

const BLOCK = SCREEN.width / THUMBNAIL.width;
const POOL = THUMBNAIL.width / POOLED_SCREEN.width;
/** A typed word moves a pooled value by a few hundredths, and should still be seen. */
const CHANGE_GAIN = 8;

/** The probe's thumbnail, made again from a stored screenshot. */
export async function thumbnailOf(png: Uint8Array): Promise<Uint8Array> {
  const { data, info } = await sharp(png)
    .removeAlpha()
    .toColourspace('srgb')
    .raw()
    .toBuffer({ resolveWithObject: true });
  if (info.width !== SCREEN.width || info.height !== SCREEN.height) {
    throw new Error(`A screenshot is ${info.width}x${info.height}, not ${SCREEN.width}x${SCREEN.height}.`);
  }
  const sums = new Uint32Array(THUMBNAIL.width * THUMBNAIL.height);
  for (let y = 0, at = 0; y < SCREEN.height; y++) {
    for (let x = 0; x < SCREEN.width; x++, at += 3) {
      const block = Math.floor(y / BLOCK) * THUMBNAIL.width + Math.floor(x / BLOCK);
      sums[block] = (sums[block] ?? 0) + (data[at] ?? 0) + 2 * (data[at + 1] ?? 0) + (data[at + 2] ?? 0);
    }
  }
  return Uint8Array.from(sums, (sum) => Math.floor(sum / (4 * BLOCK * BLOCK)));
}

/** A screenshot's token: its pooled brightness around 0, then how much each part changed since the one before. */
export function encodeScreen(thumbnail: Uint8Array, previous: Uint8Array = thumbnail): number[] {
  const size = POOLED_SCREEN.width * POOLED_SCREEN.height;
  const brightness = new Float64Array(size);
  const change = new Float64Array(size);
  for (const [at, value] of thumbnail.entries()) {
    const row = Math.floor(at / THUMBNAIL.width / POOL);
    const cell = row * POOLED_SCREEN.width + Math.floor((at % THUMBNAIL.width) / POOL);
    brightness[cell] = (brightness[cell] ?? 0) + value;
    change[cell] = (change[cell] ?? 0) + Math.abs(value - (previous[at] ?? value));
  }
  const full = 255 * POOL * POOL;
  return [
    ...brightness.map((sum) => sum / full - 0.5),
    ...change.map((sum) => Math.min(1, (CHANGE_GAIN * sum) / full)),
  ];
}
