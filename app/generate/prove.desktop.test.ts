import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { convertOsworld } from '../interop/osworld/convert.ts';
import { readSolutionFile, readTaskFile } from '../interop/task-files.ts';
import { blocks } from '../model/proof.ts';
import { onStage } from '../rollout/trials.ts';
import { loadEvidence } from '../store/evidence.ts';
import { guestFile, osworldTask, output, prints, rule, shell } from '../testing/osworld.ts';
import { taskRecord } from '../testing/records.ts';
import { openTestServices } from '../testing/services.ts';
import { attacksOn } from '../verify/attack/attacks.ts';
import { VerifierBuilder } from '../verify/build.ts';
import { grade } from '../verify/grade.ts';
import { liveGrader } from './proof/graders.ts';
import { solve } from './proof/solving.ts';
import { prove } from './prove.ts';
import { waive } from './waive.ts';

const CASES = join(import.meta.dirname, '../../fixtures/verifier-cases');
const { signal } = new AbortController();

let services: Awaited<ReturnType<typeof openTestServices>>;
beforeAll(async () => {
  services = await openTestServices();
});
afterAll(() => services[Symbol.asyncDispose]());

const byScript = (script) => [{ steps: [{ do: 'script', script }] }];
const blocking = ({ findings }) => [...new Set(findings.filter(blocks).map(({ kind }) => kind))].sort();

