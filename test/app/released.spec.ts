// What a released CLPad stored must open whole in every later one.
import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { cpSync, readdirSync, readFileSync, renameSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import { expect, test } from '@playwright/test';
import { type App, folderWith, launchApp, root } from './support';

test.skip(process.platform !== 'linux', 'The files were written on Linux, and hold its paths.');

const device = 'Portable Computing Language';
const releases = [
  { version: '0.1.0', processor: 'pthread-skylake-avx512-AMD EPYC' },
  { version: '0.2.0', processor: 'pthread-skylake-avx512-Intel(R) Xeon(R) Processor' },
];

for (const release of releases) test.describe.serial(release.version, () => testRelease(release));

function testRelease({ version, processor }: (typeof releases)[number]) {
  const writtenIn = `/tmp/clpad-${version}`;
  const home = folderWith();
  const dataDir = join(home, 'CLPad');
  const inProject = (name: string) => join(home, 'project', name);

  function clpad(...args: string[]) {
    const command = [join(root, 'dist/cli/clpad.cjs'), ...args, '--json'];
    const env = { ...process.env, XDG_CONFIG_HOME: home };
    return JSON.parse(execFileSync(process.execPath, command, { env, encoding: 'utf8' }));
  }

  /** The name that the release gave a tune's file. It depends on the device and on where the files lie. */
  function tuneFileName(folder: string, files: string[], deviceFacts: string[]): string {
    const digest = (parts: string[]) =>
      createHash('sha1')
        .update(`${parts.join('\0')}\0`)
        .digest('hex')
        .slice(0, 20);
    const texts = files.flatMap((name) => [join(folder, 'project', name), readFileSync(inProject(name), 'utf8')]);
    return `${digest([digest(deviceFacts), '[{},null,null]', ...texts])}.json`;
  }

  test.beforeAll(() => {
    cpSync(join(root, `test/fixtures/released-${version}`), home, { recursive: true });
    for (const name of readdirSync(dataDir, { recursive: true, encoding: 'utf8' })) {
      const path = join(dataDir, name);
      if (!statSync(path).isFile()) continue;
      const [bytes, isPacked] = [readFileSync(path), name.endsWith('.gz')];
      const moved = (isPacked ? gunzipSync(bytes) : bytes).toString().replaceAll(writtenIn, home);
      writeFileSync(path, isPacked ? gzipSync(moved) : moved);
    }
  });

  test('its pad gives the same data and the same result', () => {
    const { status, buffers } = clpad('run', inProject('scale.cl'), '--device', device);
    expect([status, buffers.first.comparison.passed]).toEqual(['ok', true]);
    expect(buffers.y.head.slice(0, 4)).toEqual([322, 2131, 1102, 637]);
    expect(buffers.y.summary).toMatchObject({ min: 10, max: 3004, mean: 1540.19921875 });
  });

  if (version !== '0.1.0') {
    test('its pad with data files and a named launch gives the same results', () => {
      const run = (...flags: string[]) => clpad('run', inProject('blend.cl'), '--device', device, ...flags).buffers.out;
      expect(run().head).toEqual([2, 3.75, 5.5, 7.25, 9, 10.75, 12.5, 14.25]);
      expect(run('--launch', 'all-b').comparison.passed).toBe(true);
    });
  }

  /** `files` are the source, its headers and the pad. */
  function resumeTune(files: string[]) {
    const written = tuneFileName(writtenIn, files, [processor, device, '3.1+debian', '2']);
    expect(readdirSync(join(dataDir, 'tunes'))).toContain(written);
    const { name, info } = clpad('devices').devices.find(({ platform }: any) => platform === device);
    const here = tuneFileName(home, files, [
      name,
      device,
      info.CL_DRIVER_VERSION,
      String(info.CL_DEVICE_MAX_COMPUTE_UNITS),
    ]);
    renameSync(join(dataDir, 'tunes', written), join(dataDir, 'tunes', here));
    const tune = clpad('tune', inProject(files[0]), '--device', device, '--resume');
    expect(tune).toMatchObject({ status: 'ok', resumed: 3, resumeProblem: 'older-release', complete: true });
    return tune.results;
  }

  test('its unfinished tune resumes', () => {
    const results = resumeTune(['scale.cl', 'include/offset.h', 'scale.clpad.json']);
    expect(results.map(({ config }: any) => config.group)).toEqual([16, 32, 8, 48]);
  });

  if (version !== '0.1.0') {
    test('so does its tune of a pad with data files', () => {
      const results = resumeTune(['blend.cl', 'blend.clpad.json']);
      expect(results.map(({ status }: any) => status)).toEqual(['ok', 'ok', 'ok', 'ok']);
    });
  }

  test.describe('in the window', () => {
    let app: App;
    test.beforeAll(async () => void (app = await launchApp({ dataDir })));
    test.afterAll(() => app.close());

    test('its tabs, unsaved text, layout and theme come back', async () => {
      await expect(app.page.locator('.editor-tab')).toHaveText([/scale\.cl.*unsaved/, /Untitled-1\.cl/]);
      await expect(app.editor).toContainText('- OFFSET; // unsaved é');
      await expect(app.page.getByRole('button', { name: 'Reload from disk' })).toBeHidden();
      await expect(app.page.locator('html')).toHaveAttribute('data-theme', 'dark');
      for (const title of ['Files', 'History']) await expect(app.contents(title)).toBeVisible();
      expect(readdirSync(dataDir).filter((name) => name.endsWith('.unread'))).toEqual([]);
    });

    test('its history is listed, compared and restored', async () => {
      const panel = app.contents('History');
      await app.idle();
      await expect(panel.getByRole('row').filter({ hasText: 'n=256, group=16' })).toHaveCount(2);
      await panel.getByRole('button', { name: 'Compare with the run before' }).click();
      await expect(panel).toContainText('y differs in 256 of 256 values', { timeout: 60_000 });
      await app.idle();
      await panel.getByRole('row').last().click();
      await panel.getByRole('button', { name: 'Restore' }).click();
      await expect(app.editor).toContainText('+ OFFSET;');
    });

    test('its untitled file comes back', async () => {
      await app.page.getByRole('button', { name: /^Untitled-1\.cl/ }).click();
      await expect(app.editor).toContainText('// never saved');
    });
  });
}
