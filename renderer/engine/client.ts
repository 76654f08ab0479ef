import { QueryClient } from '@tanstack/react-query';
import { createTRPCClient, httpLink, httpSubscriptionLink, splitLink } from '@trpc/client';
import { createTRPCOptionsProxy } from '@trpc/tanstack-react-query';
import type { ApiOutputs, AppRouter } from '../../app/server/router.ts';

export type TaskView = ApiOutputs['tasks']['get'];
export type EpisodeView = ApiOutputs['episodes']['get'];
export type RunView = ApiOutputs['runs']['get'];

// The engine says what has changed, so nothing is polled. It is on loopback, so being offline is no obstacle.
export const queryClient = new QueryClient({
  defaultOptions: {
    queries: { staleTime: Infinity, retry: false, networkMode: 'always' },
    mutations: { networkMode: 'always' },
  },
});

/** The engine refuses strangers in plain text, which tRPC would report as bad JSON. */
async function ask(...[url, init]: Parameters<typeof fetch>): Promise<Response> {
  const response = await fetch(url, init).catch((cause: unknown) => {
    throw new Error('The engine does not answer.', { cause });
  });
  if (response.headers.get('Content-Type')?.startsWith('text/plain'))
    throw new Error((await response.text()).trim());
  return response;
}

export const client = createTRPCClient<AppRouter>({
  links: [
    splitLink({
      condition: ({ type }) => type === 'subscription',
      true: httpSubscriptionLink({ url: '/api' }),
      false: httpLink({ url: '/api', fetch: ask }),
    }),
  ],
});

export const api = createTRPCOptionsProxy<AppRouter>({ client, queryClient });
