import { join } from 'node:path';
import { UserError } from '../../model/errors.ts';
import type { JobContext } from '../../model/job.ts';
import type { SetupContext } from '../../setup/context.ts';
import type { TrainSettings } from '../../train/settings.ts';
import { openLocalSite } from '../../train/sites/local.ts';
import { Trainer } from '../../train/trainer.ts';
import type { Files } from '../../train/transfer.ts';
import type { ModelSpec, TokenSegment } from '../../train/vision/protocol.ts';

interface Trial {
  stage: string;
  /** Has the screenshots, by hash. */
  folder: string;
  model: ModelSpec;
  settings: TrainSettings;
  /** Trained on first and not timed, since the libraries do much on their first call alone. */
  warmUp: TokenSegment[];
  segments: TokenSegment[];
}

export type Timed = Awaited<ReturnType<typeof timeUpdate>>;

/** One update by a new trainer with an empty shelf, from when the engine sends it until the weights are saved. */
export async function timeUpdate(setup: SetupContext, job: JobContext, trial: Trial) {
  const { stage, folder, model, settings, warmUp, segments } = trial;
  const { loraRank: rank, loraAlpha: alpha, seed, tokenBudget, gradientCheckpointing } = settings;
  const report = (detail: string) => job.progress({ stage, detail });
  const files: Files = { sourceOf: (blob) => join(folder, blob), receive() {}, abandon() {} };
  const lengths = segments.map(({ tokens }) => tokens.length);
  const screens = segments.map((segment) => segment.screens.length);

  report('starting the trainer');
  await using site = await openLocalSite({ setup, vision: true, warn: (message) => job.warn(message) });
  await using trainer = new Trainer(await site.link('trainer', job.signal), files);
  return await trainer.unlessAborted(job.signal, async () => {
    const lora = rank === null ? null : { rank, alpha };
    const textTokens = Math.max(...segments.map(textTokensOf));
    const longest = { screens: Math.max(...screens), textTokens };
    const opening = { model, lora, seed, tokenBudget, gradientCheckpointing, longest };
    const opened = await trainer.run('open-model', opening, report);
    const { learningRate, temperature, epochs, clipLow, clipHigh, dualClip, klWeight, entropyBonus } =
      settings;
    await trainer.run('begin-model-grpo', {
      reference: {},
      settings: { learningRate, temperature, epochs },
      loss: { clipLow, clipHigh, dualClip, klWeight, entropyBonus },
    });
    const idle = await trainer.run('update-model', { segments: warmUp, rateShare: 1 });

    const began = performance.now();
    const { values } = await trainer.run('update-model', { segments, rateShare: 1 }, report);
    const seconds = (performance.now() - began) / 1000;
    if (!values.gradientNorm)
      throw new UserError(`${stage}: there was no gradient, so the time means nothing.`);
    return {
      opened,
      seconds,
      samples: segments.length,
      tokens: values.tokens ?? 0,
      /** A token and one that it attends to. */
      pairs: lengths.reduce((sum, length) => sum + (length * (length + 1)) / 2, 0),
      longest: Math.max(...lengths),
      replyTokens: values.replyTokens ?? 0,
      screensEncoded: values.screensEncoded ?? 0,
      peakMemoryBytes: values.peakMemoryBytes ?? 0,
      warmUpMemoryBytes: idle.values.peakMemoryBytes ?? 0,
    };
  });
}

/** For the check on memory. A screenshot is runs of one id, and text hardly repeats a token. */
function textTokensOf({ tokens }: TokenSegment): number {
  return tokens.filter((token, at) => token !== tokens[at - 1]).length;
}
