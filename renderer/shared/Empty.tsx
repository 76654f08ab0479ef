import { Button, Stack, Text } from '@mantine/core';
import type { LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';

interface Props {
  icon: LucideIcon;
  title: string;
  /** What to do next. */
  children: ReactNode;
  link?: { title: string; href: string };
}

export const TO_THE_LOOP = { title: 'Go to the loop', href: '/' };

export function Empty({ icon: Icon, title, children, link }: Props) {
  return (
    <Stack align="center" gap={8} maw={440} mx="auto" py={96} px="md" ta="center">
      <Icon size={32} strokeWidth={1.25} color="var(--mantine-color-dimmed)" />
      <Text size="md" fw={600}>
        {title}
      </Text>
      <Text c="dimmed">{children}</Text>
      {link && (
        <Button component={Link} href={link.href} variant="default" mt={4}>
          {link.title}
        </Button>
      )}
    </Stack>
  );
}
