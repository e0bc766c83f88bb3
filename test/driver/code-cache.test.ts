import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { clpad, folderWith } from './support';

const kernel = 'kernel void k(global int *out) { out[get_global_id(0)] = 7; }';

test('compiled code is kept once, and a damaged, foreign or unwritable cache changes no result', async () => {
  const path = folderWith({ 'k.cl': kernel, 'a-file': '' });
  const firstValue = async (cache = path('cache')) => {
    const env = { XDG_CACHE_HOME: cache, POCL_CACHE_DIR: path('pocl') };
    return (await clpad(['run', path('k.cl'), '--json'], { env })).json.buffers.out.head[0];
  };
  expect(await firstValue()).toBe(7);
  const files = readdirSync(path('cache/CLPad')).map((name) => path(`cache/CLPad/${name}`));
  expect(files).toHaveLength(2);
  const changes = () => files.map((file) => statSync(file).mtimeMs);
  const before = changes();
  expect(await firstValue()).toBe(7);
  expect(changes()).toEqual(before);

  const [cli, worker] = files.map((file) => readFileSync(file));
  writeFileSync(files[0], cli.subarray(0, cli.length >> 1));
  writeFileSync(files[1], cli);
  expect(await firstValue()).toBe(7);
  expect(statSync(files[0]).size).toBeGreaterThan(0.9 * cli.length);
  expect(readFileSync(files[1]).subarray(0, 64)).toEqual(worker.subarray(0, 64));
  writeFileSync(files[0], Buffer.from(cli).fill(0, 40_960, 45_056));
  writeFileSync(files[1], Buffer.from(worker).fill(0, 40_960, 45_056));
  expect(await firstValue()).toBe(7);
  expect(await firstValue(path('a-file'))).toBe(7);
});

test('with no home, no code is kept in the working folder', async () => {
  const path = folderWith({ 'k.cl': kernel });
  const { code } = await clpad(['devices'], { cwd: path('.'), env: { HOME: '', XDG_CACHE_HOME: '' } });
  expect([code, existsSync(path('.cache/CLPad'))]).toEqual([0, false]);
});
