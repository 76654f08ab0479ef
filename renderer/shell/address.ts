import { useSyncExternalStore } from 'react';

// wouter's own hash hook keeps the query outside the hash, where one screen's filters outlive the screen.

function subscribe(listener: () => void): () => void {
  addEventListener('hashchange', listener);
  return () => removeEventListener('hashchange', listener);
}

function navigate(to: string, options?: { replace?: boolean }): void {
  history[options?.replace ? 'replaceState' : 'pushState'](null, '', `#${to}`);
  dispatchEvent(new HashChangeEvent('hashchange'));
}

const readPath = () => `/${location.hash.replace(/^#?\/?/, '').replace(/\?.*/, '')}`;
const readSearch = () => /\?(.*)/.exec(location.hash)?.[1] ?? '';

export function useHashAddress(): [string, typeof navigate] {
  return [useSyncExternalStore(subscribe, readPath), navigate];
}

export function useHashSearch(): string {
  return useSyncExternalStore(subscribe, readSearch);
}
