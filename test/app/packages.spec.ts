import { execFileSync } from 'node:child_process';
import { readdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { _electron, expect, test } from '@playwright/test';
import { electronFlags } from '../../scripts/setup/electron.mjs';
import { App, folderWith, root } from './support';

test.skip(process.platform !== 'linux', 'These are the Linux forms.');
test.describe.configure({ timeout: 300_000 });

const kernel = join(
  folderWith({
    'square.cl': 'kernel void square(global int *out) { int i = get_global_id(0); out[i] = i * i + 1000; }',
    'square.clpad.json': JSON.stringify({
      version: 1,
      sources: ['square.cl'],
      buffers: { out: { shape: [4], expect: { values: [1000, 1001, 1004, 1009] } } },
      steps: [{ kernel: 'square', global: [4] }],
    }),
  }),
  'square.cl',
);

const exec = (program: string, args: string[], cwd: string, env = process.env) =>
  execFileSync(program, args, { cwd, env, encoding: 'utf8', stdio: 'pipe' });

function expectWorkingCommand(clpad: string, env = process.env) {
  const home = folderWith();
  const report = JSON.parse(exec(clpad, ['run', kernel, '--json'], home, { ...env, XDG_CONFIG_HOME: home }));
  expect(report).toMatchObject({ status: 'ok', buffers: { out: { head: [1000, 1001, 1004, 1009] } } });
}

function expectInstalls(spec: string) {
  const project = folderWith({ 'package.json': '{}' });
  exec('npm', ['install', '--prefer-offline', '--no-audit', spec], project);
  expectWorkingCommand(join(project, 'node_modules/.bin/clpad'));
}

test('the tar.gz runs a kernel from its clpad and its window, with no Node on the PATH', async () => {
  const output = folderWith();
  const quickly = { ...process.env, ELECTRON_BUILDER_COMPRESSION_LEVEL: '1' };
  exec(process.execPath, ['scripts/package.mjs', 'tar.gz', '--output', output], root, quickly);
  const archive = readdirSync(output).find((file) => file.endsWith('.tar.gz'))!;
  const unpacked = join(folderWith({ 'my apps/.keep': '' }), 'my apps');
  exec('tar', ['xf', join(output, archive), '--strip-components=1'], unpacked);

  // PoCL links each kernel with the system's linker, so that alone stays on the PATH.
  const onlyLinker = folderWith();
  symlinkSync('/usr/bin/ld', join(onlyLinker, 'ld'));
  const env = { ...(process.env as Record<string, string>), PATH: onlyLinker };
  expectWorkingCommand(join(unpacked, 'bin/clpad'), env);

  const dataDir = folderWith();
  const args = [...electronFlags, `--user-data-dir=${dataDir}`, kernel];
  const electron = await _electron.launch({ executablePath: join(unpacked, 'clpad-app'), args, env, cwd: dataDir });
  const app = new App(electron, await electron.firstWindow(), dataDir);
  await expect(app.editor).toContainText('square');
  await app.idle();
  await app.run();
  await expect(app.status).toContainText('result matches');
  await app.close();
});

test('npm installs a working clpad from the packed tarball', () => {
  const output = folderWith();
  exec('npm', ['pack', '--ignore-scripts', '--pack-destination', output], root);
  expectInstalls(join(output, readdirSync(output)[0]));
});

test('npm installs a working clpad from a git URL', () => expectInstalls(`git+${pathToFileURL(root).href}#HEAD`));
