import {
  Button,
  Checkbox,
  Group,
  NativeSelect,
  NumberInput,
  Paper,
  Stack,
  Text,
  TextInput,
  Title,
} from '@mantine/core';
import { useMutation } from '@tanstack/react-query';
import { Play } from 'lucide-react';
import { type SyntheticEvent, useState } from 'react';
import { api } from '../engine/client.ts';
import { Problem } from '../shared/Loaded.tsx';

const SIZES = [
  { value: 'standard', label: 'Standard: about ten minutes' },
  { value: 'small', label: 'Small: a quick check' },
];

export function LoopForm({ busy, onStarted }: { busy: boolean; onStarted: () => void }) {
  const [from, setFrom] = useState('');
  const [small, setSmall] = useState(false);
  const [minutes, setMinutes] = useState<string | number>('');
  const [yes, setYes] = useState(false);
  const start = useMutation(api.jobs.start.mutationOptions({ onSuccess: onStarted }));

  function submit(event: SyntheticEvent): void {
    event.preventDefault();
    start.mutate({
      kind: 'loop',
      size: small ? 'small' : 'standard',
      from: from.trim() || undefined,
      minutes: minutes === '' ? undefined : Number(minutes),
      yes,
    });
  }

  return (
    <Paper component="form" aria-label="The loop" p="md" onSubmit={submit}>
      <Stack gap="sm">
        <div>
          <Title order={2}>Generate, prove, train</Title>
          <Text c="dimmed" mt={4}>
            The loop makes tasks, proves their verifiers on real desktops, and trains a compact policy with
            GRPO. It reports success on held-out tasks before and after. It uses no language model, API key or
            GPU.
          </Text>
        </div>
        <Group align="start" gap="sm">
          <TextInput
            label="Documents folder"
            description="Optional. Its text, CSV and xlsx files are read, never changed."
            inputWrapperOrder={['label', 'input', 'description']}
            placeholder="The full path of a folder"
            value={from}
            onChange={(event) => setFrom(event.currentTarget.value)}
            flex="1 1 300px"
          />
          <NativeSelect
            label="Size"
            data={SIZES}
            value={small ? 'small' : 'standard'}
            onChange={(event) => setSmall(event.currentTarget.value === 'small')}
          />
          <NumberInput
            label="Minutes of GRPO"
            placeholder="Set by the size"
            allowNegative={false}
            hideControls
            value={minutes}
            onChange={setMinutes}
            w={130}
          />
        </Group>
        <Problem error={start.error} />
        <Group gap="md">
          <Button
            type="submit"
            size="sm"
            leftSection={<Play size={15} />}
            disabled={busy}
            loading={start.isPending}
          >
            Run the loop
          </Button>
          <Checkbox
            label="Install system packages if set-up needs them"
            checked={yes}
            onChange={(event) => setYes(event.currentTarget.checked)}
          />
        </Group>
      </Stack>
    </Paper>
  );
}
