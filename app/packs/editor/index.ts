import type { Family } from '../family.ts';
import { changeCsvValue, changeJsonValue } from './data.ts';
import { toggleSetting } from './settings.ts';
import { appendLine, overwriteText, replaceWord, saveAs } from './text.ts';

export const editorFamilies: Family[] = [
  appendLine,
  overwriteText,
  replaceWord,
  saveAs,
  toggleSetting,
  changeJsonValue,
  changeCsvValue,
];
