import type { ApiInputs } from '../server/router.ts';
import { reportProve } from './commands/prove.ts';
import { connect } from './connection.ts';
import { type Invocation, print } from './invocation.ts';

/** JSON escapes every control character, so the file is printed as it is. */
export async function printTask(
  invocation: Invocation,
  id: string,
  version: number | undefined,
): Promise<void> {
  await using connection = await connect(invocation);
  process.stdout.write(
    `${JSON.stringify(await connection.api.tasks.file.query({ id, version }), null, 2)}\n`,
  );
}

export async function waive(invocation: Invocation, request: ApiInputs['tasks']['waive']): Promise<void> {
  await using connection = await connect(invocation);
  const proof = await connection.api.tasks.waive.mutate(request);
  print(invocation, { ...reportProve(proof), json: proof });
}
