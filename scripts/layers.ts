// The layer rule, as a plug-in for oxlint. It resolves paths, so no way of spelling an import gets round it.
import { dirname, relative, resolve, sep } from 'node:path';

/** The folders of app/, lowest first. A folder may import its own layer and those below. */
const LAYERS = [
  ['model'],
  ['setup'],
  ['desktop', 'verify', 'policy', 'store', 'packs'],
  ['rollout'],
  ['generate', 'train', 'audit', 'interop'],
  ['engine', 'bench'],
  ['server', 'cli', 'library'],
];

const INTERFACE_PACKAGES = /^(electron|react|react-dom|@xyflow\/[^/]+|@novnc\/[^/]+)(\/|$)/;

interface Import {
  /** The importing file, from the project's root. */
  file: string;
  /** A path from the project's root, or else the name of a package. */
  target: { path: string } | { package: string };
  typesOnly: boolean;
}

function faultOf({ file, target, typesOnly }: Import): string | undefined {
  const [root, folder = ''] = file.split('/');
  if ('package' in target) {
    if (root === 'app' && INTERFACE_PACKAGES.test(target.package))
      return 'app/ imports neither Electron nor the DOM.';
    if (root === 'renderer' && /^electron(\/|$)/.test(target.package))
      return 'renderer/ also runs in a browser.';
    return undefined;
  }
  if (/\.test\.tsx?$/.test(file) || file.startsWith('app/testing/')) return undefined;

  const [targetRoot, targetFolder = ''] = target.path.split('/');
  if (root === 'app')
    return targetRoot === 'app' ? layerFault(folder, targetFolder) : 'app/ imports nothing outside itself.';
  if (targetRoot === root || (targetRoot === 'app' && typesOnly)) return undefined;
  if (root === 'renderer') return 'renderer/ imports only types from app/, with `import type`.';
  if (root === 'electron' && !/^app\/(model|setup)\//.test(target.path)) {
    return 'electron/ is a client of the engine: it imports only app/model and app/setup.';
  }
  return undefined;
}

function layerFault(from: string, to: string): string | undefined {
  if (to === 'testing') return 'Only tests import app/testing.';
  const levelOf = (folder: string) => LAYERS.findIndex((layer) => layer.includes(folder));
  const unplaced = [from, to].find((folder) => levelOf(folder) < 0);
  if (unplaced !== undefined) return `app/${unplaced} has no layer. Give it one in scripts/layers.ts.`;
  return levelOf(to) > levelOf(from)
    ? `app/${from} may not import app/${to}, which is on a higher layer.`
    : undefined;
}

/** The little that the rule uses of the linter's interface, which is ESLint's. */
interface ImportNode {
  type: string;
  source?: { value?: unknown } | null;
  importKind?: string;
  exportKind?: string;
}
interface RuleContext {
  filename: string;
  report(problem: { node: ImportNode; message: string }): void;
}

function create(context: RuleContext) {
  const fromRoot = (path: string) => relative(resolve(import.meta.dirname, '..'), path).replaceAll(sep, '/');
  const check = (node: ImportNode) => {
    const name = node.source?.value;
    if (typeof name !== 'string') return;
    const message = faultOf({
      file: fromRoot(context.filename),
      target: /^[./]/.test(name)
        ? { path: fromRoot(resolve(dirname(context.filename), name)) }
        : { package: name },
      typesOnly: node.type === 'TSImportType' || (node.importKind ?? node.exportKind) === 'type',
    });
    if (message) context.report({ node, message });
  };
  return {
    ImportDeclaration: check,
    ImportExpression: check,
    ExportAllDeclaration: check,
    ExportNamedDeclaration: check,
    TSImportType: check,
  };
}

export default { meta: { name: 'proofdesk' }, rules: { layers: { create } } };
