import { posix } from 'node:path';
import type { Random } from '../../model/random.ts';
import { button, key, menu, type } from '../steps.ts';
import { sentence } from '../vocabulary.ts';
import { chain, phrase, wantsChain } from '../wording.ts';
import { editorFamily } from './family.ts';
import { findReplaceableWord, otherValue, replaceAllAndSave, replaceAllByMenus, wordsOf } from './search.ts';

function someWord(random: Random, text: string, except: string[] = []): string | undefined {
  const words = wordsOf(text).filter((word) => /^\p{L}{4,20}$/u.test(word) && !except.includes(word));
  return words.length > 0 ? random.pick(words) : undefined;
}

const APPEND_WORDINGS = [
  'Add the line {line} at the end of the file and save it.',
  'Append {line} to {file} as a new last line, then save.',
  'At the bottom of {file}, write {line} on a line of its own and save.',
  'Could you put {line} below the existing text and save the document?',
  'The saved file should end with one more line: {line}.',
  'Finish the document with an extra line that says {line}, and save your change.',
  'The file {file} is missing its final line, {line}. Add it and save.',
];

export const appendLine = editorFamily({
  name: 'append-line',
  // After blank lines, "the end" has two readings.
  find: ({ text }) => (/\S[ \t]*\n?$/.test(text.slice(-200)) ? text : undefined),
  goal({ file, verifier }, context) {
    const { random } = context;
    const first = sentence(random);
    const second = wantsChain(context) ? sentence(random) : undefined;
    const say = (line: string) => phrase(context, 'append-line', APPEND_WORDINGS, { file: file.name, line });
    const ended = file.text.endsWith('\n');
    verifier.check(`${file.name} has its old text and then the new`, file.path, {
      kind: 'text-equals',
      text: `${file.text}${ended ? '' : '\n'}${first}${second ? `\n${second}` : ''}`,
    });
    return {
      phrase: second ? chain(context, say(first), say(second)) : say(first),
      difficulty: second ? 'hard' : 'easy',
      solution: [
        key('ctrl+End'),
        ...(ended ? [] : [key('Return')]),
        type(first),
        key('ctrl+s'),
        ...(second ? [key('Return'), type(second), key('ctrl+s')] : []),
      ],
      otherSolution: [
        ...menu('Edit', 'Select All'),
        key('Down'),
        ...(ended ? [] : [key('Return')]),
        type(first),
        ...(second ? [key('Return'), type(second)] : []),
        ...menu('File', 'Save'),
      ],
      mayChange: [file.name],
      keep: someWord(random, file.text),
    };
  },
});

const OVERWRITE_WORDINGS = [
  'Replace all the text in the file with {line} and save it.',
  'Overwrite the contents of {file} with {line}, then save.',
  'Clear the document, type {line} and save.',
  'Could you make {line} the only text in {file} and save it?',
  'The saved file should contain nothing but {line}.',
  'Write {line} in place of everything that is there now, and save your change.',
  'Everything in {file} is out of date. Save it with just {line} instead.',
];

export const overwriteText = editorFamily({
  name: 'overwrite-text',
  find: ({ text }) => text,
  goal({ file, verifier }, context) {
    const line = sentence(context.random);
    verifier.check(`${file.name} holds only the new text`, file.path, { kind: 'text-equals', text: line });
    return {
      phrase: phrase(context, 'overwrite-text', OVERWRITE_WORDINGS, { file: file.name, line }),
      difficulty: 'easy',
      solution: [key('ctrl+a'), type(line), key('ctrl+s')],
      otherSolution: [...menu('Edit', 'Select All'), type(line), ...menu('File', 'Save')],
      mayChange: [file.name],
    };
  },
});

const REPLACE_WORDINGS = [
  'Replace every {from} with {to} and save the file.',
  'In {file}, change {from} to {to} everywhere, then save.',
  'Substitute {to} for each {from} in the text and save it.',
  'Could you swap all occurrences of {from} for {to} and save the document?',
  'Wherever the text says {from}, the saved file should say {to}.',
  'Use {to} instead of {from} throughout {file}, and save your change.',
  'The word {from} is wrong. Correct it to {to} in the whole document and save.',
];

export const replaceWord = editorFamily({
  name: 'replace-word',
  find: ({ text }, { random }) => findReplaceableWord(random, text),
  goal({ file, subject: from, verifier }, context) {
    const to = otherValue(context.random, from);
    verifier.check(`${file.name} says ${to} for every ${from}`, file.path, {
      kind: 'text-equals',
      text: file.text.replaceAll(from, to),
    });
    return {
      phrase: phrase(context, 'replace-word', REPLACE_WORDINGS, { file: file.name, from, to }),
      difficulty: 'medium',
      solution: replaceAllAndSave(from, to),
      otherSolution: replaceAllByMenus(from, to),
      mayChange: [file.name],
      keep: someWord(context.random, file.text, [from, to]),
    };
  },
});

const SAVE_AS_WORDINGS = [
  'Save the document as {name} in the same folder.',
  'Save a copy of {file} under the name {name}, next to the original.',
  'Use Save As to store this text as {name} in its current folder.',
  'Could you write the open file out to {name} in the same directory?',
  'There should be a file {name} beside {file}, with the same text.',
  'I need a second version of this document, called {name}, in the same folder.',
  'Create {name} as a duplicate of {file} in the same place.',
];

export const saveAs = editorFamily({
  name: 'save-as',
  find: ({ text }) => text,
  goal({ file, folder, verifier }, context) {
    // Without an extension, the dialog could complete the name to that of another file.
    const name = folder.freshFileName(posix.extname(file.name) || '.txt');
    verifier.check(`${name} has the text of ${file.name}`, folder.pathOf(name), {
      kind: 'text-equals',
      text: file.text,
    });
    return {
      phrase: phrase(context, 'save-as', SAVE_AS_WORDINGS, { file: file.name, name }),
      difficulty: 'easy',
      solution: [key('ctrl+shift+s'), key('ctrl+a'), type(name), key('Return')],
      otherSolution: [...menu('File', 'Save As...'), key('ctrl+a'), type(name), button('Save')],
      mayChange: [name],
    };
  },
});
