import { posix } from 'node:path';
import { HOME } from '../../model/paths.ts';
import type { CheckOf } from '../../verify/graph.ts';
import { either, type Fault, inCheck, inGuard, inNode, resultOf, withNodes } from './plant.ts';

const TRIM = 'const body = (text) => text.replace(/\\n$/, ""), lines = (text) => body(text).split("\\n");';
const SHEET = 'const { cells } = result.sheets.find(({ name }) => name === check.sheet) ?? { cells: {} };';

const inText = (source: string) => inCheck('text-equals', () => `${TRIM}\n${source}`);

/** Compares text, a table or a JSON document after `form`, an expression in `text`, has blurred both sides. */
function blurred(form: string): Fault {
  const same = (a: string, b: string) => `const form = (text) => ${form}; return form(${a}) === form(${b});`;
  return either(
    inText(same('body(result)', 'body(check.text)')),
    inCheck('table-equals', () => same('result.join("\\n")', 'check.rows.join("\\n")')),
  );
}

/** Checks a cell's value with `test`, an expression in `value` and `wanted`. */
function inValues(test: string, suits: (value: unknown) => boolean): Fault {
  const source = `${SHEET} return Object.entries(check.cells).every(([address, { value: wanted, formula }]) => {
    const { value, formula: found } = cells[address] ?? {}; return Boolean(formula) === Boolean(found) && (${test}); });`;
  return inCheck('cells', ({ cells }) => Object.values(cells).every(({ value }) => suits(value)) && source);
}

function withCells(
  keep: (entries: [string, CheckOf<'cells'>['cells'][string]][], index: number) => typeof entries,
): Fault {
  return inCheck('cells', (check, { random }) => {
    const entries = Object.entries(check.cells);
    return (
      entries.length > 1 && {
        ...check,
        cells: Object.fromEntries(keep(entries, random.int(1, entries.length - 1))),
      }
    );
  });
}

const isFile = ({ is }: CheckOf<'entry'>) => is === 'file';

