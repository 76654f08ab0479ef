import type { Agent } from '../../model/agent.ts';
import { Random } from '../../model/random.ts';
import { describeChoice } from './choices.ts';
import { EpisodeEncoder, type Inputs } from './encode.ts';
import { Network } from './network.ts';

/** One decision, with all that is needed to train on it. */
export interface Turn {
  inputs: Inputs;
  /** An index into the network's output. */
  choice: number;
  /** At the temperature that it was sampled at. */
  logProbability: number;
  /** The version of the weights that made it. */
  version: number;
}

export interface AgentOptions {
  /** 0, the default, always takes the likeliest action. */
  temperature?: number;
  random?: Random;
  onTurn?(turn: Turn): void;
}

/** A small transformer that points, presses chords and copies text. It is not a language model. */
export class CompactPolicy implements AsyncDisposable {
  #network: Network;
  #version: number;

  private constructor(network: Network, version: number) {
    this.#network = network;
    this.#version = version;
  }

  /** `version` is the number of GRPO updates that the weights have had. */
  static async load(onnx: Uint8Array, version = 0): Promise<CompactPolicy> {
    return new CompactPolicy(await Network.load(onnx), version);
  }

  get version(): number {
    return this.#version;
  }

  /** Episodes that are under way take their next step with the new weights. */
  async swap(onnx: Uint8Array, version: number): Promise<void> {
    const next = await Network.load(onnx);
    const old = this.#network;
    this.#network = next;
    this.#version = version;
    await old.release();
  }

  /** The instruction is all that an agent is told of its task. */
  agent(instruction: string, options: AgentOptions = {}): Agent {
    const { temperature = 0, random = new Random(crypto.randomUUID()) } = options;
    let encoder: EpisodeEncoder | undefined;
    return {
      next: async (observation) => {
        // Made here, so that an instruction that cannot be read spoils only its own episode.
        encoder ??= new EpisodeEncoder(instruction);
        const { inputs, choices } = encoder.observe(observation);
        const version = this.#version;
        const logProbabilities = await this.#network.logProbabilities(inputs, temperature || 1);
        const index =
          temperature === 0
            ? logProbabilities.indexOf(Math.max(...logProbabilities))
            : random.weighted(Array.from(logProbabilities, Math.exp));
        const choice = choices[index];
        const logProbability = logProbabilities[index];
        if (!choice || logProbability === undefined)
          throw new Error('The policy gave no usable probabilities.');

        encoder.record(choice);
        options.onTurn?.({ inputs, choice: index, logProbability, version });
        const note = `${describeChoice(choice)} (p = ${Math.exp(logProbability).toFixed(2)}, version ${version})`;
        return { action: choice.action, note };
      },
    };
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.#network.release();
  }
}
