import { oneOf } from '../shared/useAddressState.ts';

export const PURPOSES = ['rollout', 'training', 'evaluation', 'proof', 'check', 'replay'] as const;

/** The list's filters. An episode's address keeps them, so that review stays within the same episodes. */
export function filterOf(params: URLSearchParams) {
  return {
    purpose: oneOf(PURPOSES, params.get('purpose')),
    run: params.get('run') ?? undefined,
    task: params.get('task') ?? undefined,
    group: params.get('group') ?? undefined,
  };
}

export type Filter = ReturnType<typeof filterOf>;
