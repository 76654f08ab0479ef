import type { OsworldFile } from '../interop/osworld/file.ts';

export const shell = (command: string) => ({ type: 'execute', parameters: { command, shell: true } });
export const output = (command: string) => ({
  type: 'vm_command_line',
  command: `cd ~/work; ${command}`,
  shell: true,
});
export const guestFile = (name: string, dest = name) => ({
  type: 'vm_file',
  path: `/home/user/work/${name}`,
  dest,
});
export const rule = (rules: object) => ({ type: 'rule', rules });
export const prints = (command: string, expected: string) => ({
  func: 'exact_match',
  result: output(command),
  expected: rule({ expected }),
});

/** An OSWorld task whose setup runs in `~/work`. */
export function osworldTask(evaluator: object, setup = 'true', more: object = {}): OsworldFile {
  const config = [shell(`mkdir -p ~/work && cd ~/work && ${setup}`)];
  return { id: 'chore', instruction: 'Do the chore.', config, evaluator, ...more } as OsworldFile;
}
