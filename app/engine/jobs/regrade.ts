import { UserError } from '../../model/errors.ts';
import type { RequestOf } from '../../model/job-request.ts';
import type { Workspace } from '../../store/workspace.ts';
import type { Attempt } from './attempt.ts';

export function checkRegrade(_workspace: Workspace, _request: RequestOf<'regrade'>): Promise<void> {
  return Promise.resolve();
}

export function runRegrade(_attempt: Attempt, _request: RequestOf<'regrade'>): Promise<object> {
  return Promise.reject(new UserError('This job is not available.'));
}
