import type Dockerode from 'dockerode';
import { randomUUID } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import { defaultSetupContext } from '../setup/context.ts';
import { recordingSetup, scratchFolder } from '../testing/setup.ts';
import { ensureEngine } from './engine.ts';
import { ensureImage, findImage, type Recipe } from './image.ts';

let docker: Dockerode;
/** The desktop image stands in for a base, because it is the one image that every engine here has. */
let present: string;

beforeAll(async () => {
  docker = await ensureEngine(defaultSetupContext());
  present = await ensureImage(docker, defaultSetupContext());
});

function recipeOf(step: string, check: (attempt: number) => void = () => {}): Recipe {
  const context = scratchFolder();
  const repository = `proofdesk-test-${randomUUID()}`;
  writeFileSync(join(context, 'Dockerfile'), `ARG BASE\nFROM $BASE\n${step}\nLABEL test=${repository}\n`);
  onTestFinished(async () => {
    for (const { Id } of await docker.listImages({ filters: { label: [`test=${repository}`] } })) {
      await docker.getImage(Id).remove({ force: true });
    }
  });
  let attempts = 0;
  const base = { name: present, fetch: () => Promise.reject(new Error('It is there already.')) };
  return { repository, context, bases: [base], test: vi.fn(async () => check(++attempts)) };
}

test('two callers share one build, and a change to the recipe needs another', async () => {
  const recipe = recipeOf('');
  expect(await findImage(docker, recipe)).toBeUndefined();
  const [first, second] = await Promise.all([1, 2].map(() => ensureImage(docker, recordingSetup(), recipe)));
  expect(second).toBe(first);
  expect(recipe.test).toHaveBeenCalledExactlyOnceWith(docker, first);
  expect(await findImage(docker, recipe)).toBe(first);

  writeFileSync(join(recipe.context, 'added'), '');
  expect(await findImage(docker, recipe)).toBeUndefined();
});

test('a failed pull and a failed test each fall back to the next base, with a message', async () => {
  const recipe = recipeOf('', (attempt) => {
    if (attempt === 1) throw new Error('no window appeared');
  });
  const absent = { name: 'proofdesk-absent:1', fetch: () => Promise.reject(new Error('no route')) };
  recipe.bases = [absent, ...recipe.bases, ...recipe.bases];
  const setup = recordingSetup();
  expect(await ensureImage(docker, setup, recipe)).toBe(await findImage(docker, recipe));
  expect(setup.said.filter((line) => line.includes('Falling back'))).toEqual([
    expect.stringContaining('no route'),
    expect.stringContaining('no window appeared'),
  ]);
});

test('an image that fails its test is not kept for use', async () => {
  const recipe = recipeOf('', () => {
    throw new Error('no window appeared');
  });
  await expect(ensureImage(docker, recordingSetup(), recipe)).rejects.toThrow('no window appeared');
  expect(await findImage(docker, recipe)).toBeUndefined();
});

test("a failed build is reported with the step's output", async () => {
  const recipe = recipeOf('RUN echo $((6 * 7)) reasons && false');
  await expect(ensureImage(docker, recordingSetup(), recipe)).rejects.toThrow('42 reasons');
  expect(recipe.test).not.toHaveBeenCalled();
});
