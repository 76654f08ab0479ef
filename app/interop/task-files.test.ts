import { truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { taskRecord, temporaryFolder } from '../testing/records.ts';
import { readTaskFile } from './task-files.ts';

const TASK = taskRecord({ instruction: 'Make a folder named Café.' });
const TEXT = JSON.stringify(TASK, null, 2);

function saved(contents: string | Uint8Array): string {
  const path = join(temporaryFolder(), 'task.json');
  writeFileSync(path, contents);
  return path;
}

test.each([
  ['Notepad', `\uFEFF${TEXT.replaceAll('\n', '\r\n')}`],
  ['PowerShell', Buffer.from(`\uFEFF${TEXT}`, 'utf16le')],
  ['an editor that uses Windows-1252', Buffer.from(TEXT, 'latin1')],
])('reads a task as %s saves it', (_name, contents) => {
  expect(readTaskFile(saved(contents))).toMatchObject({ format: 'proofdesk', task: TASK });
});

test.each([
  ['an empty file', '\n', /task\.json cannot be read\. It is empty/],
  ['a code fence', `\`\`\`json\n${TEXT}\n\`\`\``, /Markdown code fence/],
  ['a comment above', `// mine\n${TEXT}`, /no comments/],
  ['a comment inside', TEXT.replace('{', '{ // mine'), /no comments.*line 1/],
  ['a last comma in an object', '{"format": 1,\n}', /no comma after the last item.*line 2/],
  ['a last comma in a list', '{"setup": [1,\n]}', /no comma after the last item/],
  ['a misspelt field', TEXT.replace('maxSteps', 'max_steps'), /Unrecognized key: "max_steps"/],
  ['endless nesting', '['.repeat(50_000) + ']'.repeat(50_000), /nested more than 200/],
])('names the cause for %s', (_name, contents, message) => {
  expect(() => readTaskFile(saved(contents))).toThrow(message);
});

test('refuses a folder, and a huge file without loading it', () => {
  expect(() => readTaskFile(temporaryFolder())).toThrow(/not a file/);
  const path = saved('');
  truncateSync(path, 3 * 2 ** 30);
  expect(() => readTaskFile(path)).toThrow(/larger than 16 MB/);
});
