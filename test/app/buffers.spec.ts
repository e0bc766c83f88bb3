import { createReadStream, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, type Locator, test } from '@playwright/test';
import { type App, folderWith, launchApp } from './support';

const kernels = `
typedef struct { float3 at; int id; } Particle;
kernel void ripple(global float *field, global uchar4 *picture, global Particle *particles, float gain) {
  int x = get_global_id(0), y = get_global_id(1), i = y * 512 + x;
  field[i] = gain * sin(hypot(x - 256.f, y - 128.f) / 9);
  if (i == 1000 || i == 70000) field[i] = 3;
  picture[i] = (uchar4)(x / 2, y, 200, 255);
  if (i < 100) particles[i].id = -i;
}
kernel void scale(global float *wave, global int *volume) { wave[get_global_id(0)] *= 2; }
`;

const pad = {
  version: 1,
  sources: ['k.cl'],
  vars: { gain: 1 },
  buffers: {
    field: { shape: [256, 512], expect: { expr: 'sin(hypot(x - 256, y - 128) / 9)', atol: 1e-4 } },
    picture: { shape: [256, 512] },
    particles: { shape: [100], init: { range: [0, 1] } },
    wave: { shape: [100000], init: { expr: 'sin(i / 5000) + (i * 7919 % 101) / 500' } },
    volume: { shape: [4, 16, 16], init: { expr: 'z' } },
  },
  queue: 'out-of-order',
  steps: [
    { id: 'ripple', kernel: 'ripple', global: [512, 256], bytes: 1048576 },
    { kernel: 'scale', global: [100000], after: ['ripple'] },
  ],
};

const awkward = {
  one: { type: 'int', shape: [1], init: { fill: 5 } },
  nans: { type: 'half', shape: [300], init: { fill: 'nan' } },
  widest: { type: 'double', shape: [300], init: { random: [-1.7e308, 1.7e308] } },
  tiny: { type: 'double', shape: [300], init: { range: [0, 5e-324] } },
  close: { type: 'double', shape: [300], init: { expr: '1 + i % 2 * DBL_EPSILON' } },
  keys: { type: 'ulong', shape: [300], init: { range: ['1 << 63', 20] } },
};

const folder = folderWith({
  'awkward.cl': 'kernel void nothing() {}',
  'awkward.clpad.json': JSON.stringify({
    version: 1,
    sources: ['awkward.cl'],
    buffers: awkward,
    steps: [{ kernel: 'nothing', global: [1] }],
  }),
  'k.cl': kernels,
  'k.clpad.json': JSON.stringify(pad),
});

let app: App;
let panel: Locator;

const choose = (name: string) => panel.getByRole('radio', { name, exact: true }).check();
const show = (label: string) => panel.getByRole('combobox', { name: 'Contents' }).selectOption({ label });
const readout = () => panel.getByRole('status', { name: 'Value' });

async function goTo(position: string) {
  await panel.getByRole('textbox', { name: 'Go to index' }).fill(position);
  await app.page.keyboard.press('Enter');
}

/** The colour at the middle of the picture. */
const middlePixel = () =>
  panel
    .locator('canvas')
    .evaluate((canvas: HTMLCanvasElement) => [
      ...canvas.getContext('2d')!.getImageData(canvas.width >> 1, canvas.height >> 1, 1, 1).data,
    ]);

test.beforeAll(async () => {
  app = await launchApp({ files: [join(folder, 'k.cl')] });
  await app.resize(1280, 720);
  panel = await app.panel('Buffers');
  await expect(panel).toContainText('No results yet');
  await app.idle();
  await app.run();
});

test.afterAll(() => app.close());

test('a wrong matrix comes first, as a heat map, with a way to each mismatch', async () => {
  await expect(panel.getByRole('group', { name: 'Comparison' })).toContainText('2 of 131,072 differ');
  await panel.getByRole('img', { name: 'Picture of field' }).hover();
  await expect(readout()).toContainText(/field\[12\d, 25\d\] = /);
  await app.screenshot('buffers-heat-map');
  await show('After − expected');
  await expect.poll(middlePixel).toEqual([242, 241, 241, 255].map((level) => expect.closeTo(level, -1)));
  await app.screenshot('buffers-difference');
  await show('After');
  await panel.getByRole('button', { name: 'First mismatch' }).click();
  await expect(readout()).toContainText('field[1, 488] = 3, expected ');
  await panel.getByRole('button', { name: 'Next mismatch' }).click();
  await expect(readout()).toContainText('field[136, 368] = 3, expected ');
  await app.screenshot('buffers-table');
  expect(await app.accessibilityViolations()).toEqual([]);
});

