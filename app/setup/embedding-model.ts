import { createHash } from 'node:crypto';
import { mkdir, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { messageOf } from '../model/errors.ts';
import type { SetupContext } from './context.ts';
import { cacheFolder } from './folders.js';
import { provideFolder } from './provide.js';

export const EMBEDDING_MODEL = 'Xenova/all-MiniLM-L6-v2';

/** By SHA-256: the thresholds for near duplicates hold for these weights. */
const FILES = {
  'tokenizer_config.json': '9261e7d79b44c8195c1cada2b453e55b00aeb81e907a6664974b4d7776172ab3',
  'tokenizer.json': 'da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0',
  'onnx/model_quantized.onnx': 'afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1',
};
const DOWNLOAD_LIMIT_MS = 300_000;

export function embeddingModelFolder(env = process.env): string {
  return join(cacheFolder(env), 'models', 'all-MiniLM-L6-v2');
}

/** The folder of the sentence embedding, which is downloaded once. It heeds the hub's own variables. */
export async function ensureEmbeddingModel(
  setup: Pick<SetupContext, 'say' | 'signal'>,
  env = process.env,
): Promise<string> {
  const folder = embeddingModelFolder(env);
  const product = { folder, inputs: JSON.stringify(FILES), doing: 'downloading the sentence embedding' };
  await provideFolder(setup, product, async () => {
    if (/^(1|true|yes|on)$/i.test(env.HF_HUB_OFFLINE ?? '')) throw new Error('HF_HUB_OFFLINE is set.');
    const hub = (env.HF_ENDPOINT || 'https://huggingface.co').replace(/\/+$/, '');
    setup.say(`Downloading ${EMBEDDING_MODEL} (24 MB).`);
    for (const [file, sha256] of Object.entries(FILES)) {
      const bytes = await download(`${hub}/${EMBEDDING_MODEL}/resolve/main/${file}`, setup.signal).catch(
        (error: unknown) => {
          const reason = messageOf(error instanceof Error ? (error.cause ?? error) : error);
          throw new Error(`${file} could not be downloaded: ${reason}.`, { cause: error });
        },
      );
      if (createHash('sha256').update(bytes).digest('hex') !== sha256) {
        throw new Error(`The hub's ${file} is not the file that was expected.`);
      }
      await mkdir(dirname(join(folder, file)), { recursive: true });
      await writeFile(join(folder, file), bytes);
    }
  });
  return folder;
}

async function download(url: string, signal: AbortSignal | undefined): Promise<Uint8Array> {
  const late = AbortSignal.timeout(DOWNLOAD_LIMIT_MS);
  const response = await fetch(url, { signal: signal ? AbortSignal.any([signal, late]) : late });
  if (!response.ok) throw new Error(`the hub answered ${response.status}`);
  return new Uint8Array(await response.arrayBuffer());
}
