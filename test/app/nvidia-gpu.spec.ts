import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@playwright/test';
import { codeLine, figure, focusedText, goToLine, gutter, mixedSource, setCap } from './nvidia-support';
import { type App, folderWith, launchApp, root } from './support';

const listed = execFileSync(process.execPath, [join(root, 'dist/cli/clpad.cjs'), 'devices', '--json'], {
  env: { ...process.env, ELECTRON_RUN_AS_NODE: '1' },
});
const gpu = JSON.parse(listed.toString()).devices.find(({ platform }) => platform.includes('NVIDIA'));
test.skip(!gpu, 'There is no NVIDIA device.');

/** The exact counts were recorded on this architecture. */
const isHopper = gpu?.info.CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV === 9;

const folder = folderWith({
  'mixed.cl': mixedSource,
  'mixed.clpad.json': JSON.stringify({
    version: 1,
    sources: ['mixed.cl'],
    vars: { n: 2048 },
    buffers: {
      a: { shape: ['n', 'n'], init: { expr: 'sin(x * y / 40000.0)' } },
      b: { shape: ['n', 'n'], init: { expr: 'exp(-abs(x - y) / 8.0)' } },
      c: { shape: ['n', 'n'] },
    },
    steps: [{ kernel: 'matmul', global: ['n', 'n'], local: [16, 16], flops: '2 * n * n * n' }],
    launches: {
      pressure: {
        inherit: false,
        buffers: { data: { shape: [262_144, 64], init: { fill: 0 } } },
        steps: [{ kernel: 'pressure', global: [262_144], local: [256], args: { steps: 3 } }],
      },
    },
  }),
  'é dir/h.h': 'static float scale(float x) {\n  return x * 0.1;\n}\n',
  'k.cl': '#include "é dir/h.h"\nkernel void k(global float *a) {\n  a[0] = scale(a[1]);\n}\n',
});
let app: App;

test.beforeAll(async () => {
  app = await launchApp({ files: [join(folder, 'mixed.cl')], device: 'NVIDIA' });
  await app.resize(1920, 1080);
  await app.idle();
});
test.afterAll(() => app?.close());

async function expectRegisters() {
  await app.idle();
  const resources = app.contents('Resources');
  await expect(resources).not.toContainText('Out of date');
  const counts = resources.getByRole('table', { name: 'Kernels' }).locator('tbody td:nth-child(2)');
  await expect(counts).toHaveText(isHopper ? ['32', '74', '33'] : [/^\d+$/, /^\d+$/, /^\d+$/]);
  await expect(resources.getByRole('log')).toContainText(/Used \d+ registers/);
}

test("the driver's registers show on every build", async () => {
  await expect(app.contents('Resources').getByRole('combobox', { name: 'NVIDIA target' })).toHaveValue('driver');
  await expectRegisters();
  await app.command('run.build');
  await expectRegisters();
  await app.setText(`${mixedSource}// only a comment\n`);
  await expectRegisters();
  await app.setText(mixedSource);
  await app.command('file.save');
  await expectRegisters();
});

test('source lines are linked to the PTX', async () => {
  await app.run();
  await goToLine(app, 14);
  await expect(gutter(app, 13)).toHaveText(/^GL\d+$/);
  await expect.poll(() => focusedText(app.contents('PTX'))).toContain('st.shared.f32');
  await expect(app.contents('Resources')).toContainText(/Yes: 16,384 groups make/);
  await app.setTheme('dark');
  await app.screenshot('nvidia-gpu');
});

test('line information changes no instruction, and is saved only when asked for', async () => {
  const saved = async (command: string, name: string) => {
    await app.answerSaveDialog(join(folder, name));
    await app.command(command);
    await expect(app.page.getByText(`Saved ${name}`)).toBeVisible();
    return readFileSync(join(folder, name), 'latin1');
  };
  const opcodes = (ptx: string) => ptx.match(/^\t(@\S+ )?[a-z][\w.]*/gm);
  const bare = await saved('nvidia.save.ptx', 'bare.ptx');
  const linked = await saved('nvidia.save.ptx.lines', 'linked.ptx');
  expect(bare).not.toMatch(/\.loc\s|\.file|\0/);
  expect(linked).toContain('mixed.cl');
  expect(opcodes(linked)).toEqual(opcodes(bare));
  expect(await saved('nvidia.save.cubin', 'bare.cubin')).not.toContain(folder);
});

test('pressure spills at a cap of 32, which the SASS and the diff show', async () => {
  const resources = app.contents('Resources');
  await app.page.getByRole('combobox', { name: 'Kernel', exact: true }).selectOption('kernel:pressure');
  await app.idle();
  await goToLine(app, 29);
  await app.command('nvidia.pin');
  await setCap(app, '32');
  await expect(figure(resources, 'Registers')).toHaveText('32');
  await expect(figure(resources, 'Spills')).toHaveText(/KiB/);

  await app.panel('SASS');
  await expect(app.contents('SASS')).toContainText("assembly of the driver's PTX");
  await expect(gutter(app, 29)).toHaveText(/^S\d+$/);
  await expect(codeLine(app.contents('SASS'), '// spill')).toBeVisible();
  await app.screenshot('nvidia-gpu-sass');

  await app.panel('Diff');
  await app.contents('Diff').getByRole('radio', { name: 'SASS' }).check();
  await expect(app.contents('Diff').getByRole('group', { name: 'Registers' })).toContainText('→ 32');
  await expect(app.contents('Diff')).toContainText(/\d+ added/);
  await app.panel('PTX');
});

test('a sweep times every cap, and the best is adopted', async () => {
  const resources = app.contents('Resources');
  await setCap(app, '32');
  await app.run();
  await app.command('nvidia.sweep');
  const rows = resources.getByRole('table', { name: 'Register sweep' }).locator('tbody tr');
  await expect(rows.last()).toHaveText(/^255.*[µm]s$/);
  await app.idle();
  await expect(rows.filter({ hasText: 'failed' })).toHaveCount(0);
  const adopt = resources.getByRole('button', { name: /^Adopt a cap/ });
  await adopt.scrollIntoViewIfNeeded();
  await app.screenshot('nvidia-gpu-sweep');
  await adopt.click();
  await expect(figure(resources, 'Registers')).not.toHaveText('32');
  await expect(resources).toContainText('The pad has the fastest cap.');
});

test('code inlined from a header counts at its call, and advice names its line', async () => {
  await app.open(join(folder, 'k.cl'));
  await expect(gutter(app, 3)).toHaveText(/^GD\d+$/);
  await expect(app.contents('Resources').getByRole('list', { name: 'Advice' })).toContainText('h.h:2');
  await expect(app.contents('Resources').getByRole('button', { name: 'Write 0.1f' })).toBeVisible();
  await codeLine(app.contents('PTX'), 'mul.f64').hover({ position: { x: 30, y: 8 } });
  await expect(app.contents('PTX').locator('.inline-trail')).toHaveText('h.h:2 in k.cl:3');
  await app.screenshot('nvidia-gpu-inlined');
});
