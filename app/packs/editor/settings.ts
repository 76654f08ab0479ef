import { UserError } from '../../model/errors.ts';
import { HOME } from '../../model/paths.ts';
import { click, key as press } from '../steps.ts';
import { chain, phrase, wantsChain } from '../wording.ts';
import { editorFamily } from './family.ts';

export const VIEW_SCHEMA = 'org.xfce.mousepad.preferences.view';

const KEYFILE = `${HOME}/.config/glib-2.0/settings/keyfile`;
const SECTION = VIEW_SCHEMA.replaceAll('.', '/');
/** What the editor writes by itself as it is used. */
const BOOKKEEPING = ['application', 'search', 'window'].map((part) => `org/xfce/mousepad/state/${part}/*`);

const TOGGLES = [
  { key: 'word-wrap', words: 'word wrap', menu: 'Document', item: 'Word Wrap', keys: ['alt+d', 'w'] },
  { key: 'auto-indent', words: 'auto indent', menu: 'Document', item: 'Auto Indent', keys: ['alt+d', 'a'] },
  {
    key: 'show-line-numbers',
    words: 'line numbers',
    menu: 'View',
    item: 'Line Numbers',
    keys: ['alt+v', 'u'],
  },
];

const WORDINGS = [
  'Turn {state:bare} {setting:bare}.',
  '{Verb:bare} {setting:bare} in the editor.',
  'Switch the {setting:bare} option {state:bare}.',
  'Could you {verb:bare} {setting:bare} for me?',
  'The {setting:bare} setting should be {state:bare}.',
  'I would like to read {file} with {setting:bare} turned {state:bare}.',
  'Set up the editor so that it has {setting:bare} {verb:bare}d.',
];

const ON = { state: 'on', verb: 'enable', Verb: 'Enable' };
const OFF = { state: 'off', verb: 'disable', Verb: 'Disable' };

export const toggleSetting = editorFamily({
  name: 'toggle-setting',
  find: ({ text }) => text,
  goal({ file, verifier }, context) {
    const toggles = context.random.shuffle(TOGGLES).slice(0, wantsChain(context) ? 2 : 1);
    const phrases = toggles.map(({ key, words }) => {
      const current = context.desktop.editorSettings[key];
      if (current !== 'true' && current !== 'false') {
        throw new UserError(`The desktop's text editor has no setting "${key}" to turn on or off.`);
      }
      const wanted = current === 'true' ? OFF : ON;
      verifier.check(`The ${words} setting is ${wanted.state}`, KEYFILE, {
        kind: 'setting-equals',
        section: SECTION,
        key,
        value: String(wanted === ON),
        unset: current,
      });
      return phrase(context, 'toggle-setting', WORDINGS, { ...wanted, setting: words, file: file.name });
    });
    verifier.guard('No other setting has changed', KEYFILE, {
      kind: 'settings',
      mayChange: [...toggles.map(({ key }) => `${SECTION}/${key}`), ...BOOKKEEPING],
    });
    return {
      phrase: phrases.reduce((first, second) => chain(context, first, second)),
      difficulty: toggles.length > 1 ? 'hard' : 'easy',
      solution: toggles.flatMap(({ menu, item }) => [
        click({ role: 'menu', name: menu }),
        click({ name: item }),
      ]),
      otherSolution: toggles.flatMap(({ keys }) => keys.map(press)),
      mayChange: [],
    };
  },
});
