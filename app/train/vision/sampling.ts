import { readFile } from 'node:fs/promises';
import { basename, isAbsolute, join } from 'node:path';
import { UserError } from '../../model/errors.ts';
import type { JobContext } from '../../model/job.ts';
import { TRAINED_DIALECTS, type TrainedDialect } from '../../model/vision.ts';
import { dialectFor } from '../../policy/vision/dialects.ts';
import type { Workspace } from '../../store/workspace.ts';
import type { ModelRecord } from '../run-state.ts';
import type { TrainSettings } from '../settings.ts';
import type { Site } from '../sites/site.ts';
import type { Player } from '../trainable.ts';
import type { Files } from '../transfer.ts';
import { type Manner, modelAgent } from './agent.ts';
import { hashModelFolder } from './folder.ts';
import type { ModelSampler, Weights } from './model-sampler.ts';
import type { ModelSpec } from './protocol.ts';
import { openSampler } from './sampler-client.ts';

export const OPENING = 'Opening the model';

/** The system prompt and an instruction, and what a turn adds besides its reply. */
const OPENING_TOKENS = 2000;
const TURN_TOKENS = 30;
/** Replies seldom all reach their limit, so memory is planned for an episode of replies that are this long. */
const USUAL_REPLY_TOKENS = 160;

export type ModelSettings = TrainSettings & { model: string };

/** A model as a site's trainer and sampler are to find it. */
export interface Located extends Pick<Files, 'sourceOf'> {
  spec: ModelSpec;
  files: ModelRecord['files'];
}

/** With `known`, it is the very model that a run began with. Its `sourceOf` also finds the workspace's blobs. */
export async function locateModel(
  { blobs }: Workspace,
  job: JobContext,
  { isLocal }: Site,
  { model, precision, imagePixels }: ModelSettings,
  known: ModelRecord | undefined,
): Promise<Located> {
  const files = isAbsolute(model) ? await hashModelFolder(model, job, known?.files) : undefined;
  const named = Object.entries(files ?? {}).map(([name, { blob }]) => [name, blob] as const);
  const paths = new Map(named.map(([name, blob]) => [blob, join(model, name)]));
  const folder = isLocal ? { path: model } : { files: Object.fromEntries(named) };
  const source = files ? folder : { hub: model, revision: known?.revision ?? undefined };
  return {
    spec: { source, precision, imagePixels },
    files,
    sourceOf: (blob) => paths.get(blob) ?? blobs.sourceOf(blob),
  };
}

/** The setting, or else a guess from the model's name and, for a folder, its architecture. */
export async function dialectOf({ model, dialect }: ModelSettings): Promise<TrainedDialect> {
  if (dialect !== null) return dialect;
  const config = isAbsolute(model) ? await readFile(join(model, 'config.json'), 'utf8') : '';
  const architecture = /"architectures"\s*:\s*\[\s*"(\w+)"/.exec(config)?.[1] ?? '';
  const guess = dialectFor(`${basename(model)} ${architecture}`);
  const trained = TRAINED_DIALECTS.find((name) => name === guess);
  if (trained) return trained;
  throw new UserError(
    `${model} seems to speak ${guess}, which only served models do here. Set dialect to one of ${TRAINED_DIALECTS.join(', ')}.`,
  );
}

export function mannerOf(settings: TrainSettings, dialect: TrainedDialect): Manner {
  const { keepScreens: keep, dropScreens: drop, replyTokens: maxTokens, maxActions } = settings;
  return { dialect, window: { keep, drop }, maxTokens, maxActions };
}

export function longestOf({ keepScreens, dropScreens, maxActions, replyTokens }: TrainSettings) {
  const turn = TURN_TOKENS + Math.min(replyTokens, USUAL_REPLY_TOKENS);
  return {
    screens: Math.min(keepScreens + dropScreens, maxActions),
    textTokens: OPENING_TOKENS + (maxActions - 1) * turn + replyTokens,
  };
}

export async function startSampler(
  job: JobContext,
  site: Site,
  settings: TrainSettings,
  model: ModelSpec,
  files: Pick<Files, 'sourceOf'>,
): Promise<ModelSampler> {
  const { samplerBackend: name, vllmUrl, loraRank } = settings;
  const { signal } = job;
  const backend = name === 'vllm' ? { name, url: vllmUrl ?? undefined } : { name };
  let opening = true;
  // The sampler also reports the weights that it loads later, within stages that have their own progress.
  const onProgress = (detail: string) => opening && job.progress({ stage: OPENING, detail });
  onProgress('starting the sampler');
  const link = await site.link('sampler', signal);
  const wanted = { model, backend, loraRank, longest: longestOf(settings) };
  const sampler = await openSampler(link, files, wanted, { signal, onProgress });
  opening = false;
  return sampler;
}

export async function modelPlayer(sampler: ModelSampler, manner: Manner, weights: Weights): Promise<Player> {
  const loaded = await sampler.load(weights);
  return {
    lost: sampler.lost,
    agent: (instruction, playing) => modelAgent(loaded, instruction, manner, playing),
    [Symbol.asyncDispose]: async () => loaded[Symbol.asyncDispose](),
  };
}