test('the table has fields, hex, the data from before, and a keyboard', async () => {
  await choose('particles');
  await expect(panel.getByRole('columnheader')).toContainText(['index', 'at.x', 'at.y']);
  await goTo('100');
  await expect(panel.getByRole('alert')).toHaveText('100 is outside the buffer. Use 0 to 99.');
  await goTo('50');
  await expect(readout()).toHaveText('particles[50].at.x = 200');
  await panel.getByRole('grid').press('End');
  await expect(readout()).toHaveText('particles[99].id = -99');
  await panel.getByRole('checkbox', { name: 'Hex' }).check();
  await expect(readout()).toHaveText('particles[99].id = 0xffffff9d');
  await app.screenshot('buffers-structs');
  await show('Before');
  await expect(readout()).toHaveText('particles[99].id = 0x0000018f');
});

test('pictures have their colours, and volumes their slices', async () => {
  await choose('picture');
  await expect.poll(middlePixel).toEqual([expect.closeTo(128, -1), expect.closeTo(128, -1), 200, 255]);
  await app.screenshot('buffers-picture');
  await choose('volume');
  await panel.getByRole('slider', { name: 'Slice' }).fill('3');
  await expect.poll(middlePixel).toEqual([0xfd, 0xe7, 0x25, 255]);
  await panel.getByRole('img', { name: 'Picture of volume' }).hover();
  await expect(readout()).toHaveText(/volume\[3, \d, \d\] = 3/);
  await choose('Histogram');
  await expect(readout()).toHaveText('1,024 finite values in 4 bins');
});

test('a plot zooms down to single values', async () => {
  await app.setTheme('dark');
  await choose('wave');
  const plot = panel.getByRole('group', { name: 'Plot', exact: true });
  await plot.hover();
  await expect(readout()).toContainText('mean');
  await app.screenshot('buffers-plot');
  for (let step = 0; step < 12; step++) await plot.press('+');
  await plot.hover({ position: { x: 300, y: 30 } });
  await expect(readout()).toHaveText(/^wave\[(4999|5000)\d\] = /);
  await app.screenshot('buffers-plot-zoomed');
  await choose('Histogram');
  await expect(readout()).toHaveText('100,000 finite values in 100 bins');
  await app.screenshot('buffers-histogram');
  await choose('Image');
  const width = panel.getByRole('textbox', { name: 'Width' });
  await width.fill('333');
  await width.press('Enter');
  await expect(readout()).toHaveText('The width must divide 100,000.');
  await width.fill('1000');
  await width.press('Enter');
  await expect(width).toHaveValue('1000');
  await expect(panel.getByRole('alert')).toBeHidden();
});

test('a rerun keeps the view, and replaces only the values', async () => {
  await choose('field');
  await expect(readout()).toContainText('field[136, 368] = 3');
  const grid = await panel.getByRole('grid').elementHandle();
  await app.setText(kernels.replace('field[i] = 3', 'field[i] = NAN'));
  await expect(readout()).toContainText('field[136, 368] = nan');
  expect(await grid!.evaluate((element) => element.isConnected)).toBe(true);
  await panel.getByRole('button', { name: 'First NaN: [1, 488]' }).click();
  await expect(readout()).toContainText('field[1, 488] = nan');
});

test('a buffer is exported in the format of its name', async () => {
  await choose('volume');
  await app.answerSaveDialog(join(folder, 'volume.csv'));
  await panel.getByRole('button', { name: 'Export buffer' }).click();
  await expect(app.page.getByText('Saved volume.csv')).toBeVisible();
  expect(readFileSync(join(folder, 'volume.csv'), 'utf8').split('\n')[63]).toBe(Array(16).fill(3).join());
  await app.page.getByRole('button', { name: 'Dismiss' }).click();
});

