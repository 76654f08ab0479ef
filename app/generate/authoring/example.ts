import type { Submission } from './submission.ts';

/** A whole draft, to show authors its shape. */
export const EXAMPLE: Submission = {
  instruction:
    'I have bought the eggs. Move them from the list of things to buy to the end of the Bought section, and save.',
  family: 'move-list-item',
  difficulty: 'medium',
  setup: {
    pack: 'editor',
    files: [
      { path: 'Documents/shopping.txt', text: 'To buy\neggs\nflour\n\nBought\nmilk\n' },
      { path: 'Documents/shopping-old.txt', text: 'To buy\neggs\nrice\n' },
    ],
    open: 'Documents/shopping.txt',
  },
  verifier: {
    checks: [
      {
        kind: 'text-equals',
        label: 'Eggs are last under Bought, and the rest is as it was',
        path: 'Documents/shopping.txt',
        text: 'To buy\nflour\n\nBought\nmilk\neggs\n',
      },
    ],
    mayChange: ['Documents/shopping.txt'],
  },
  solutions: [
    {
      steps: [
        { do: 'key', keys: 'Down' },
        { do: 'key', keys: 'shift+Down' },
        { do: 'key', keys: 'ctrl+x' },
        { do: 'key', keys: 'ctrl+End' },
        { do: 'key', keys: 'ctrl+v' },
        { do: 'key', keys: 'ctrl+s' },
      ],
    },
  ],
};
