import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { type AccessShape, costOf, idle } from '../../../core/profile/hardware';
import { stridesOf } from '../../../core/profile/stride';

const measured = ['warps.csv', 'sparse-warps.csv'].flatMap((file) => {
  const [, [, ...kinds] = [], ...warps] = readFileSync(`test/fixtures/profile/${file}`, 'utf8')
    .trim()
    .split('\n')
    .map((line) => line.split(','));
  return kinds.map((kind) => ({ file, kind, kinds, warps }));
});

test.each(measured)('$kind costs what an H100 counted, for every warp in $file', ({ kind, kinds, warps }) => {
  const [space, operation, bytes] = kind.split('-');
  const shape = { space, operation, bytes: Number(bytes), alignment: 16 } as AccessShape;
  const counted = warps.map(([lanes = '']) => {
    const { units, ideal } = costOf(
      lanes.split(' ').map((each) => (each === '.' ? idle : Number(each) * shape.bytes)),
      shape,
    );
    return `${lanes}: ${units}/${ideal}`;
  });
  expect(counted).toEqual(warps.map(([lanes, ...costs]) => `${lanes}: ${costs[kinds.indexOf(kind)]}`));
});

const lanesAt = (address: (lane: number) => number, length = 32) => Array.from({ length }, (_, lane) => address(lane));

test('an access goes in pieces as wide as its alignment allows', () => {
  const read = { space: 'global', operation: 'read' } as const;
  expect(
    costOf(
      lanesAt((lane) => 12 * lane),
      { ...read, bytes: 12, alignment: 4 },
    ),
  ).toEqual({ units: 36, ideal: 12 });
  expect(
    costOf(
      lanesAt((lane) => 32 * lane),
      { ...read, bytes: 32, alignment: 32 },
    ),
  ).toEqual({ units: 64, ideal: 32 });
});

test('constant memory serves one address at a time, and a warp of 64 meets the banks in halves', () => {
  const read = { operation: 'read', bytes: 4, alignment: 4 } as const;
  expect(
    costOf(
      lanesAt((lane) => 4 * (lane % 5)),
      { ...read, space: 'constant' },
    ),
  ).toEqual({ units: 5, ideal: 1 });
  expect(
    costOf(
      lanesAt((lane) => 4 * lane, 64),
      { ...read, space: 'local' },
    ),
  ).toEqual({ units: 2, ideal: 2 });
});

test('a stride is taken within the rows of the group', () => {
  const column = lanesAt((lane) => 1024 * (lane % 2) + 4 * (lane >> 1));
  expect(stridesOf(column, 3, [2, 128])).toEqual({ strideBytes: 1024, rowStrideBytes: 4 });
  expect(
    stridesOf(
      lanesAt((lane) => 4 * lane),
      0,
      [8, 8],
    ),
  ).toEqual({ strideBytes: 4, rowStrideBytes: undefined });
  expect(
    stridesOf(
      lanesAt((lane) => 4 * lane * lane),
      0,
      [32],
    ).strideBytes,
  ).toBeUndefined();
});
