import type { IncomingMessage } from 'node:http';
import { z } from 'zod';
import { type ConnectionTest, failedTest } from '../../model/connection.ts';
import { manifest } from '../../setup/manifest.ts';
import { mediaTypeOf, refusalOf, requestTo, type Target, unreachable } from './request.ts';

const PATIENCE_MS = 15_000;
const MAX_ANSWER_CHARACTERS = 100_000;

const words = z.string().max(4000);
const aboutSchema = z.object({ version: words, machine: words, workspace: words });
const answerSchema = z.union([
  z.object({ result: z.object({ data: aboutSchema }) }),
  z.object({ error: z.object({ message: words, data: z.object({ code: words }) }) }),
]);

export async function testRemote(target: Target, patienceMs = PATIENCE_MS): Promise<ConnectionTest> {
  const signal = AbortSignal.timeout(patienceMs);
  const began = performance.now();
  let body = '';
  try {
    const answer = await new Promise<IncomingMessage>((resolve, reject) => {
      requestTo(target, { path: '/api/settings.about', signal })
        .on('response', resolve)
        .on('error', reject)
        .end();
    });
    for await (const text of answer.setEncoding('utf8')) {
      body += text;
      if (body.length > MAX_ANSWER_CHARACTERS) break;
    }
    const refusal = refusalOf(target, answer.statusCode ?? 0, mediaTypeOf(answer.headers['content-type']));
    if (refusal) return failedTest(refusal);
  } catch (error) {
    return failedTest(unreachable(target, signal.aborted ? `no answer in ${patienceMs / 1000} s` : error));
  }

  const said = parse(body);
  const at = `The engine at ${target.origin}`;
  if (!said) return failedTest(`What answers at ${target.origin} is not a Proofdesk engine.`);
  if ('error' in said) {
    const isOld = said.error.data.code === 'NOT_FOUND';
    return failedTest(
      isOld ? `${at} is too old to attach to. Update it.` : `${at} says: ${said.error.message}`,
    );
  }
  const { version, machine, workspace } = said.result.data;
  const mismatch = `It runs Proofdesk ${version} and this is ${manifest.version}, so some screens may fail. Update the older one.`;
  return {
    ok: true,
    detail: version === manifest.version ? null : mismatch,
    facts: {
      Version: version,
      Machine: machine,
      Workspace: workspace,
      Time: `${Math.round(performance.now() - began)} ms`,
    },
  };
}

function parse(body: string) {
  try {
    return answerSchema.parse(JSON.parse(body));
  } catch {
    return undefined;
  }
}
