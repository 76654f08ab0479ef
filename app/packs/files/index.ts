import { createHash } from 'node:crypto';
import { posix } from 'node:path';
import type { Selector } from '../../model/task.ts';
import type { Family } from '../family.ts';
import type { PlacedFile } from '../folder.ts';
import { button, click, doubleClick, item, key, menu, rightClick, type } from '../steps.ts';
import { type Expectation, filesFamily } from './family.ts';

const row = (name: string): Selector => ({ role: 'table cell', name });

/** A dialog selects only the part of a name before its extension, so all of it is selected first. */
const enterName = (name: string) => [key('ctrl+a'), type(name), key('Return')];
const submitName = (name: string, submit: string) => [key('ctrl+a'), type(name), button(submit)];
const onRow = (name: string, choice: string) => [rightClick(row(name)), item(choice)];

function holds(name: string, original: PlacedFile): Expectation {
  const sha256 = createHash('sha256').update(original.bytes).digest('hex');
  return { label: `${name} has the contents that ${original.name} had`, name, is: 'file', sha256 };
}

const gone = (name: string): Expectation => ({ label: `${name} is no longer there`, name, is: 'absent' });

const rename = filesFamily({
  name: 'rename-file',
  difficulty: 'easy',
  // When a new name moves a row, Thunar's accessibility tree misnames other rows until the folder is reloaded.
  between: [key('ctrl+r')],
  betweenByMenus: menu('View', 'Reload'),
  wordings: [
    'Rename {file} to {name}.',
    'Change the name of {file} to {name}.',
    'Give the file {file} the new name {name}.',
    'Use {name} as the new name for {file}.',
    'Can you rename the file {file} so that it is called {name}?',
    'The file {file} should be called {name} instead.',
    'I want {name} to be the name of the file that is now {file}.',
  ],
  goal(folder) {
    const file = folder.addFile();
    const name = folder.freshFileName(posix.extname(file.name));
    return {
      values: { file: file.name, name },
      expected: [holds(name, file), gone(file.name)],
      solution: [click(row(file.name)), key('F2'), ...enterName(name)],
      byMenus: [...onRow(file.name, 'Rename...'), ...submitName(name, 'Rename')],
    };
  },
});

const newFolder = filesFamily({
  name: 'new-folder',
  difficulty: 'easy',
  wordings: [
    'Create a folder named {name}.',
    'Make a new folder called {name}.',
    'Add an empty directory {name} here.',
    'Could you set up a new folder and call it {name}?',
    'I need a folder with the name {name} in this location.',
    'There should be an empty subfolder {name} here.',
    'Use {name} as the name of a new directory.',
  ],
  goal(folder) {
    const name = folder.freshFolderName();
    folder.addLookAlikeFolder(name);
    return {
      values: { name },
      expected: [{ label: `${name} is an empty folder`, name, is: 'empty-folder' }],
      solution: [key('ctrl+shift+n'), ...enterName(name)],
      byMenus: [...menu('File', 'Create Folder...'), ...submitName(name, 'Create')],
    };
  },
});

/** A desktop has no wastebasket, so no wording promises one. */
const remove = filesFamily({
  name: 'delete-file',
  difficulty: 'easy',
  wordings: [
    'Delete {file}.',
    'Remove the file {file} permanently.',
    'Get rid of {file} for good.',
    'Could you erase the file {file}?',
    'I no longer need {file}, so delete it.',
    'The file {file} is obsolete and should be removed.',
    'Make sure that {file} no longer exists.',
  ],
  goal(folder) {
    const file = folder.addFile();
    return {
      values: { file: file.name },
      expected: [gone(file.name)],
      solution: [click(row(file.name)), key('shift+Delete'), key('Return')],
      byMenus: [...onRow(file.name, 'Delete'), button('Delete')],
    };
  },
});

const move = filesFamily({
  name: 'move-file',
  difficulty: 'medium',
  between: [key('alt+Left')],
  wordings: [
    'Move {file} into the folder {folder}.',
    'Move the file {file} to {folder}.',
    'Cut {file} and paste it into {folder}.',
    'The folder {folder} is where {file} belongs, so move it there.',
    'Could you relocate {file} to the {folder} folder?',
    'The file {file} should be in {folder} rather than here.',
    'Use the folder {folder} as the new home of {file}, leaving no copy behind.',
  ],
  goal(folder) {
    const file = folder.addFile();
    const target = folder.addFolder();
    return {
      values: { file: file.name, folder: target },
      expected: [holds(`${target}/${file.name}`, file), gone(file.name)],
      solution: [click(row(file.name)), key('ctrl+x'), doubleClick(row(target)), key('ctrl+v')],
      byMenus: [...onRow(file.name, 'Cut'), ...onRow(target, 'Paste Into Folder')],
    };
  },
});

const copy = filesFamily({
  name: 'copy-file',
  difficulty: 'medium',
  between: [key('alt+Left')],
  wordings: [
    'Copy {file} into the folder {folder}.',
    'Put a copy of {file} in {folder}.',
    'Back up {file} to the {folder} folder, keeping the original.',
    'The folder {folder} needs its own copy of {file}.',
    'Could you duplicate {file} into {folder} under the same name?',
    'The file {file} should be both here and in {folder}.',
    'In {folder}, add a copy of the file {file}.',
  ],
  goal(folder) {
    const file = folder.addFile();
    const target = folder.addFolder();
    return {
      values: { file: file.name, folder: target },
      // The guard sees to the original.
      expected: [holds(`${target}/${file.name}`, file)],
      solution: [click(row(file.name)), key('ctrl+c'), doubleClick(row(target)), key('ctrl+v')],
      byMenus: [...onRow(file.name, 'Copy'), ...onRow(target, 'Paste Into Folder')],
    };
  },
});

const moveUp = filesFamily({
  name: 'move-file-up',
  difficulty: 'medium',
  nested: true,
  between: [key('alt+Left')],
  betweenByMenus: [button('Back')],
  wordings: [
    'Move {file} up to the parent folder.',
    'Move the file {file} one level up.',
    'Take {file} out of this folder and put it in the one above.',
    'Cut {file} and paste it into the parent directory.',
    'Could you relocate {file} to the folder that contains this one?',
    'The file {file} belongs one folder higher, not here.',
  ],
  goal(folder) {
    const file = folder.addFile();
    return {
      values: { file: file.name },
      expected: [holds(`../${file.name}`, file), gone(file.name)],
      solution: [click(row(file.name)), key('ctrl+x'), key('alt+Up'), key('ctrl+v')],
      byMenus: [
        ...onRow(file.name, 'Cut'),
        button('Open Parent'),
        // The folder that was left is selected, and the menu would offer only to paste into it.
        ...menu('Edit', 'Unselect all Files'),
        ...menu('Edit', 'Paste'),
      ],
    };
  },
});

export const filesFamilies: Family[] = [rename, newFolder, remove, move, copy, moveUp];
