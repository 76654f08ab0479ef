import { UserError } from '../model/errors.ts';

export class MissingError extends UserError {
  override name = 'MissingError';
}

export function required<T>(value: T | undefined, what: string): T {
  if (value === undefined) throw new MissingError(`This workspace has no ${what}.`);
  return value;
}
