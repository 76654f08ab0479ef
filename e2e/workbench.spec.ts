import { join } from 'node:path';
import { expect, type Page } from '@playwright/test';
import { test } from './fixtures.ts';

const DOCUMENTS = join(import.meta.dirname, '..', 'fixtures', 'documents');

function open(page: Page, screen: string): Promise<void> {
  return page.getByRole('navigation').getByRole('link', { name: screen }).click();
}

/**
 * Resolves once one of noVNC's own canvases has shown two different pictures. A canvas lasts for one
 * connection, so neither a tile's next desktop nor the arrival of a first frame can count as a change.
 */
async function pixelsChange(page: Page): Promise<void> {
  const pictures = await page.evaluateHandle(() => new WeakMap<Element, number>());
  await page.waitForFunction(
    (seen) =>
      [...document.querySelectorAll<HTMLCanvasElement>('[data-testid=live-screen] canvas')].some((canvas) => {
        const context = canvas.getContext('2d');
        if (!context || canvas.width !== 1280) return false;
        const pixels = new Uint32Array(context.getImageData(0, 0, canvas.width, canvas.height).data.buffer);
        // Zero is a clear pixel, which no frame has drawn yet.
        if (pixels.includes(0)) return false;
        const picture = pixels.reduce((hash, pixel) => (Math.imul(hash, 31) + pixel) | 0, 0);
        const before = seen.get(canvas) ?? picture;
        seen.set(canvas, picture);
        return before !== picture;
      }),
    pictures,
    { polling: 200, timeout: 90_000 },
  );
}

test('a small loop runs from the button, is watched live, and its labels outlast the engine', async ({
  page,
  engine,
}) => {
  const crashes: Error[] = [];
  page.on('pageerror', (error) => crashes.push(error));
  const job = page.getByRole('region', { name: 'Job', exact: true });
  const verdict = page.getByRole('region', { name: 'Verdict' });
  const labels = page.getByRole('list', { name: 'Labels' }).getByRole('listitem');
  await page.goto(engine.url);

  await test.step('start the loop', async () => {
    await page.getByLabel('Documents folder').fill(DOCUMENTS);
    await page.getByLabel('Size').selectOption('small');
    await page.getByRole('button', { name: 'Run the loop' }).click();
    await expect(job).toContainText('Running');
  });

  await test.step('watch a desktop', async () => {
    await open(page, 'Desktops');
    await pixelsChange(page);
    await expect(
      page
        .getByRole('article')
        .filter({ hasText: /Step \d/ })
        .first(),
    ).toBeVisible();
  });

  await test.step('read a verifier', async () => {
    await open(page, 'Tasks');
    await page.getByLabel('Proof').selectOption('proven');
    await page.getByRole('row').filter({ hasText: 'Proven' }).getByRole('link').first().click();
    await expect(page.getByRole('region', { name: 'Proof' })).toContainText('Proven');
    await expect(page.getByRole('region', { name: 'Proof' })).toContainText(
      /Near misses: (\d+) of \1 refused/,
    );
    await page.locator('.react-flow__node', { hasText: 'Guard folder' }).first().click();
    await expect(page.getByRole('region', { name: 'Selected node' })).toContainText('May change');
  });

  await test.step('see the result', async () => {
    await open(page, 'Home');
    await expect(job).toContainText(/Succeeded|Failed/, { timeout: 270_000 });
    await expect(job).toContainText(/Succeeded.*Held out\d+%.* of \d+.*\d+%.* of \d+.*points/, {
      timeout: 5000,
    });
    await job.getByRole('link', { name: 'See the training curve' }).click();
    await expect(page.getByRole('region', { name: 'Checkpoints' })).toContainText('Warm start');
  });

  await test.step('label one episode by button and the next by key, blind', async () => {
    await open(page, 'Episodes');
    await page.getByLabel('Purpose').selectOption('evaluation');
    await page
      .getByRole('row')
      .filter({ hasText: /evaluation.*Withheld/ })
      .getByRole('link')
      .first()
      .click();
    await expect(page.getByRole('img', { name: 'The screen before step 1' })).toBeVisible();
    await page.keyboard.press('End');
    await expect(page.getByRole('img', { name: 'The screen at the end' })).toBeVisible();
    await page.keyboard.press('ArrowLeft');
    await expect(page.getByRole('img', { name: /The screen before step/ })).toBeVisible();

    await expect(verdict).toContainText('Withheld');
    await page.getByRole('button', { name: 'Pass 1' }).click();
    await expect(labels).toHaveText([/^Pass.*, blind,/]);
    await expect(verdict).toContainText('Score');

    await page.keyboard.press('n');
    await expect(verdict).toContainText('Withheld');
    await page.keyboard.press('2');
    await expect(labels).toHaveText([/^Fail.*, blind,/]);
  });

  await test.step('restart the engine', async () => {
    const { hash } = new URL(page.url());
    await engine.stop();
    await expect(page.getByText('There is no connection to the engine')).toBeVisible();
    await engine.start();
    await page.goto(engine.url);
    await open(page, 'Episodes');
    await expect(page.locator('tbody td:last-child').filter({ hasText: /./ })).toHaveText(['Pass', 'Fail']);
    await page.goto(new URL(hash, page.url()).href);
    await expect(labels).toHaveText([/^Fail.*, blind,/]);
  });

  expect(crashes).toEqual([]);
});

test('an empty workspace says what to do, and a loop that cannot run says why', async ({ page, engine }) => {
  await page.goto(new URL(engine.url).origin);
  await expect(page.getByText('Not signed in.')).toBeVisible();

  await page.goto(engine.url);
  for (const screen of ['Desktops', 'Tasks', 'Episodes', 'Training']) {
    await open(page, screen);
    await expect(page.getByRole('heading', { level: 1 })).toHaveText(screen);
    await page.getByRole('link', { name: 'Go to the loop' }).click();
  }

  const missing = join(engine.workspace, '<b>missing');
  await page.getByLabel('Documents folder').fill(missing);
  await page.getByRole('button', { name: 'Run the loop' }).click();
  await expect(page.getByRole('alert')).toHaveText(`The folder ${missing} does not exist.`);

  await page.getByLabel('Documents folder').fill(join(import.meta.dirname, '..', 'renderer', 'public'));
  await page.getByRole('button', { name: 'Run the loop' }).click();
  await expect(page.getByRole('region', { name: 'Job', exact: true })).toContainText(
    /Failed.*public holds no .*text, CSV or xlsx file/,
  );
});

test('a running loop can be cancelled', async ({ page, engine }) => {
  await page.goto(engine.url);
  await page.getByRole('button', { name: 'Run the loop' }).click();
  const job = page.getByRole('region', { name: 'Job', exact: true });
  await expect(job.locator('[aria-current=step]')).toHaveText('Prove tasks', { timeout: 60_000 });
  await job.getByRole('button', { name: 'Cancel' }).click();
  await expect(job).toContainText('Cancelled');
  await expect(page.getByRole('button', { name: 'Run the loop' })).toBeEnabled();
});
