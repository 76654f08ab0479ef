import { X509Certificate } from 'node:crypto';
import { hostname } from 'node:os';
import { z } from 'zod';
import type { Engine } from '../../engine/engine.ts';
import { chooseHosts, findEntry, putEntry, removeEntry } from '../../engine/settings.ts';
import { modelName, parseModelName } from '../../model/chat.ts';
import type { ConnectionTest } from '../../model/connection.ts';
import { messageOf, UserError } from '../../model/errors.ts';
import {
  AUTOMATIC,
  ENTRY_KINDS,
  entryName,
  hostEntry,
  hostsInUse,
  MOST_ENTRIES,
  modelEntry,
  parseSignIn,
  remoteEntry,
  type Settings,
} from '../../model/settings.ts';
import { keyPlaceOf } from '../../policy/chat/endpoint.ts';
import { checkKey, systemKeychain } from '../../policy/chat/keys.ts';
import { changeSettings, readSettings, setSettingsAside, settingsFile } from '../../setup/settings.ts';
import { testRemote } from '../remote/check.ts';
import { procedure, router } from '../trpc.ts';
import { manifest } from '../../setup/manifest.ts';
import { parts } from './settings-parts.ts';

const ANSWER_MS = 50;
let stopping: NodeJS.Timeout | undefined;

const entry = z.object({ kind: z.enum(ENTRY_KINDS), name: entryName });
const replaces = entryName.optional();
const ofModel = z.object({ model: modelName });

const keyPlace = (model: string) => keyPlaceOf(parseModelName(model), process.env);
const announce = ({ workspace }: Engine) => void workspace.events.emit('change', 'settings');

async function change(engine: Engine, edit: (settings: Settings) => void): Promise<void> {
  await changeSettings(edit);
  announce(engine);
}

function withoutTokens(all: Settings) {
  const { models, hosts, host, remotes } = all;
  return {
    models,
    hosts,
    host,
    inUse: hostsInUse(all),
    remotes: remotes.map(({ token: _token, ...rest }) => rest),
  };
}

/** Keeps the certificates alone, since a file of them often holds a private key too. */
function certificatesIn(pem: string): string {
  const blocks = pem.match(/-----BEGIN CERTIFICATE-----[^-]+-----END CERTIFICATE-----/g) ?? [''];
  try {
    return blocks.map((block) => new X509Certificate(block).toString()).join('');
  } catch {
    throw new UserError('The authority must be a certificate in PEM, from -----BEGIN CERTIFICATE----- on.');
  }
}

/** No route gives out a key or a token. */
export const settings = router({
  about: procedure.query(({ ctx }) => ({
    version: manifest.version,
    machine: hostname(),
    workspace: ctx.engine.workspace.dir,
    pid: process.pid,
  })),
  /** Does what one Ctrl+C does, once this call has been answered. A real signal allows no clean-up on Windows. */
  stopEngine: procedure.mutation(() => {
    stopping ??= setTimeout(() => process.emit('SIGTERM', 'SIGTERM'), ANSWER_MS);
  }),
  /** A file that cannot be used is a `problem` and no error, so that a page drops the entries that it had. */
  list: procedure.query(() => {
    try {
      return { file: settingsFile(), problem: null, ...withoutTokens(readSettings()) };
    } catch (error) {
      return { file: settingsFile(), problem: messageOf(error) };
    }
  }),
  models: procedure.query(() => readSettings().models),
  remotes: procedure.query(() => withoutTokens(readSettings()).remotes),

  saveModel: procedure
    .input(z.object({ entry: modelEntry, replaces, key: z.string().optional() }))
    .mutation(async ({ ctx, input }) => {
      const put = (all: Settings) => putEntry(all, 'model', input.entry, input.replaces);
      // A trial first, so that an entry that is refused does not cost its server the key that it had.
      put(readSettings());
      if (input.key)
        await systemKeychain().set(keyPlace(input.entry.model).account, checkKey(input.key, 'That'));
      await change(ctx.engine, put);
    }),
  saveHost: procedure
    .input(z.object({ entry: hostEntry, replaces }))
    .mutation(({ ctx, input }) =>
      change(ctx.engine, (all) => putEntry(all, 'host', input.entry, input.replaces)),
    ),
  /** An entry that is only renamed needs no address. */
  saveRemote: procedure
    .input(
      remoteEntry.pick({ name: true, authority: true }).extend({ address: z.string().max(4000), replaces }),
    )
    .mutation(({ ctx, input: { name, address, authority: pem, replaces: old } }) =>
      change(ctx.engine, (all) => {
        const signIn = old && address.trim() === '' ? findEntry(all, 'remote', old) : parseSignIn(address);
        const trust = pem === undefined ? {} : { authority: pem.trim() ? certificatesIn(pem) : undefined };
        putEntry(all, 'remote', { ...signIn, ...trust, name }, old);
      }),
    ),
  remove: procedure
    .input(entry)
    .mutation(({ ctx, input }) => change(ctx.engine, (all) => removeEntry(all, input.kind, input.name))),
  chooseHost: procedure
    .input(z.object({ name: entryName, more: z.array(entryName).max(MOST_ENTRIES).default([]) }))
    .mutation(({ ctx, input }) => change(ctx.engine, (all) => chooseHosts(all, [input.name, ...input.more]))),
  reset: procedure.mutation(({ ctx }) => {
    const kept = setSettingsAside();
    announce(ctx.engine);
    return { kept };
  }),

  test: procedure
    .input(entry)
    .mutation(async ({ input: { kind, name }, signal }): Promise<ConnectionTest> => {
      const all = readSettings();
      if (kind === 'remote') return testRemote(findEntry(all, kind, name));
      if (kind === 'model') {
        const { testModel } = await import('../../policy/chat/check.ts');
        return testModel(findEntry(all, kind, name).model, { signal });
      }
      const { testHost } = await import('../../desktop/engine-check.ts');
      return testHost(name === AUTOMATIC ? undefined : findEntry(all, kind, name), signal);
    }),

  /** Where the key of a model's server would come from. */
  key: procedure.input(ofModel).query(async ({ input }) => {
    const { account, variable } = keyPlace(input.model);
    const inEnvironment = Boolean(process.env[variable]?.trim());
    return { account, variable, inEnvironment, ...(await systemKeychain().inspect(account)) };
  }),
  removeKey: procedure.input(ofModel).mutation(async ({ ctx, input }) => {
    await systemKeychain().remove(keyPlace(input.model).account);
    announce(ctx.engine);
  }),

  parts,
});
