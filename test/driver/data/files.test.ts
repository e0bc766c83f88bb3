import { execFileSync } from 'node:child_process';
import { chmodSync, mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { decodeLanes } from '../../../core/data/encode';
import type { ClType } from '../../../core/types/cl-type';
import { saveThrough } from '../../../native-bridge/common/files/save';
import { describeDataFile } from '../../../native-bridge/worker/data/describe';
import { exportBuffer } from '../../../native-bridge/worker/data/export';
import { openDevice, particle } from './support';

const { host, make, bytesOf } = openDevice();
const folder = mkdtempSync(join(tmpdir(), 'clpad-data-'));
afterAll(() => rmSync(folder, { recursive: true }));

const at = (name: string) => join(folder, name);

function numpy(script: string): string {
  const run = (python: string) =>
    execFileSync(python, ['-c', `import numpy as np\n${script}`], { cwd: folder, encoding: 'utf8', stdio: 'pipe' });
  try {
    return run('/usr/bin/python3');
  } catch {
    return run('python3');
  }
}

async function load(name: string, type: string | ClType, shape: number[]) {
  const buffer = await make(type, shape, { file: at(name) });
  return decodeLanes(await bytesOf(buffer), buffer.type, Infinity);
}

const upTo = (length: number) => Array.from({ length }, (_, index) => index);

describe('files that NumPy wrote', () => {
  beforeAll(() => {
    numpy(`
a = np.arange(24).reshape(2, 3, 4)
for name, dtype in dict(f4='<f4', big='>f8', half='>f2', i2='>i2', u8='<u8').items(): np.save(name, a.astype(dtype))
np.save('fortran', np.asfortranarray(a.astype('>f4')))
np.save('large', np.asfortranarray(np.arange(3 * 701 * 1001, dtype='i4').reshape(3, 701, 1001)))
for v in 2, 3: np.lib.format.write_array(open(f'v{v}.npy', 'wb'), a, (v, 0))
np.save('bool', [True, False]); np.save('complex', np.array([1 + 2j, 3 + 4j], 'c8')); np.save('scalar', 2.5)
np.save('text', ['a']); np.save('fraction', [1, 2.5]); np.save('wide', [1, 300]); np.save('huge', [1e300]); np.save('matrix', a[0])
np.save('records', np.array([(7, 1, (2, 3, 4))], np.dtype([('id', '>i8'), ('tag', 'i1'), ('at', 'f4', 3)], align=True)))
np.save('nested', np.array([(((4, 3, 2), 1), 7)], np.dtype([('Body', [('At', [('z', '>f8'), ('y', 'f4'), ('x', 'f2')]), ('TAG', 'u1')]), ('ID', 'i2')], align=True)))
np.save('partial', np.array([(1, (2, 3, 4), 7)], [('kind', 'i1'), ('at', 'f4', 3), ('id', 'i8')]))
np.save('unnamed', np.array([(1, 2, 3, 4, 7)], 'i1,f4,f4,f4,i8')); np.save('dates', np.array(['2020-01-01'], 'M8[D]'))
np.savetxt('savetxt.csv', a[0], header='made by numpy 1')
open('short.npy', 'wb').write(open('f4.npy', 'rb').read()[:-1])`);
  });

  test.each(['f4', 'big', 'half', 'i2', 'u8', 'fortran', 'v2', 'v3'])('%s', async (name) => {
    expect(await load(`${name}.npy`, 'float', [2, 3, 4])).toEqual(upTo(24));
    expect(await load(`${name}.npy`, 'int4', [2, 3])).toEqual(upTo(24));
    expect(await load(`${name}.npy`, 'uchar', [24])).toEqual(upTo(24));
    expect((await describeDataFile(at(`${name}.npy`))).shape).toEqual([2, 3, 4]);
  });

  test('Fortran order over several chunks', async () => {
    const shape = [3, 701, 1001];
    const [loaded, wanted] = [
      await make('int', shape, { file: at('large.npy') }),
      await make('int', shape, { range: [0, 1] }),
    ];
    expect((await bytesOf(loaded)).equals(await bytesOf(wanted))).toBe(true);
  });

  test('booleans, complex numbers, records and text', async () => {
    expect(await load('bool.npy', 'int', [2])).toEqual([1, 0]);
    expect(await load('complex.npy', 'float2', [2])).toEqual([1, 2, 3, 4]);
    expect(await load('complex.npy', 'double', [4])).toEqual([1, 2, 3, 4]);
    expect(await load('scalar.npy', 'float', [1])).toEqual([2.5]);
    expect(await load('records.npy', particle, [1])).toEqual([1, 2, 3, 4, '7']);
    for (const name of ['nested.npy', 'unnamed.npy'])
      expect(await load(name, particle, [1])).toEqual([1, 2, 3, 4, '7']);
    expect(await load('savetxt.csv', 'int', [3, 4])).toEqual(upTo(12));
  });

  test.each([
    ['f4.npy', 'float', [25], 'has 24 values (2 × 3 × 4), but 25 of float needs 25'],
    ['matrix.npy', 'float', [4, 3], 'its shape is 3 × 4'],
    ['fraction.npy', 'int', [2], 'element 1: 2.5 is not an integer'],
    ['wide.npy', 'uchar', [2], 'element 1: 300 does not fit uchar'],
    ['huge.npy', 'float', [1], 'too large for float'],
    [
      'partial.npy',
      particle,
      [1],
      'its fields are kind, at[0], at[1], at[2], id, and Particle has tag, at.x, at.y, at.z, id',
    ],
    ['dates.npy', 'long', [1], 'its dtype is <M8[D]'],
    ['text.npy', 'int', [1], 'its dtype is <U1'],
    ['short.npy', 'float', [24], '95 bytes of data, but its header says 96'],
    ['missing.npy', 'float', [1], 'no such file'],
  ])('%s as %s %j is refused', async (name, type, shape, message) => {
    await expect(load(name, type, shape)).rejects.toThrow(message);
  });
});

test('NumPy reads what is saved', async () => {
  await exportBuffer(await make('float3', [2, 1], { range: [0, 0.5] }), host.transfers, at('vectors.npy'));
  await exportBuffer(await make('ulong', [1], { fill: 'ULONG_MAX' }), host.transfers, at('ulong.npy'));
  await exportBuffer(await make(particle, [1], { range: [1, 1] }), host.transfers, at('struct.npy'));
  const printed = numpy(`
for name in 'vectors', 'ulong': a = np.load(name + '.npy'); print(a.dtype, a.tolist())
a = np.load('struct.npy'); print({name: a[name].tolist() for name in a.dtype.names})`);
  expect(printed.trim().split('\n')).toEqual([
    'float32 [[[0.0, 0.5, 1.0]], [[1.5, 2.0, 2.5]]]',
    'uint64 [18446744073709551615]',
    "{'tag': [1], 'at': [[2.0, 3.0, 4.0]], 'id': [5]}",
  ]);
});

test.each([
  ['npy', 'float', [1100, 1000], [-1, 1]],
  ['npy', particle, [5], [-100, 100]],
  ['bin', particle, [5], [-100, 100]],
  ['csv', particle, [5], [-100, 100]],
  ['csv', 'float', [30, 7], [-1e-3, 1e-3]],
  ['csv', 'half2', [4, 3], [-9, 9]],
  ['csv', 'long', [9], ['LONG_MIN', 'LONG_MAX']],
  ['png', 'uchar4', [5, 7], [0, 256]],
  ['png', 'uchar3', [5, 7], [0, 256]],
  ['png', 'int', [5, 7], [0, 65536]],
] as const)('a saved .%s reads back the same (%#)', async (format, type, shape, random) => {
  const saved = await make(type, [...shape], { random: [...random] });
  await exportBuffer(saved, host.transfers, at(`round.${format}`));
  const loaded = await make(type, [...shape], { file: at(`round.${format}`) });
  expect((await bytesOf(loaded)).equals(await bytesOf(saved))).toBe(true);
});

test('a refused save leaves the old file, and a good one keeps its permissions', async () => {
  writeFileSync(at('old.png'), 'old');
  chmodSync(at('old.png'), 0o600);
  const save = async (fill: number) =>
    saveThrough(at('old.png'), async (path) =>
      exportBuffer(await make('float', [2, 2], { fill }), host.transfers, path, 'png'),
    );
  await expect(save(1.5)).rejects.toThrow('floats from 0 to 1');
  expect(readFileSync(at('old.png'), 'utf8')).toBe('old');
  expect(readdirSync(folder).filter((name) => name.endsWith('.part'))).toEqual([]);
  await save(0.2);
  expect(await load('old.png', 'uchar', [2, 2])).toEqual([51, 51, 51, 51]);
  expect(statSync(at('old.png')).mode & 0o777).toBe(0o600);
});

test('a file is decoded again once it has changed, and read as each buffer asks', async () => {
  writeFileSync(at('changing.csv'), '1,2,3\n');
  expect((await describeDataFile(at('changing.csv'))).shape).toEqual([3]);
  writeFileSync(at('changing.csv'), '1,5\n2,5\n');
  expect(await load('changing.csv', 'float', [2])).toEqual([1.5, 2.5]);
  expect(await load('changing.csv', 'float', [4])).toEqual([1, 5, 2, 5]);
  await expect(describeDataFile(at('changing.csv'))).rejects.toThrow('ambiguous');
});