test('the timeline shows each command with its dependencies, zooms, and exports a trace', async () => {
  const timeline = await app.panel('Timeline');
  const rows = timeline.getByRole('listitem');
  const kernel = rows.filter({ hasText: 'scale' });
  // It waits for its data, and for the other kernel.
  await expect(kernel.locator('.dependency')).toHaveCount(2);
  await expect(rows.filter({ hasText: 'ripple' })).toContainText('B/s');
  await kernel.scrollIntoViewIfNeeded();
  await app.screenshot('timeline');
  const axis = await timeline.locator('.timeline-head').textContent();
  await timeline.getByRole('button', { name: 'Zoom in' }).click();
  await expect(timeline.locator('.timeline-head')).not.toHaveText(axis!);
  expect(await app.accessibilityViolations()).toEqual([]);
  await timeline.getByRole('radio', { name: 'Table' }).check();
  await expect(kernel).toContainText(/Queued .*Submitted .*Running .*Done .*After \d/);
  await app.screenshot('timeline-table');
  await app.answerSaveDialog(join(folder, 'trace.json'));
  await app.command('timeline.export');
  await expect(app.page.getByText('Saved trace.json')).toBeVisible();
  const { traceEvents } = JSON.parse(readFileSync(join(folder, 'trace.json'), 'utf8'));
  expect(traceEvents.filter(({ cat }: any) => cat === 'kernel').map(({ name }: any) => name)).toEqual([
    'ripple',
    'scale',
  ]);
  await app.page.getByRole('button', { name: 'Dismiss' }).click();
});

test('every viewer draws values at the ends of their types', async () => {
  await app.open(join(folder, 'awkward.cl'));
  await app.run();
  await app.panel('Buffers');
  for (const name of Object.keys(awkward)) {
    await choose(name);
    await choose('Plot');
    await expect(panel.locator('.uplot')).toBeVisible();
    await choose('Image');
    await expect.poll(async () => (await middlePixel())[3]).toBe(255);
    await choose('Histogram');
    await expect(panel).toContainText(
      name === 'nans' ? 'No finite values' : name === 'one' ? '1 finite value' : '300 finite values',
    );
  }
  expect(app.errors).toEqual([]);
});

// 2^25 elements are more rows than a browser can scroll. CLPAD_TEST_LARGE=uchar (4 GiB) or float (16 GiB) makes it
// 2^32, which a busy machine cannot fill within the run's time limit.
test('a large buffer is summarised, scrolls to its end and is saved', async () => {
  const type = process.env.CLPAD_TEST_LARGE ?? 'uchar';
  const count = 2 ** (process.env.CLPAD_TEST_LARGE ? 32 : 25);
  const sizeBytes = count * (type === 'float' ? 4 : 1);
  const large = folderWith({
    'large.cl': `kernel void last(global ${type} *large, ulong n) { large[0] = 0; large[n - 1] = 200; }`,
    'large.clpad.json': JSON.stringify({
      version: 1,
      sources: ['large.cl'],
      vars: { n: count },
      buffers: { large: { shape: ['n'], init: { random: [1, 100] } } },
      steps: [{ kernel: 'last', global: [1] }],
    }),
  });
  await app.open(join(large, 'large.cl'));
  await app.run();
  await app.panel('Buffers');
  await expect(panel.getByRole('group', { name: 'Summary' })).toContainText(/Min0Max200Mean(49\.9|50)/);
  await choose('Table');
  await expect(readout()).toHaveText('large[0] = 0');
  await panel.locator('.data-scrollbar').evaluate((bar) => bar.scrollTo(0, bar.scrollHeight));
  await panel.getByRole('gridcell', { name: '200', exact: true }).click();
  await expect(readout()).toHaveText(`large[${count - 1}] = 200`);
  await app.screenshot('buffers-large');
  await app.answerSaveDialog(join(large, 'large.npy'));
  await app.command('buffers.export');
  await expect(app.page.getByText('Saved large.npy')).toBeVisible({ timeout: 80_000 });
  expect(statSync(join(large, 'large.npy')).size).toBe(128 + sizeBytes);
  const [end] = await createReadStream(join(large, 'large.npy'), { start: 124 + sizeBytes }).toArray();
  expect(type === 'float' ? end.readFloatLE() : end[3]).toBe(200);
  const pageKibibytes = await app.electron.evaluate(
    ({ app }) => app.getAppMetrics().find(({ type }) => type === 'Tab')!.memory.workingSetSize,
  );
  test.info().annotations.push({ type: 'page memory', description: `${pageKibibytes >> 10} MiB` });
  expect(pageKibibytes).toBeLessThan(500 << 10);
});
