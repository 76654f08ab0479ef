import { router } from '../trpc.ts';

export const candidates = router({});
