import { button, doubleClick, item, key, rightClick, type } from '../steps.ts';
import { quotable } from '../wording.ts';
import { calcFamily } from './family.ts';
import { freshSheetName } from './tables.ts';

/** With more tabs than fit in the tab bar, only the active one is sure to be in view. */
const TAB_BAR = { tabs: 6, characters: 70 };

export const renameSheet = calcFamily({
  name: 'rename-sheet',
  difficulty: 'medium',
  wordings: [
    'Rename the sheet {from} to {to} and save the file.',
    'In {file}, change the name of sheet {from} to {to}, then save.',
    'Give the name {to} to the sheet now called {from}, and save the workbook.',
    'Could you relabel the tab {from} as {to} and save the spreadsheet?',
    'The sheet {from} should be called {to} in the saved file.',
    'Use {to} instead of {from} as the sheet name, and save your change.',
    'The tab {from} of {file} has the wrong name. Call it {to} and save.',
  ],
  plan({ sheet, sheetNames, tabs }, random) {
    const allFit = sheetNames.length <= TAB_BAR.tabs && sheetNames.join('').length <= TAB_BAR.characters;
    const choices = tabs.filter((tab) => quotable(tab) && (allFit || tab === sheet));
    if (choices.length === 0) return undefined;
    const rename = { from: random.pick(choices), to: freshSheetName(random, sheetNames) };
    const tab = { role: 'page tab', name: rename.from };
    return {
      values: rename,
      steps: [doubleClick(tab), type(rename.to), key('Return')],
      byMenus: [rightClick(tab), item('Rename Sheet...'), type(rename.to), button('OK')],
      rename,
    };
  },
});
