import { listApps } from '../engine/apps.ts';
import { type Invocation, print } from './invocation.ts';

export async function apps(invocation: Invocation): Promise<void> {
  const found = await listApps();
  const lines = found.flatMap(({ name, application, installed, families }) => [
    `${name}: ${application} (${installed ? 'installed' : 'installed on first use'})`,
    ...families.map((family) => `  ${family}`),
  ]);
  print(invocation, { json: { apps: found }, lines });
}
