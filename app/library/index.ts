// All that the package exports. What is here keeps working in every later release, so add with care.
export type { Action } from '../model/action.ts';
export type { Episode } from '../model/episode.ts';
export { UserError } from '../model/errors.ts';
export type { Evidence } from '../model/evidence.ts';
export type { Progress } from '../model/job.ts';
export type { Observation } from '../model/observation.ts';
export type { Outcome } from '../model/outcome.ts';
export type { Proof } from '../model/proof.ts';
export type { Task } from '../model/task.ts';
export type { Verifier } from '../model/verifier.ts';
export { grade } from '../verify/grade.ts';
export { Proofdesk } from './proofdesk.ts';
export type { Generated, JobOptions, OpenOptions, Policy, RolledOut, Trained } from './types.ts';
