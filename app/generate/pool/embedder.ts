import { messageOf, UserError } from '../../model/errors.ts';
import type { JobContext } from '../../model/job.ts';
import { ensureEmbeddingModel } from '../../setup/embedding-model.ts';
import { lexicalEmbedder } from './lexical.ts';

/** The least similarity of two wordings, by what their arguments have in common. docs/pool.md has the evidence. */
export interface Thresholds {
  sameValues: number;
  /** One names all of the other's two or more things, and one more. */
  oneMoreValue: number;
  /** There is too little else to go by. */
  wordingAlone: number;
  /** The same kind of task, whatever its arguments. */
  variant: number;
}

export interface Embedder extends AsyncDisposable {
  method: 'embedding' | 'lexical';
  thresholds: Thresholds;
  /** A vector of length 1, or of zeros for a text with nothing in it. */
  embed(text: string): Promise<Float32Array>;
}

export interface EmbedderOptions {
  /** A folder that holds the model, in place of the download. */
  model?: string | undefined;
  lexical?: boolean | undefined;
}

/** The sentence embedding or, with a warning, words alone where it cannot be had. A named folder must work. */
export async function openEmbedder(
  job: JobContext,
  options: EmbedderOptions = {},
  env = process.env,
): Promise<Embedder> {
  if (options.lexical) return lexicalEmbedder;
  const named = options.model ?? (env.PROOFDESK_EMBEDDING_MODEL || undefined);
  const setup = {
    signal: job.signal,
    say: (detail: string) => job.progress({ stage: 'Setting up', detail }),
  };
  try {
    const folder = named ?? (await ensureEmbeddingModel(setup, env));
    return await (await import('./minilm.ts')).loadMiniLm(folder);
  } catch (error) {
    job.signal.throwIfAborted();
    if (named !== undefined)
      throw new UserError(`${named} holds no usable sentence embedding. ${messageOf(error)}`);
    job.warn(
      `Instructions are compared by their words alone, which misses more paraphrases, as the sentence embedding is not available. ${messageOf(error)}`,
    );
    return lexicalEmbedder;
  }
}
