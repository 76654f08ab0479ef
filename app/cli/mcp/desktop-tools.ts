import { isTRPCClientError } from '@trpc/client';
import { z } from 'zod';
import { path } from '../../generate/authoring/fields.ts';
import { setupSchema } from '../../generate/authoring/scene.ts';
import { draftStepSchema } from '../../generate/authoring/solution.ts';
import { UserError } from '../../model/errors.ts';
import { MAX_SCRIPT_CHARACTERS } from '../../model/task.ts';
import { HeldDesktop } from './desktop.ts';
import { type Drafts, draftFields } from './drafts.ts';
import type { Link } from './link.ts';
import { type Call, reply, type Tool, tool } from './tool.ts';

const desktop = z
  .string()
  .min(1)
  .max(100)
  .default('main')
  .describe('Your name for the desktop. It matters only if you hold more than one.');
const show = z
  .enum(['both', 'screenshot', 'tree', 'nothing'])
  .default('both')
  .describe('What to return of the screen afterwards.');

async function screenOf(held: HeldDesktop, shown: z.infer<typeof show>, call: Call) {
  if (shown === 'nothing') return undefined;
  const { png, tree } = await held.ask(call, (api, on) => api.look.query(on));
  return { ...(shown !== 'tree' && { png }), ...(shown !== 'screenshot' && { tree }) };
}

/** Stops at the first step that cannot be done, and says why. */
async function perform(held: HeldDesktop, steps: z.infer<typeof draftStepSchema>[], call: Call) {
  for (const [index, step] of steps.entries()) {
    call.progress(`Step ${index + 1} of ${steps.length}`);
    try {
      await held.change(call, (api, on) => api.step.mutate({ ...on, step }));
    } catch (error) {
      if (!isTRPCClientError(error) || error.data?.code !== 'BAD_REQUEST') throw error;
      return `steps[${index}] failed, and the steps after it were not tried. ${error.message}`;
    }
  }
  return undefined;
}

export function desktopTools(link: Link, drafts: Drafts): Tool[] {
  const desktops = new Map<string, HeldDesktop>();

  async function release(name: string): Promise<void> {
    const held = desktops.get(name);
    desktops.delete(name);
    await held?.inTurn(() => held.release());
  }

  async function lease(
    name: string,
    plan: Parameters<typeof HeldDesktop.lease>[1],
    call: Call,
  ): Promise<void> {
    await release(name);
    const held = await HeldDesktop.lease(link, plan, call);
    // Another call may have taken the name meanwhile.
    await release(name);
    desktops.set(name, held);
  }

  function using<Result>(name: string, work: (held: HeldDesktop) => Promise<Result>): Promise<Result> {
    const held = desktops.get(name);
    if (held) return held.inTurn(() => work(held));
    const names = [...desktops.keys()].map((one) => JSON.stringify(one)).join(', ');
    throw new UserError(
      `You hold no desktop called "${name}". ${names ? `You hold ${names}.` : 'Call lease_desktop or try_task first.'}`,
    );
  }

  const grade = (held: HeldDesktop, call: Call) => held.ask(call, (api, on) => api.grade.query(on));

  return [
    tool({
      name: 'lease_desktop',
      description:
        'Starts a fresh, sealed Linux desktop to explore, in place of any that you hold under that name. With no setup, no application is open.',
      input: z.strictObject({ desktop, setup: setupSchema.optional(), show }),
      async run(input, call) {
        await lease(input.desktop, { author: call.author, setup: input.setup }, call);
        return using(input.desktop, async (held) =>
          reply(`The desktop "${input.desktop}" is ready.`, await screenOf(held, input.show, call)),
        );
      },
    }),
    tool({
      name: 'look',
      description:
        'Returns a screenshot and the accessibility tree, one element a line with its centre in pixels.',
      input: z.strictObject({ desktop, show: show.unwrap().exclude(['nothing']).default('both') }),
      readOnly: true,
      run: (input, call) =>
        using(input.desktop, async (held) => reply('', await screenOf(held, input.show, call))),
    }),
    tool({
      name: 'act',
      description:
        'Carries out steps by selector, key or pixel, and shows the screen. They have the form of a solution, so steps that work here can be copied into one.',
      input: z.strictObject({ desktop, steps: z.array(draftStepSchema).min(1).max(200), show }),
      run: (input, call) =>
        using(input.desktop, async (held) => {
          const failure = await perform(held, input.steps, call);
          const screen = await screenOf(held, input.show, call);
          return { ...reply(failure ?? 'Done.', screen), isError: failure !== undefined };
        }),
    }),
    tool({
      name: 'run_command',
      description:
        'Runs bash inside the desktop as its user, for up to 60 s. The agent that does a task cannot do this.',
      input: z.strictObject({ desktop, command: z.string().min(1).max(MAX_SCRIPT_CHARACTERS) }),
      run: ({ desktop: name, command: script }, call) =>
        using(name, async (held) => {
          const { status, output } = await held.change(call, (api, on) => api.run.mutate({ ...on, script }));
          return reply(`Exit status ${status}\n${output}`);
        }),
    }),
    tool({
      name: 'read_path',
      description:
        'Reads a text file, the cells of an xlsx file or all that is below a folder, as checks see them.',
      input: z.strictObject({
        desktop,
        path: path.describe('In the desktop: absolute, or relative to /home/user.'),
      }),
      readOnly: true,
      run: (input, call) =>
        using(input.desktop, async (held) =>
          reply(await held.ask(call, (api, on) => api.read.query({ ...on, path: input.path }))),
        ),
    }),
    tool({
      name: 'try_task',
      description:
        'Sets a fresh desktop up from a draft, replays one solution and grades it. It stores nothing and does not attack. You keep the desktop, to look at it, act on it and grade it again.',
      input: z.strictObject({
        ...draftFields,
        solution: z.int().min(-1).default(0).describe('Which solution, from 0. With -1, none is replayed.'),
        desktop,
        show,
      }),
      async run(input, call) {
        const task = drafts.take(input, call);
        const steps = input.solution < 0 ? [] : task.solutions[input.solution]?.steps;
        if (!steps) throw new UserError(`solution: must be below ${task.solutions.length}.`);
        await lease(input.desktop, { author: call.author, task }, call);
        return using(input.desktop, async (held) => {
          const lines = [`Doing nothing: ${(await grade(held, call)).status}`];
          if (steps.length > 0) {
            const failure = await perform(held, steps, call);
            if (failure) lines.push(`solutions[${input.solution}].${failure}`);
            lines.push(`The solution: ${(await grade(held, call)).text}`);
          }
          return reply(lines.join('\n'), await screenOf(held, input.show, call));
        });
      },
    }),
    tool({
      name: 'grade_desktop',
      description:
        'Grades a desktop from try_task as it is now. Use it to test another route, or a wrong result.',
      input: z.strictObject({ desktop }),
      readOnly: true,
      run: (input, call) => using(input.desktop, async (held) => reply((await grade(held, call)).text)),
    }),
    tool({
      name: 'release_desktop',
      description: 'Removes a desktop. Other authors may be waiting for its place.',
      input: z.strictObject({ desktop }),
      async run(input) {
        await using(input.desktop, () => Promise.resolve());
        await release(input.desktop);
        return reply('Released.');
      },
    }),
  ];
}
