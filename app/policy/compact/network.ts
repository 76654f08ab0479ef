import type { InferenceSession, Tensor as OnnxTensor } from 'onnxruntime-node';
import { messageOf, UserError } from '../../model/errors.ts';
import type { Inputs } from './encode.ts';
import { loadOnnx } from '../../setup/onnx.ts';
import type { Tensor } from './tensor.ts';
import { checkEncoding } from './vocabulary.ts';

/** The output's name carries the encoding, because onnxruntime-node does not expose a model's metadata. */
const OUTPUT = /^log_probabilities_v(\d+)$/;

/** One version of the weights, in onnxruntime. */
export class Network {
  readonly #session: InferenceSession;
  readonly #running = new Set<Promise<unknown>>();

  private constructor(session: InferenceSession) {
    this.#session = session;
  }

  static async load(onnx: Uint8Array): Promise<Network> {
    // The desktops need the cores, and a version is too short-lived to repay optimising its graph.
    const options = {
      intraOpNumThreads: 1,
      interOpNumThreads: 1,
      graphOptimizationLevel: 'disabled',
    } as const;
    const session = await (
      await loadOnnx()
    ).InferenceSession.create(onnx, options).catch((error: unknown) => {
      throw new UserError(`The policy is not a readable ONNX model: ${messageOf(error)}`);
    });
    try {
      const encoding = OUTPUT.exec(session.outputNames[0] ?? '')?.[1];
      if (encoding === undefined) throw new UserError('This ONNX model is not a compact policy.');
      checkEncoding(Number(encoding));
    } catch (error) {
      await session.release();
      throw error;
    }
    return new Network(session);
  }

  /** One log-probability for each entry of `listChoices`. */
  async logProbabilities(inputs: Inputs, temperature: number): Promise<Float32Array> {
    const onnx = await loadOnnx();
    const feeds: Record<string, OnnxTensor> = {
      temperature: new onnx.Tensor(Float32Array.of(temperature), [1]),
    };
    for (const [name, { data, shape }] of Object.entries<Tensor>({ ...inputs })) {
      feeds[name] = new onnx.Tensor(data, [1, ...shape]);
    }
    const run = this.#session.run(feeds);
    this.#running.add(run);
    try {
      const [output] = Object.values(await run);
      return output?.data as Float32Array;
    } finally {
      this.#running.delete(run);
    }
  }

  /** Frees the session once the steps that are using it have their answers. */
  async release(): Promise<void> {
    await Promise.allSettled(this.#running);
    await this.#session.release();
  }
}
