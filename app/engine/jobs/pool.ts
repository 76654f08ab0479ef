import { UserError } from '../../model/errors.ts';
import type { RequestOf } from '../../model/job-request.ts';
import type { Workspace } from '../../store/workspace.ts';
import type { Attempt } from './attempt.ts';

export function checkPool(_workspace: Workspace, _request: RequestOf<'pool'>): Promise<void> {
  return Promise.resolve();
}

export function runPool(_attempt: Attempt, _request: RequestOf<'pool'>): Promise<object> {
  return Promise.reject(new UserError('This job is not available.'));
}
