import { Alert, Center, Loader } from '@mantine/core';
import { TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';

interface Props<T> {
  query: { data: T | undefined; error: { message: string } | null };
  children: (data: T) => ReactNode;
}

/** Data that has arrived stays on screen when a later fetch fails; the shell reports a lost engine. */
export function Loaded<T>({ query, children }: Props<T>) {
  if (query.data !== undefined) return children(query.data);
  if (query.error) return <Problem error={query.error} m="md" />;
  return (
    <Center py={96}>
      <Loader size="sm" color="gray" aria-label="Loading" />
    </Center>
  );
}

export function Problem({ error, m }: { error: { message: string } | null; m?: string }) {
  return (
    error && (
      <Alert color="red" icon={<TriangleAlert size={16} />} p="xs" m={m} style={{ whiteSpace: 'pre-wrap' }}>
        {error.message}
      </Alert>
    )
  );
}
