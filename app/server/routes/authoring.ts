import { router } from '../trpc.ts';

export const authoring = router({});
