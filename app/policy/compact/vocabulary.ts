import { crc32 } from 'node:zlib';
import { UserError } from '../../model/errors.ts';

/** Raise this with any change to the encoding or the network: weights mean nothing under another one. */
export const ENCODING_VERSION = 1;

export function checkEncoding(version: unknown): void {
  if (version === ENCODING_VERSION) return;
  throw new UserError(
    `This checkpoint uses encoding ${String(version)} of the compact policy, and this version of Proofdesk ` +
      `reads only encoding ${ENCODING_VERSION}. Train a new one.`,
  );
}

// prettier-ignore
export const CHORDS = [
  'Return', 'Escape', 'Tab', 'Delete', 'BackSpace', 'F2', 'Home', 'End', 'Up', 'Down', 'Left', 'Right',
  'shift+Delete', 'ctrl+a', 'ctrl+c', 'ctrl+x', 'ctrl+v', 'ctrl+s', 'ctrl+shift+s', 'ctrl+shift+n', 'ctrl+r',
  'ctrl+z', 'ctrl+Home', 'ctrl+End', 'alt+Up', 'alt+Left', 'ctrl+b', 'ctrl+i', 'ctrl+u', 'ctrl+shift+F5',
] as const;

/** What the policy can do with a token: three ways to point at an element, and typing its text. */
export const TOKEN_KINDS = ['click', 'double-click', 'right-click', 'type'] as const;

// prettier-ignore
const ROLES = [
  'alert', 'canvas', 'check box', 'check menu item', 'combo box', 'dialog', 'entry', 'file chooser', 'frame',
  'icon', 'label', 'list item', 'menu', 'menu item', 'page tab', 'panel', 'push button', 'radio button',
  'radio menu item', 'spin button', 'status bar', 'table', 'table cell', 'table column header', 'text',
  'toggle button', 'tree table', 'other',
] as const;

// prettier-ignore
const STATES = [
  'active', 'checked', 'disabled', 'editable', 'expanded', 'focused', 'modal', 'pressed', 'selected',
] as const;

// prettier-ignore
const FLAGS = [
  'summary', 'word', 'argument', 'element', 'past-action', 'screen',
  // Of an argument.
  'has-extension', 'cell-address', 'formula', 'number', 'names-element', 'names-selected', 'in-title', 'in-text',
  'in-field', 'typed', 'clicked', 'clause-used', 'clause-current',
  // Of an element.
  'in-dialog', 'behind-dialog', 'is-argument', 'holds-argument', 'name-mentioned', 'name-partly-mentioned', 'empty',
  // Of a past action.
  'used-argument',
] as const;

const MAX_AGE = 9;

export type Feature =
  (typeof FLAGS)[number] | `role:${string}` | `state:${string}` | `did:${string}` | `age:${number}`;

const FEATURES: readonly Feature[] = [
  ...FLAGS,
  ...ROLES.map((role) => `role:${role}` as const),
  ...STATES.map((state) => `state:${state}` as const),
  ...[...TOKEN_KINDS, ...CHORDS].map((deed) => `did:${deed}` as const),
  ...Array.from({ length: MAX_AGE + 1 }, (_, age) => `age:${age}` as const),
];
const featureIds = new Map(FEATURES.map((feature, index) => [feature, index + 1]));

/** Ids count from 1 in both tables. 0 is padding, and stands for anything unknown. */
export function featureId(feature: Feature): number {
  return featureIds.get(feature) ?? 0;
}

export function roleFeature(role: string): Feature {
  // Newer versions of AT-SPI call a push button a button.
  const feature = `role:${role === 'button' ? 'push button' : role}` as const;
  return featureIds.has(feature) ? feature : 'role:other';
}

export function ageFeature(age: number): Feature {
  return `age:${Math.min(age, MAX_AGE)}`;
}

const WORD_BUCKETS = 8192;

export function wordId(word: string): number {
  return 1 + (crc32(word) % (WORD_BUCKETS - 1));
}

const LABEL_BUCKETS = 2048;

export function labelId(label: string): number {
  return 1 + (crc32(label) % (LABEL_BUCKETS - 1));
}

/** How many words on each side of an instruction token it is given. */
export const NEIGHBOURS = 3;
export const POOLED_SCREEN = { width: 16, height: 10 } as const;

/** All that the trainer needs to know of the encoding in order to build the network. */
export const NETWORK_SHAPE = {
  encoding: ENCODING_VERSION,
  features: FEATURES.length + 1,
  words: WORD_BUCKETS,
  labels: LABEL_BUCKETS,
  wordWindow: 2 * NEIGHBOURS + 1,
  screenValues: 2 * POOLED_SCREEN.width * POOLED_SCREEN.height,
  chords: CHORDS.length,
  tokenKinds: TOKEN_KINDS.length,
};
