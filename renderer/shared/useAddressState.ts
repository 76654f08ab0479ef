import { useSearchParams } from 'wouter';

type Changes = Record<string, string | number | undefined>;

/** State that lives in the address, so that it survives a reload and can be linked to. */
export function useAddressState() {
  const [params, setParams] = useSearchParams();
  const change = (changes: Changes, options = { replace: true }) =>
    setParams(withChanges(params, changes), options);
  return [params, change] as const;
}

export function withChanges(params: URLSearchParams, changes: Changes): URLSearchParams {
  const next = new URLSearchParams(params);
  for (const [name, value] of Object.entries(changes)) {
    if (value === undefined || value === '') next.delete(name);
    else next.set(name, String(value));
  }
  return next;
}

export function addressOf(path: string, query: Changes, base = new URLSearchParams()): string {
  const search = withChanges(base, query).toString();
  return search ? `${path}?${search}` : path;
}

/** A count from 1. People edit addresses, so anything else reads as 1. */
export function ordinalOf(value: string | null): number {
  return /^[1-9]\d{0,8}$/.test(value ?? '') ? Number(value) : 1;
}

export function oneOf<const T extends string>(choices: readonly T[], value: string | null): T | undefined {
  return choices.find((choice) => choice === value);
}
