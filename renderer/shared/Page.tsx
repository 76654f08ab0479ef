import { Anchor, Group, Text, Title } from '@mantine/core';
import { useDocumentTitle } from '@mantine/hooks';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import classes from './Page.module.css';

interface Props {
  title: string;
  parent?: { title: string; href: string };
  /** Controls at the end of the title bar. */
  tools?: ReactNode;
  /** The content lays itself out and scrolls by itself. */
  flush?: boolean;
  /** When this changes, the content starts again at its top. */
  scrollKey?: string | null;
  children: ReactNode;
}

export function Page({ title, parent, tools, flush, scrollKey, children }: Props) {
  useDocumentTitle(`${title} · Proofdesk`);
  return (
    <>
      <header className={classes.header}>
        <Group gap={8} wrap="nowrap" miw={0}>
          {parent && (
            <>
              <Anchor component={Link} href={parent.href} flex="none">
                {parent.title}
              </Anchor>
              <Text c="dimmed">/</Text>
            </>
          )}
          <Title order={1} className={classes.title}>
            {title}
          </Title>
        </Group>
        <Group gap="xs">{tools}</Group>
      </header>
      <div key={scrollKey} className={classes.content} data-flush={flush || undefined}>
        {children}
      </div>
    </>
  );
}

export function Section({ title, tools, children }: Pick<Props, 'title' | 'tools' | 'children'>) {
  return (
    <section aria-label={title}>
      <Group justify="space-between" mb={6} gap="xs">
        <Title order={2}>{title}</Title>
        {tools}
      </Group>
      {children}
    </section>
  );
}
