import { defineConfig } from 'vitest/config';

const sources = '{app,electron,renderer,scripts}/**';

export default defineConfig({
  test: {
    // No test downloads the sentence embedding. One that is in the cache folder is used.
    env: { HF_HUB_OFFLINE: '1' },
    projects: [
      {
        extends: true,
        test: {
          name: 'unit',
          include: [`${sources}/*.test.{ts,tsx}`],
          exclude: ['**/*.desktop.test.ts', '**/node_modules/**'],
          testTimeout: 30_000,
          hookTimeout: 30_000,
        },
      },
      {
        extends: true,
        test: {
          name: 'desktop',
          include: [`${sources}/*.desktop.test.ts`],
          // Each file has a pool of desktops that is sized for the whole machine.
          fileParallelism: false,
          sequence: { groupOrder: 1 },
          testTimeout: 300_000,
          hookTimeout: 600_000,
        },
      },
    ],
  },
});