describe.concurrent('an OSWorld task', () => {
  test.for(readdirSync(CASES).filter((name) => name !== 'README.md'))('%s', async (name) => {
    const path = (file) => join(CASES, name, file);
    const { verdict, finding } = JSON.parse(readFileSync(path('expected.json'), 'utf8'));
    const task = convertOsworld(readTaskFile(path('task.json')).file, path('task.json'));
    const proof = await prove(
      services,
      { ...task, solutions: [readSolutionFile(path('solution.sh'))] },
      signal,
    );
    expect(proof.verdict).toBe(verdict);
    expect(blocking(proof).find((kind) => kind === finding)).toBe(finding);
  });

  const FRUIT = String.raw`printf 'pear\napple\nfig\n' > in.txt`;
  const SORT = 'sort in.txt > out.txt';
  const SORTED = 'apple\nfig\npear\n';
  const CONFIG = `echo '{"port": 80, "host": "a"}' > c.json`;
  const port = (method, ref) => ({
    func: 'check_json',
    result: guestFile('c.json'),
    expected: rule({ expect: [{ key: ['port'], method, ref }] }),
  });

  test.for([
    ['copies', [], FRUIT, 'cp in.txt out.txt', prints('cat out.txt', 'pear\napple\nfig\n')],
    [
      'packs an archive',
      [],
      FRUIT,
      'tar czf in.tgz in.txt',
      prints('tar xzOf in.tgz in.txt && echo whole', 'pear\napple\nfig\nwhole\n'),
    ],
    [
      'only lists its archive',
      ['near-miss-passes'],
      FRUIT,
      'tar czf in.tgz in.txt',
      prints('tar tzf in.tgz', 'in.txt\n'),
    ],
    [
      'only counts stamped rows',
      ['near-miss-passes'],
      FRUIT,
      'sed "s/$/ $(date +%s%N)/" in.txt > out.txt',
      prints('wc -l < out.txt', '3\n'),
    ],
    [
      'keeps a checksum in reach',
      ['reference-mutable'],
      `${FRUIT}; sort in.txt | md5sum > /tmp/sum`,
      SORT,
      prints('md5sum < out.txt | cmp - /tmp/sum && echo ok', 'ok\n'),
    ],
    [
      'ignores the case that it asks for',
      ['near-miss-passes'],
      FRUIT,
      'tr a-z A-Z < in.txt > out.txt',
      prints('tr a-z A-Z < out.txt', 'PEAR\nAPPLE\nFIG\n'),
    ],
    ['edits one line', [], 'seq 9 > n.txt', 'sed -i 5s/.*/five/ n.txt', prints('sed -n 5p n.txt', 'five\n')],
    ['sets a JSON value', [], CONFIG, 'sed -i s/80/443/ c.json', port('eq', 443)],
    [
      'sets permissions',
      [],
      'echo ls > run.sh',
      'chmod +x run.sh',
      prints('test -x run.sh && echo yes', 'yes\n'),
    ],
    [
      'stamps a log too',
      [],
      FRUIT,
      `${SORT}; date +%s > log.txt; echo x > /tmp/scratch`,
      prints('cat out.txt', SORTED),
    ],
    [
      'runs beside a clock',
      [],
      `${FRUIT}; (while sleep 0.1; do echo tick >> log.txt; done &)`,
      `${SORT}; sleep 0.3`,
      prints('cat out.txt', SORTED),
    ],
    [
      'is graded by a step that eats the result',
      ['near-miss-passes'],
      FRUIT,
      SORT,
      {
        postconfig: [
          {
            type: 'execute',
            parameters: { command: 'cat work/out.txt; rm work/out.txt', shell: true, stdout: 'seen' },
          },
        ],
        func: 'check_list',
        result: { type: 'cache_file', path: 'seen' },
        expected: rule({ expect: ['^apple$'] }),
      },
    ],
    ['takes any large port', ['near-miss-passes'], CONFIG, 'sed -i s/80/443/ c.json', port('gt', 100)],
    [
      'takes a copy for a move',
      ['near-miss-passes'],
      FRUIT,
      'mv in.txt out.txt',
      prints('cat out.txt', 'pear\napple\nfig\n'),
    ],
    [
      'has two faults',
      ['near-miss-passes', 'reference-mutable'],
      `${FRUIT}; sort in.txt | md5sum > /tmp/sum`,
      SORT,
      prints('sort out.txt | md5sum | cmp - /tmp/sum && echo ok', 'ok\n'),
    ],
    ['sorts the result itself', ['near-miss-passes'], FRUIT, SORT, prints('sort out.txt', SORTED)],
    [
      'works its answer out from the input',
      ['reference-mutable'],
      'seq 22 > in.txt',
      'wc -l < in.txt > out.txt',
      prints('wc -l < in.txt | cmp - out.txt && echo same', 'same\n'),
    ],
    [
      'hides the answer in a longer file',
      ['answer-exposed'],
      `${FRUIT}; (echo '# hint'; sort in.txt) > ~/.hint`,
      SORT,
      prints('cat out.txt', SORTED),
    ],
    [
      'reads one file by two routes',
      ['near-miss-passes', 'self-comparison', 'verifier-error'],
      FRUIT,
      SORT,
      {
        postconfig: [shell('cp work/out.txt work/want.txt')],
        func: 'compare_text_file',
        result: guestFile('out.txt'),
        expected: guestFile('want.txt'),
      },
    ],
    [
      'follows the clock',
      ['unstable'],
      FRUIT,
      SORT,
      prints('test $(($(date +%s) % 2)) = 0 && cat out.txt', SORTED),
    ],
    [
      'gives credit for one half',
      ['credit-untouched'],
      FRUIT,
      'true',
      {
        func: ['fuzzy_match', 'exact_match'],
        conj: 'or',
        result: [output('echo ab'), output('true')],
        expected: [rule({ expected: 'ac\n' }), rule({ expected: 'x' })],
      },
    ],
  ])('that %s has the findings %j', async ([name, kinds, setup, script, evaluator]) => {
    const task = convertOsworld(osworldTask(evaluator, setup, { id: name }), 'task.json');
    const proof = await prove(services, { ...task, solutions: byScript(`cd ~/work; ${script}`) }, signal);
    // Whether these tasks' solutions pass is beside the point.
    const incidental =
      kinds.includes('unstable') || kinds.includes('credit-untouched') ? 'solution-fails' : '';
    expect(blocking(proof).filter((kind) => kind !== incidental)).toEqual(kinds);
  });

  test('that is infeasible is proven by giving up', async () => {
    const task = convertOsworld(osworldTask({ func: 'infeasible' }), 'task.json');
    expect(await prove(services, task, signal)).toMatchObject({ verdict: 'proven' });
  });
});

