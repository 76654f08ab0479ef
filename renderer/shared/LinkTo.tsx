import { Anchor } from '@mantine/core';
import type { ReactNode } from 'react';
import { Link } from 'wouter';

/** A link to another screen. A `plain` one keeps the text's colour, for tables in which every row has one. */
export function LinkTo({ href, plain, children }: { href: string; plain?: boolean; children: ReactNode }) {
  return (
    <Anchor component={Link} href={href} c={plain ? 'inherit' : undefined}>
      {children}
    </Anchor>
  );
}
