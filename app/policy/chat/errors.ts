import { UserError } from '../../model/errors.ts';

/** The server is down, or refuses the key or the model. Asking again now will not help. */
export class ModelUnavailableError extends UserError {
  override name = 'ModelUnavailableError';
}

export class CapReachedError extends UserError {
  override name = 'CapReachedError';
}

/** The model answered, but never in the form that was asked for. */
export class MalformedReplyError extends UserError {
  override name = 'MalformedReplyError';
}

/** This request does not fit the model's context. A shorter one may. */
export class PromptTooLongError extends UserError {
  override name = 'PromptTooLongError';
}