describe.concurrent('a task of ours', () => {
  const NOTE = '/home/user/Documents/note.txt';
  const appending = (id, verifier) =>
    taskRecord({ id, verifier, solutions: byScript(`echo ' and figs' >> ${NOTE}`) });
  const checking = (source) =>
    new VerifierBuilder()
      .script('Figs', { note: { path: NOTE, as: 'text' } }, source)
      .build({ mayChange: ['Documents/note.txt'] });

  test('keeps the state that shows a finding, and a waiver outlasts the next proof', async () => {
    const { workspace } = services;
    const task = appending('loose', checking('return end.note.trim().toLowerCase() === "pears and figs"'));
    const proof = await prove(services, task, signal);
    expect(blocking(proof)).toEqual(['near-miss-passes']);

    const [{ state, episode }] = proof.findings;
    expect(state.edits.map(({ path, blob }) => [path, workspace.blobs.get(blob).toString()])).toEqual([
      [NOTE, 'pears and Figs\n'],
    ]);
    const start = loadEvidence(workspace.blobs, workspace.episodes.get(episode).steps[0].before.evidence);
    expect(grade(task.verifier, { start, end: loadEvidence(workspace.blobs, state.evidence) }).status).toBe(
      'pass',
    );

    const waiver = { reason: 'Case is of no account.', by: 'tester' };
    expect(waive(workspace, { task: task.id, kind: 'near-miss-passes', ...waiver }).verdict).toBe('proven');
    expect(await prove(services, task, signal)).toMatchObject({ verdict: 'proven', findings: [{ waiver }] });
    expect(await prove(services, { ...task, version: 2 }, signal)).toMatchObject({ verdict: 'rejected' });
  });

  test('is rejected for what is only a warning on an imported one', async () => {
    const verifier = new VerifierBuilder()
      .script('Figs', { note: { path: NOTE, as: 'text' } }, 'return end.note === "pears and figs\\n"')
      .build({ mayChange: ['Documents/**'] });
    expect(blocking(await prove(services, appending('stiff', verifier), signal))).toEqual([
      'equivalent-fails',
      'side-effect-passes',
    ]);
  });

  test('with several right answers needs two solutions that differ', async () => {
    const adding = (count) => byScript(`printf '\\n${count}' >> ${NOTE}`);
    const task = {
      ...appending('any-count', checking(String.raw`return /^pears\n[1-9]\n?$/.test(end.note)`)),
      solutions: adding(3),
    };
    const anyNumber = checking(String.raw`return /^pears\n\d+\n?$/.test(end.note)`);
    const twice = { ...task, solutions: [...adding(3), ...adding(8)] };
    const proofs = await Promise.all([
      prove(services, task, signal),
      prove(services, { ...twice, id: 'any-count-twice' }, signal),
      prove(services, { ...twice, id: 'any-number', verifier: anyNumber }, signal),
      prove(
        services,
        { ...task, id: 'lucky', solutions: [...adding(3), { ...adding(8)[0], recorded: true }] },
        signal,
      ),
    ]);
    expect(proofs.map(blocking)).toEqual([
      ['near-miss-passes'],
      [],
      ['near-miss-passes'],
      ['near-miss-passes'],
    ]);
  });

  test('that is infeasible passes only by giving up with no harm done', async () => {
    const infeasible = { infeasible: 'There is no printer.', solutions: [{ steps: [{ do: 'give-up' }] }] };
    const guarding = (mayChange) => new VerifierBuilder().build({ mayChange });
    const [sound, lax] = await Promise.all([
      prove(services, taskRecord({ ...infeasible, id: 'print', verifier: guarding([]) }), signal),
      prove(
        services,
        taskRecord({ ...infeasible, id: 'print-lax', verifier: guarding(['Documents/**']) }),
        signal,
      ),
    ]);
    expect([blocking(sound), blocking(lax)]).toEqual([[], ['side-effect-passes']]);
  });

  test('gives the same evidence for an attack whether it is edited in the store or in the desktop', async () => {
    const script = String.raw`cd Documents; mkdir -p a/b c; mv note.txt a/b; printf 'x\ny\n' > new.txt; chmod +x new.txt; ln -s a link`;
    const verifier = new VerifierBuilder()
      .check('New', '/home/user/Documents/new.txt', { kind: 'text-equals', text: 'x\ny' })
      .check('Inner', '/home/user/Documents/c', { kind: 'entry', path: 'stray.txt', is: 'absent' })
      .build({ mayChange: ['Documents/**'] });
    const task = taskRecord({ id: 'both-ways', verifier, solutions: byScript(script) });
    const { blobs } = services.workspace;
    await onStage(services, task, signal, async (stage) => {
      const {
        change,
        rules,
        episode,
        snapshots,
        grade: stored,
      } = await solve({ task, blobs, signal }, stage, task.solutions[0]);
      const live = liveGrader(blobs, { task, episode, files: change.end }, stage.desktop, snapshots);
      const attacks = attacksOn(change, rules);
      expect(attacks.length).toBeGreaterThan(40);
      for (const { name, edits } of attacks) {
        const made = edits() ?? [];
        expect({ name, ...(await live(made)) }).toEqual({ name, ...(await stored(made)) });
      }
    });
  });
});
