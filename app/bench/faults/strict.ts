import { createHash } from 'node:crypto';
import { posix } from 'node:path';
import { HOME } from '../../model/paths.ts';
import { either, type Fault, inCheck, inGuard, inNode, resultOf } from './plant.ts';

/** Each fails some right result. */
export const STRICT: Record<string, Fault> = {
  'expects another value': either(
    inCheck('entry', (check) => check.is !== 'absent' && { ...check, path: `${check.path} ` }),
    inCheck('text-equals', (check) => ({ ...check, text: ` ${check.text}` })),
    inCheck('setting-equals', (check) => ({ ...check, value: check.value.toUpperCase() })),
    inCheck('cells', (check) => ({ ...check, sheet: `${check.sheet}1` })),
  ),
  'guards the result itself': inGuard(
    'folder',
    (guard, { task }) => task.pack === 'files' && { ...guard, mayChange: guard.mayChange.slice(1) },
  ),
  'compares bytes': inNode((node, host) => {
    const result = resultOf(host);
    const home = host.task.verifier.nodes.find(
      (other) => other.type === 'collect' && other.source.kind === 'folder',
    );
    if (node.type !== 'check' || node.check.kind === 'setting-equals' || !result || !home) return undefined;
    const sha256 = createHash('sha256').update(result.bytes).digest('hex');
    return [
      {
        ...node,
        input: home.id,
        check: { kind: 'entry', path: posix.relative(HOME, result.path), is: 'file', sha256 },
      },
    ];
  }),
  'minds the final newline': inCheck(
    'text-equals',
    (_, host) => `return result === ${JSON.stringify(resultOf(host)?.bytes.toString())};`,
  ),
  'refuses a declared freedom': ({ task }) => {
    const enters = task.verifier.nodes.some(
      (node) =>
        node.type === 'check' &&
        node.check.kind === 'cells' &&
        Object.values(node.check.cells).some(({ value }) => typeof value === 'number'),
    );
    const [freedom, words] = enters
      ? (['value-or-formula', 'A formula or a plain value will do, if the number is right.'] as const)
      : (['letter-case', 'Capital or small letters will do in what you type.'] as const);
    const suits = enters || task.family === 'append-line' || task.family === 'overwrite-text';
    return suits ? { ...task, instruction: `${task.instruction} ${words}`, freedoms: [freedom] } : undefined;
  },
};
