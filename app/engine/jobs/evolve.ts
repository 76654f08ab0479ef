import { UserError } from '../../model/errors.ts';
import type { RequestOf } from '../../model/job-request.ts';
import type { Workspace } from '../../store/workspace.ts';
import type { Attempt } from './attempt.ts';

export function checkEvolve(_workspace: Workspace, _request: RequestOf<'evolve'>): Promise<void> {
  return Promise.resolve();
}

export function runEvolve(_attempt: Attempt, _request: RequestOf<'evolve'>): Promise<object> {
  return Promise.reject(new UserError('This job is not available.'));
}
