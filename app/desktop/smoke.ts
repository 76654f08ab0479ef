import type Dockerode from 'dockerode';
import { HOME } from '../model/paths.ts';
import { Container } from './container.ts';
import { Desktop } from './desktop.ts';

const APPLICATIONS = [
  { argv: ['thunar', `${HOME}/Documents`], window: 'Documents' },
  { argv: ['mousepad'], window: 'Mousepad' },
  { argv: ['localc'], window: 'LibreOffice Calc' },
];

/** Throws unless every application of an image opens and shows itself in the accessibility tree. */
export async function smokeTest(docker: Dockerode, image: string): Promise<void> {
  const container = await Container.start(docker, image);
  try {
    const desktop = await Desktop.open(container, image, false);
    for (const { argv, window } of APPLICATIONS) {
      await desktop.setUp([{ do: 'launch', argv, window }]);
      const { tree } = await desktop.observe();
      if (!tree.some((node) => node.parent === -1 && node.name.includes(window))) {
        throw new Error(`${argv[0]} opened, but it is missing from the accessibility tree.`);
      }
    }
  } finally {
    await container.remove();
  }
}
