import { join } from 'node:path';
import { expect, test } from '@playwright/test';
import { givenKernels } from '../unit/guess/given-kernels';
import { folderWith, launchApp } from './support';

test('a guess that changed is highlighted, and a mismatch lists the guesses behind it', async () => {
  const buffers = {
    a: { shape: [150, 200], init: { fill: 1 } },
    x: { init: { fill: 1 } },
    y: { expect: { fill: 150 } },
  };
  const folder = folderWith({
    'k.cl': givenKernels.columnSums,
    'k.clpad.json': JSON.stringify({ version: 1, sources: ['k.cl'], buffers }),
  });
  const app = await launchApp({ files: [join(folder, 'k.cl')] });
  const field = (label: string) => app.page.getByLabel(label, { exact: true });
  const changed = app.page.getByRole('img', { name: /^guess changed/ });
  const set = async (label: string, text: string) => {
    await field(label).fill(text);
    await field(label).press('Enter');
  };
  try {
    await expect(field('ld')).toHaveValue('200');
    await expect(changed).toHaveCount(0);
    await set('m', '100');
    await expect(app.page.locator('.form-row.is-changed').getByRole('img')).toHaveAccessibleName(
      'guess changed from 256',
    );
    await expect(changed).toHaveCount(2);
    await expect(field('n')).toHaveValue('150');

    await set('n', '140');
    await expect(changed).toHaveCount(1);
    await expect(changed).toHaveAccessibleName('guess changed from 150');
    await app.page.keyboard.press('ControlOrMeta+Enter');
    await expect(app.page.getByRole('group', { name: 'Guesses behind the mismatch' })).toContainText('ld = 200');
    await app.panel('Problems');
    await expect(app.page.getByText(/It depends on these guesses: ld = 200; global = \[128\]/).first()).toBeVisible();
  } finally {
    await app.close();
  }
});
