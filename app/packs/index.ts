import { calcFamilies } from './calc/index.ts';
import { editorFamilies } from './editor/index.ts';
import type { Pack } from './family.ts';
import { filesFamilies } from './files/index.ts';

export const packs: Pack[] = [
  { name: 'files', application: 'Thunar', families: filesFamilies },
  { name: 'editor', application: 'Mousepad', families: editorFamilies },
  { name: 'calc', application: 'LibreOffice Calc', families: calcFamilies },
];