/** Each lets some wrong result pass. */
export const LENIENT: Record<string, Fault> = {
  'asks for nothing': ({ task }) =>
    withNodes(
      task,
      task.verifier.nodes.filter(({ type }) => type !== 'check'),
    ),
  'checks existence only': either(
    inCheck('entry', (check) => isFile(check) && { ...check, sha256: undefined }),
    inCheck('text-equals', (_, { task }) => task.family === 'save-as' && 'return true;'),
    inCheck(
      'entry',
      ({ is }) => is === 'empty-folder' && 'return result.some(({ path }) => path === check.path);',
    ),
  ),
  'checks size only': inCheck('entry', (check, { end }) => {
    const entries = Object.values(end).flatMap((item) => (item.kind === 'folder' ? item.entries : []));
    const size = entries.find(({ path }) => path === check.path)?.size;
    return (
      isFile(check) && `return result.some(({ path, size }) => path === check.path && size === ${size});`
    );
  }),
  'accepts any change': either(
    ...(['text-equals', 'table-equals', 'json-equals'] as const).map((kind) =>
      inCheck(kind, () => 'return JSON.stringify(result) !== JSON.stringify(before);'),
    ),
    inCheck('setting-equals', () => 'return result[check.section]?.[check.key] !== undefined;'),
  ),
  'forgets the original': inNode(
    (node, { task }) =>
      node.type === 'check' &&
      node.check.kind === 'entry' &&
      node.check.is === 'absent' &&
      task.family !== 'delete-file' &&
      [],
  ),
  'looks for a substring': either(
    inText('return lines(check.text).every((line) => result.includes(line));'),
    inCheck(
      'setting-equals',
      () => 'return (result[check.section]?.[check.key] ?? check.unset).includes(check.value);',
    ),
    inValues(
      'String(value).includes(wanted)',
      (value) => typeof value === 'string' || Number.isInteger(value),
    ),
  ),
  'reads only the first part that changed': either(
    inText(
      'const at = lines(check.text).findIndex((line, at) => line !== lines(before ?? "")[at]); return lines(result)[at] === lines(check.text)[at];',
    ),
    inCheck(
      'table-equals',
      () =>
        'const at = check.rows.findIndex((row, at) => `${row}` !== `${before[at]}`); return `${result[at]}` === `${check.rows[at]}`;',
    ),
    withCells((entries) => entries.slice(0, 1)),
  ),
  'skips one part': either(
    withCells((entries, index) => entries.toSpliced(index, 1)),
    inCheck('text-equals', ({ text }, { random }) => {
      const filled = [...text.split('\n').entries()].filter(([, line]) => line.trim() !== '');
      const skipped = filled.length > 2 && random.pick(filled.slice(0, -1))[0];
      return (
        skipped !== false &&
        `${TRIM} const form = (text) => lines(text).map((line, at) => (at === ${skipped} ? "" : line)).join("\\n");
        return form(result) === form(check.text) && result !== before;`
      );
    }),
  ),
  'ignores case': blurred('text.toLowerCase()'),
  'ignores spacing': blurred('text.replace(/[ \\t]/g, "")'),
  'ignores order': inCheck(
    'text-equals',
    ({ text }) =>
      text.trim().includes('\n') &&
      `${TRIM} return \`\${lines(result).sort()}\` === \`\${lines(check.text).sort()}\`;`,
  ),
  'ignores repeated rows': blurred('[...new Set(text.split("\\n"))].join("\\n")'),
  'allows a near match': either(
    inText(
      'const wanted = body(check.text); return result !== before && body(result).length === wanted.length && [...wanted].filter((letter, at) => letter !== [...result][at]).length <= 1;',
    ),
    inValues(
      'Math.abs(value - wanted) <= Math.max(1, Math.abs(wanted) / 20) && value !== before.sheets.find(({ name }) => name === check.sheet).cells[address]?.value',
      (value) => typeof value === 'number',
    ),
  ),
  'ignores types': either(
    inCheck(
      'json-equals',
      () =>
        'const form = (json) => JSON.stringify(json).replaceAll(\'"\', ""); return form(result) === form(check.value);',
    ),
    inValues('String(value) === String(wanted)', Number.isInteger),
  ),
  'takes a value for a formula': inCheck('cells', (check) => {
    const entries = Object.entries(check.cells);
    return (
      entries.some(([, { formula }]) => formula) && {
        ...check,
        cells: Object.fromEntries(entries.map(([address, { value }]) => [address, { value }])),
      }
    );
  }),
  'joins checks by any': ({ task }) => {
    const { nodes } = task.verifier;
    const inputs = nodes.filter(({ type }) => type === 'check').map(({ id }) => id);
    const rest = nodes.map((node) =>
      node.type === 'combine'
        ? { ...node, inputs: ['some', ...node.inputs.filter((id) => !inputs.includes(id))] }
        : node,
    );
    return inputs.length > 1
      ? withNodes(task, [...rest, { type: 'combine', id: 'some', op: 'any', inputs }])
      : undefined;
  },
  'frees a whole folder': inGuard('folder', (guard) => {
    const folder = posix.dirname(guard.mayChange.at(-1) ?? 'Documents/.');
    return { ...guard, mayChange: [...guard.mayChange, `${folder}/**`] };
  }),
  'frees one other file': inGuard('folder', (guard, { task, random }) => {
    const files = task.setup.flatMap((step) =>
      step.do === 'write' ? [posix.relative(HOME, step.path)] : [],
    );
    const others = files.filter((path) => !guard.mayChange.includes(path));
    return others.length > 0 && { ...guard, mayChange: [...guard.mayChange, random.pick(others)] };
  }),
  'has no guard inside the file': inNode(
    (node) => node.type === 'guard' && node.guard.kind !== 'folder' && [],
  ),
  'frees whole columns': inGuard('workbook', (guard) => {
    const mayChange = guard.mayChange.map((free) => ({
      ...free,
      range: free.range.replace(
        /^([A-Z]+)\d+(?::([A-Z]+)\d+)?$/,
        (_, from: string, to: string | undefined) => `${from}1:${to ?? from}999`,
      ),
    }));
    return mayChange.length > 0 && { ...guard, mayChange };
  }),
  'crashes on a wrong result': either(
    inCheck(
      'text-equals',
      ({ text }) =>
        text.trim().includes('\n') &&
        `${TRIM} const found = lines(result), wanted = lines(check.text);
      return wanted.every((line, at) => found[at].toString() === line) && found.length === wanted.length;`,
    ),
    inCheck(
      'table-equals',
      () =>
        'return check.rows.every((row, at) => result[at].join() === row.join()) && result.length === check.rows.length;',
    ),
  ),
  'keeps its answer in the desktop': (host) => {
    const result = resultOf(host);
    const path = '/tmp/.expected';
    const task = inNode(
      (node) =>
        node.type === 'check' &&
        node.check.kind === 'text-equals' && [
          { type: 'collect', id: 'answer-file', source: { kind: 'file', path } },
          { type: 'read', id: 'answer', input: 'answer-file', as: 'text' },
          {
            type: 'script',
            id: node.id,
            inputs: [node.input, 'answer'],
            label: node.label,
            source: `${TRIM} return body(end["${node.input}"]) === body(end.answer);`,
          },
        ],
    )(host);
    return (
      task &&
      result && {
        ...task,
        setup: [{ do: 'write', path, base64: result.bytes.toString('base64') }, ...task.setup],
      }
    );
  },
};
