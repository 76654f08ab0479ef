import { isDeepStrictEqual } from 'node:util';
import type { Role } from '../../model/candidate.ts';
import { blocks } from '../../model/proof.ts';
import type { Task } from '../../model/task.ts';
import type { ChatModel } from '../../policy/chat/model.ts';
import type { Services } from '../../rollout/services.ts';
import { compileSetup, type DraftVerifier } from '../authoring/index.ts';
import type { DuplicateCheck } from '../pool/duplicates.ts';
import { prove } from '../prove.ts';
import { withDocument } from './brief.ts';
import { check, type Checked } from './checker.ts';
import type { Dossier } from './dossier.ts';
import type { Ask, Complaint, Draft } from './draft.ts';
import { complaintsOf } from './findings.ts';
import { judge } from './judger.ts';
import { validateScene, validateTask } from './rules.ts';
import { writeVerifier } from './verifier-author.ts';

/** What the candidates of one job share. */
export interface Crew {
  services: Services;
  models: Record<Role, ChatModel>;
  seed: string;
  /** The instruction and setup of each candidate in progress, which the workspace may not hold yet. */
  claims: Map<string, string>;
  /** The instructions of the proven tasks. */
  duplicates: DuplicateCheck;
  signal: AbortSignal;
}

/**
 * Takes one candidate's drafts through the gates. The proof comes last, because it alone makes a task trainable.
 * Judger and checker are asked once about each task and verifier, so their verdict cannot be had again by luck.
 */
export class Gates {
  readonly #crew: Crew;
  readonly #dossier: Dossier;
  readonly #ask: Ask;
  readonly #judged = new Map<string, Complaint[]>();
  readonly #checked = new Map<string, Checked>();

  constructor(crew: Crew, dossier: Dossier, ask: Ask) {
    this.#crew = crew;
    this.#dossier = dossier;
    this.#ask = ask;
  }

  /** The complaints of the first gate that has any. With none, the task is stored and proven. */
  async pass(written: Draft): Promise<Complaint[]> {
    const { services, models, seed, signal } = this.#crew;
    const dossier = this.#dossier;
    const { brief } = dossier.work;
    const scene = { ...written.scene, setup: withDocument(written.scene.setup, brief) };
    const draft = { ...written, scene };

    dossier.enter('rules');
    const faults = validateScene(draft, brief);
    if (faults.length > 0) return faults;
    if (!this.#claim({ instruction: scene.instruction, setup: compileSetup(scene.setup) }))
      return [{ kind: 'duplicate', detail: 'Another task has this instruction and setup.' }];

    const twin = await this.#crew.duplicates.find(scene.instruction);
    if (twin)
      return [{ kind: 'near-duplicate', detail: `${twin.id} asks for nearly the same: ${twin.instruction}` }];

    const verifier = await this.#verifierOf(draft);
    const task = validateTask(draft, verifier, {
      origin: 'model',
      author: models.proposer.name,
      id: dossier.candidate.task ?? dossier.candidate.id.replace('candidate', scene.family),
      seed,
      sources: brief.document ? [brief.document.name] : [],
    });
    if (Array.isArray(task)) return task;

    dossier.enter('judger');
    const seen = JSON.stringify([scene, verifier]);
    const judged = this.#judged.get(seen) ?? (await judge(this.#ask, scene, verifier));
    this.#judged.set(seen, judged);
    if (judged.length > 0) return judged;

    dossier.enter('checker');
    const checked =
      this.#checked.get(seen) ??
      (await check(services, {
        ask: this.#ask,
        task: this.#store(task),
        model: models.checker.name,
        signal,
      }));
    this.#checked.set(seen, checked);
    if (checked.complaints.length > 0) return checked.complaints;

    dossier.enter('proof');
    const complaints = await this.#prove(task, checked);
    if (complaints.length === 0) this.#crew.duplicates.add(task);
    return complaints;
  }

  #claim(task: Pick<Task, 'instruction' | 'setup'>): boolean {
    const { claims, services } = this.#crew;
    const { tasks } = services.workspace;
    const { id, task: stored } = this.#dossier.candidate;
    const keyOf = ({ instruction, setup }: typeof task) => JSON.stringify([instruction, setup]);
    const key = keyOf(task);
    const own = stored
      ? Array.from({ length: tasks.get(stored).version }, (_, index) => tasks.get(stored, index + 1))
      : [];
    claims.delete(id);
    const isOwn = own.some((version) => keyOf(version) === key);
    if (!isOwn && (tasks.holds(task) || [...claims.values()].includes(key))) return false;
    claims.set(id, key);
    return true;
  }

  async #verifierOf({ scene, verifier: earlier }: Draft): Promise<DraftVerifier> {
    const dossier = this.#dossier;
    const { work } = dossier;
    const problems = work.verifierProblems;
    if (earlier && !problems) return earlier;
    dossier.enter('verifier');
    const verifier = await writeVerifier(
      this.#ask,
      scene,
      earlier && problems && { verifier: earlier, problems },
    );
    work.draft &&= { ...work.draft, verifier };
    work.verifierProblems = undefined;
    dossier.enter('rules');
    return verifier;
  }

  /** Makes it the newest version, which is the one that counts. */
  #store(task: Task): Task {
    const { tasks } = this.#crew.services.workspace;
    const newest = tasks.find(task.id);
    if (newest && JSON.stringify(newest) === JSON.stringify({ ...task, version: newest.version }))
      return newest;
    const next = { ...task, version: (newest?.version ?? 0) + 1 };
    tasks.add(next);
    this.#dossier.stored(next.id);
    return next;
  }

  /** The checker's route is proven too, if it is another one. The task does not depend on its being repeatable. */
  async #prove(task: Task, { route }: Checked): Promise<Complaint[]> {
    const { services, signal } = this.#crew;
    const { workspace } = services;
    const isNew = route && !isDeepStrictEqual(route.chosen, task.solutions[0]?.steps);
    const second = isNew && route.solution.steps.length < task.maxSteps ? route : undefined;
    const stored = this.#store({
      ...task,
      solutions: [...task.solutions, ...(second ? [second.solution] : [])],
    });
    const proof = await prove(services, stored, signal);

    const actions = second?.solution.steps.flatMap((step) => (step.do === 'act' ? [step.action] : []));
    const replaysChecker = (episode: string) =>
      isDeepStrictEqual(
        workspace.episodes.get(episode).steps.map(({ action }) => action),
        [...(actions ?? []), { type: 'stop' }],
      );
    const unrepeatable = proof.findings
      .filter(blocks)
      .some(({ kind, episode }) => kind === 'solution-fails' && second && episode && replaysChecker(episode));
    return unrepeatable ? this.#prove(task, { complaints: [] }) : complaintsOf(workspace, stored, proof);
  }
}
