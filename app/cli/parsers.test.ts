import { PassThrough, Readable } from 'node:stream';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { z } from 'zod';
import { readDraft } from '../audit/repair/draft.ts';
import { RefusedError } from '../desktop/errors.ts';
import { eventsOf } from '../desktop/events.ts';
import { Probe } from '../desktop/probe.ts';
import { parseModelName, parseServerUrl } from '../model/chat.ts';
import { UserError } from '../model/errors.ts';
import { parseSignIn } from '../model/settings.ts';
import { linesOf } from '../model/streams.ts';
import { readInstruction } from '../policy/compact/instruction.ts';
import { UnreadableError } from '../policy/vision/dialect.ts';
import { readPythonCalls } from '../policy/vision/python-calls.ts';
import { taskRecord } from '../testing/records.ts';
import { spoiltText } from '../testing/spoilt.ts';
import { parseClusterUrl, parseListen } from '../train/sites/ray/address.ts';
import { parseSshAddress } from '../train/sites/ssh-address.ts';
import { decodeFrames, encodeFrame } from '../train/wire.ts';

const SEEDED = { seed: 7, numRuns: 300 };

test.each([
  ["a model's name", parseModelName, ['openai:small@http://127.0.0.1:8000/v1', 'anthropic:large']],
  ["a server's address", parseServerUrl, ['https://localhost:8000/v1/']],
  [
    'a sign-in address',
    parseSignIn,
    [`https://localhost:8000/?token=${'t'.repeat(43)}&pin=${'a'.repeat(64)}`],
  ],
  ["a cluster's address", parseClusterUrl, ['http://localhost:8265/']],
  ['a place to listen', parseListen, ['127.0.0.1:9000', '[::1]:9000']],
  [
    'an SSH address',
    parseSshAddress,
    ['ssh://me@localhost:2222?python=/opt/python&cache=/srv', 'ssh://[::1]'],
  ],
  ["a verifier's draft", readDraft, [JSON.stringify(taskRecord().verifier)]],
  ['an instruction', readInstruction, ['Rename "old notes.txt" to ‘new.txt’, and set B7 to 12.5.']],
  ['a chord', (keys) => eventsOf({ type: 'key', keys }), ['ctrl+shift++', 'Alt+F4']],
  ['calls in Python', readPythonCalls, ["click(start_box='(1,2)')\ntype(content='it\\'s \\u00e9')"]],
])('%s that is spoilt is read, or refused in words', (_, parse, samples) => {
  for (const sample of samples) parse(sample);
  const property = fc.property(spoiltText(...samples), (text) => {
    let failure;
    try {
      parse(text);
    } catch (error) {
      if (![UserError, RefusedError, UnreadableError].some((kind) => error instanceof kind)) failure = error;
    }
    expect(failure).toBeUndefined();
  });
  fc.assert(property, SEEDED);
});

test('an SSH address never gives a host or a user that ssh would take for an option', () => {
  const property = fc.property(spoiltText('ssh://-me@-host', 'ssh://me@host', 'ssh://%2Dme@host'), (text) => {
    let words = [];
    try {
      words = Object.values(parseSshAddress(text));
    } catch {
      // Refusing it is right too.
    }
    expect(words.filter((word) => String(word).startsWith('-'))).toEqual([]);
  });
  fc.assert(property, SEEDED);
});

/** The same bytes, as a stream might deliver them. */
function cut(bytes, places) {
  const ends = [0, ...places.map((place) => place % (bytes.length + 1)).sort((a, b) => a - b), bytes.length];
  return ends.slice(1).map((end, index) => bytes.subarray(ends[index], end));
}
const places = fc.array(fc.nat());
const messages = fc.array(
  fc.record({
    text: fc.string({ unit: 'grapheme' }),
    data: fc.uint8Array().map((array) => Buffer.from(array)),
  }),
);

test("the trainer's frames survive any cutting of their stream", async () => {
  const property = fc.asyncProperty(messages, places, async (sent, at) => {
    const stream = Readable.from(cut(Buffer.concat(sent.map(encodeFrame)), at));
    expect(await Array.fromAsync(decodeFrames(stream))).toEqual(sent);
  });
  await fc.assert(property, SEEDED);
});

test("the probe's replies survive any cutting of their stream", async () => {
  const property = fc.asyncProperty(messages, places, async (sent, at) => {
    const output = new PassThrough();
    const probe = new Probe(new PassThrough().resume(), output);
    const replies = Promise.all(sent.map(() => probe.call({ op: 'read' }, z.string())));
    const frames = sent.flatMap(({ text, data }) => {
      const [header, json] = [Buffer.alloc(8), Buffer.from(JSON.stringify(text))];
      header.writeUInt32BE(json.length, 0);
      header.writeUInt32BE(data.length, 4);
      return [header, json, data];
    });
    for (const chunk of cut(Buffer.concat(frames), at)) output.write(chunk);
    expect(await replies).toEqual(sent.map(({ text, data }) => [text, data]));
  });
  await fc.assert(property, SEEDED);
});

test('a probe that announces an endless reply breaks its desktop at once', async () => {
  const output = new PassThrough();
  const reply = new Probe(new PassThrough().resume(), output).send({ op: 'read' });
  output.write(Buffer.alloc(8, 0x7f));
  await expect(reply).rejects.toThrow('too long a reply');
});

test('lines survive any cutting of their stream', async () => {
  const property = fc.asyncProperty(fc.array(fc.string({ minLength: 1 })), places, async (lines, at) => {
    const chunks = cut(Buffer.from(lines.map((line) => `${line}\n`).join('')), at).map(String);
    expect(await Array.fromAsync(linesOf(Readable.from(chunks), 100, 'too long'))).toEqual(lines);
  });
  await fc.assert(property, SEEDED);
});
