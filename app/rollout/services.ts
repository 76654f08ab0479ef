import type { DesktopPool } from '../desktop/pool.ts';
import type { Workspace } from '../store/workspace.ts';

/** What every workflow works with. */
export interface Services {
  workspace: Workspace;
  pool: DesktopPool;
}
