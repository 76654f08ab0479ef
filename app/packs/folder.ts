import { posix } from 'node:path';
import type { SourceDocument } from '../model/document.ts';
import { HOME } from '../model/paths.ts';
import type { Random } from '../model/random.ts';
import type { SetupStep } from '../model/task.ts';
import type { DraftContext } from './family.ts';
import { write } from './steps.ts';
import { configuration, fileStem, folderName, note, table } from './vocabulary.ts';
import { quotable } from './wording.ts';

/** The share of tasks that use the user's documents, where some suit. */
export const DOCUMENT_SHARE = 0.85;
/** A task carries its files with it, so a large document is a goal's subject at most, never a bystander. */
const MAX_SUBJECT_BYTES = 1024 * 1024;
const MAX_BYSTANDER_BYTES = 16 * 1024;
const MAX_STEM_CHARACTERS = 48;

export interface PlacedFile {
  name: string;
  bytes: Uint8Array;
}

/** The name that a document has in a desktop: one that shows in a file list and can be quoted. */
export function placedName(document: Pick<SourceDocument, 'name'>): string {
  const plain = posix
    .basename(document.name)
    .normalize('NFC')
    .replaceAll(/["“”]/g, "'")
    .replaceAll(/[\s\p{C}\uFFFD]+/gu, ' ')
    // A leading dot or a final tilde hides a file.
    .replaceAll(/^[. ]+|[~ ]+$/g, '');
  const { name, ext } = posix.parse(plain);
  const short = name.slice(0, MAX_STEM_CHARACTERS).replace(/\p{Cs}$/u, '') + ext;
  return quotable(short) && ext.length <= 10 ? short : 'document.txt';
}

function builtInContent(random: Random, name: string): string {
  if (name.endsWith('.json')) return `${JSON.stringify(configuration(random), null, 2)}\n`;
  if (name.endsWith('.csv')) {
    return table(random)
      .map((row) => `${row.join(',')}\n`)
      .join('');
  }
  return note(random);
}

/** The folder in which a task plays, filled piece by piece. No two of its names differ by case alone. */
export class TaskFolder {
  readonly path: string;
  readonly #random: Random;
  readonly #taken: Set<string>;
  readonly #steps: SetupStep[] = [];
  readonly #sources = new Set<string>();
  readonly #bystanders: string[] = [];
  #documents: SourceDocument[];

  /** It is one of the desktop's own folders, or a new one in it. `nested` insists on the second. */
  constructor({ random, desktop, documents }: DraftContext, { nested = false } = {}) {
    this.#random = random;
    this.#documents = random.chance(DOCUMENT_SHARE) ? random.shuffle(documents) : [];
    // The file manager's side pane shows the first three, and a row of the same name would be ambiguous.
    const present = ['user', 'Desktop', 'Trash', ...desktop.home.map((path) => posix.basename(path))];
    this.#taken = new Set(present.map((name) => name.toLowerCase()));
    const base = `${HOME}/Documents`;
    this.path = nested || random.chance(0.6) ? `${base}/${this.freshFolderName()}` : base;
    this.#steps.push({ do: 'folder', path: this.path });
  }

  get setup(): SetupStep[] {
    return [...this.#steps];
  }

  get sources(): string[] {
    return [...this.#sources].toSorted();
  }

  /** The names of files and folders that are no part of any goal. */
  get bystanders(): readonly string[] {
    return this.#bystanders;
  }

  pathOf(name: string): string {
    return posix.join(this.path, name);
  }

  /** A path as a guard's `mayChange` wants it. */
  fromHome(name: string): string {
    return posix.relative(HOME, this.pathOf(name));
  }

  freshFileName(extension = this.#random.pick(['.txt', '.txt', '.md', '.csv', '.log', '.json'])): string {
    return this.#fresh(() => fileStem(this.#random) + extension);
  }

  freshFolderName(): string {
    return this.#fresh(() => folderName(this.#random));
  }

  /** Takes the first of the user's documents for which `use` has a use, under the name that it will have here. */
  takeDocument<T>(use: (document: SourceDocument) => T | undefined): { name: string; used: T } | undefined {
    for (const document of this.#documents) {
      const name = placedName(document);
      if (document.bytes.length > MAX_SUBJECT_BYTES || this.#taken.has(name.toLowerCase())) continue;
      const used = use(document);
      if (used === undefined) continue;
      this.#taken.add(name.toLowerCase());
      this.#sources.add(document.name);
      this.#documents = this.#documents.filter((other) => other !== document);
      return { name, used };
    }
    return undefined;
  }

  /** Adds a goal's subject, and beside it a file whose name is easily mistaken for its own. */
  addFile(file = this.#someFile(MAX_SUBJECT_BYTES)): PlacedFile {
    this.#steps.push(write(this.pathOf(file.name), file.bytes));
    const { name: stem, ext } = posix.parse(file.name);
    // The look-alike holds plain text, which must not pose as a workbook.
    const twin = this.#lookAlike(stem, ext.toLowerCase() === '.xlsx' ? '.csv' : ext);
    this.#addBystander({ name: twin, bytes: Buffer.from(builtInContent(this.#random, twin)) });
    return file;
  }

  /** Adds a folder for a goal, and beside it one whose name is easily mistaken for its own. */
  addFolder(): string {
    const name = this.freshFolderName();
    this.#steps.push({ do: 'folder', path: this.pathOf(name) });
    this.addLookAlikeFolder(name);
    if (this.#random.chance(0.5)) {
      const inner = this.freshFileName();
      this.#steps.push(write(this.pathOf(`${name}/${inner}`), builtInContent(this.#random, inner)));
    }
    return name;
  }

  addLookAlikeFolder(name: string): void {
    this.#addBystanderFolder(this.#lookAlike(name, ''));
  }

  addBystanders(count: { files: number; folders: number }): void {
    for (let added = 0; added < count.files; added++) this.#addBystander(this.#someFile(MAX_BYSTANDER_BYTES));
    for (let added = 0; added < count.folders; added++) this.#addBystanderFolder(this.freshFolderName());
  }

  #addBystanderFolder(name: string): void {
    this.#bystanders.push(name);
    this.#steps.push({ do: 'folder', path: this.pathOf(name) });
  }

  #addBystander({ name, bytes }: PlacedFile): void {
    this.#bystanders.push(name);
    this.#steps.push(write(this.pathOf(name), bytes));
  }

  #someFile(maxBytes: number): PlacedFile {
    const taken = this.takeDocument(({ bytes }) => (bytes.length <= maxBytes ? bytes : undefined));
    if (taken) return { name: taken.name, bytes: taken.used };
    const name = this.freshFileName();
    return { name, bytes: Buffer.from(builtInContent(this.#random, name)) };
  }

  #lookAlike(stem: string, extension: string): string {
    return this.#fresh(() => {
      const suffix = this.#random.pick([
        '-old',
        '_v2',
        ' copy',
        '-draft',
        ' final',
        `-${this.#random.int(2, 99)}`,
      ]);
      return (this.#random.chance(0.2) ? `old ${stem}` : stem + suffix) + extension;
    });
  }

  #fresh(make: () => string): string {
    for (;;) {
      const name = make();
      if (this.#taken.has(name.toLowerCase())) continue;
      this.#taken.add(name.toLowerCase());
      return name;
    }
  }
}
