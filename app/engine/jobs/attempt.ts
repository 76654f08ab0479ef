import type { Job } from '../../model/job-record.ts';
import type { JobContext } from '../../model/job.ts';
import type { Workspace } from '../../store/workspace.ts';
import type { Resources } from '../resources.ts';

/** One go at a job. What an earlier go finished is in the job's `run` and its stored items. */
export interface Attempt {
  job: Job;
  context: JobContext;
  workspace: Workspace;
  resources: Resources;
}
