import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { Tokenizer } from '@huggingface/tokenizers';
import type { Embedder } from './embedder.ts';
import { normalised } from './vectors.ts';
import { loadOnnx } from '../../setup/onnx.ts';

/** The length that the model was made for. */
const MAX_TOKENS = 256;
const WEIGHTS = ['onnx/model_quantized.onnx', 'onnx/model.onnx', 'model_quantized.onnx', 'model.onnx'];
const THRESHOLDS = { sameValues: 0.5, oneMoreValue: 0.7, wordingAlone: 0.83, variant: 0.8 };

/** Loads all-MiniLM-L6-v2 from a folder that is laid out as on the model hub. */
export async function loadMiniLm(folder: string): Promise<Embedder> {
  const weights = WEIGHTS.map((file) => join(folder, file)).find((path) => existsSync(path));
  if (!weights) throw new Error(`It has none of ${WEIGHTS.join(', ')}.`);
  const json = async (file: string) => JSON.parse(await readFile(join(folder, file), 'utf8')) as object;
  const tokenizer = new Tokenizer(await json('tokenizer.json'), await json('tokenizer_config.json'));
  const { InferenceSession, Tensor } = await loadOnnx();
  const tensorOf = (values: number[]) => new Tensor(BigInt64Array.from(values, BigInt), [1, values.length]);
  const session = await InferenceSession.create(weights, { intraOpNumThreads: 1, interOpNumThreads: 1 });

  // One text at a time: quantisation is scaled to a batch, so a text's vector would depend on its neighbours.
  async function embed(text: string): Promise<Float32Array> {
    const all = tokenizer.encode(text).ids;
    const ids = all.length > MAX_TOKENS ? [...all.slice(0, MAX_TOKENS - 1), ...all.slice(-1)] : all;
    const { last_hidden_state: states } = await session.run({
      input_ids: tensorOf(ids),
      attention_mask: tensorOf(ids.map(() => 1)),
      token_type_ids: tensorOf(ids.map(() => 0)),
    });
    if (!(states?.data instanceof Float32Array)) throw new Error('The model gives no last_hidden_state.');
    const sum = new Float32Array(states.data.length / ids.length);
    states.data.forEach(
      (value, index) => (sum[index % sum.length] = (sum[index % sum.length] as number) + value),
    );
    return normalised(sum);
  }

  await using trial = new AsyncDisposableStack();
  trial.defer(() => session.release());
  await embed('A trial.');
  const held = trial.move();
  return {
    method: 'embedding',
    thresholds: THRESHOLDS,
    embed,
    [Symbol.asyncDispose]: () => held.disposeAsync(),
  };
}
