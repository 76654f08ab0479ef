import { UserError } from '../model/errors.ts';
import type { Benchmark } from './benchmark.ts';

export const benchRegrade: Benchmark = () =>
  Promise.reject(new UserError('This benchmark is not available.'));
