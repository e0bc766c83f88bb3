import fc from 'fast-check';
import { expect, test } from 'vitest';
import { architectureNames, findArchitecture } from '../../../core/nvidia/architectures';
import { largestGroup, occupancy } from '../../../core/nvidia/occupancy';
import { fixtureBytes } from './recorded';

test("agrees with every answer of NVIDIA's calculator", () => {
  const rows = fixtureBytes('occupancy.csv').toString().trim().split(/\r?\n/).slice(1);
  expect(rows).toHaveLength(1800);
  const ours = rows.map((row) => {
    const [arch, registers, localBytes, groupSize] = row.split(',');
    const result = occupancy({ arch, registers: +registers, localBytes: +localBytes, groupSize: +groupSize });
    const { activeGroups, activeWarps, maxWarps, limiters } = result;
    return [arch, registers, localBytes, groupSize, activeGroups, activeWarps, maxWarps, limiters.join(' ')].join();
  });
  expect(ours).toEqual(rows);
});

test.each(['sm_35', 'sm_91', 'sm_130', 'sm_090', 'gfx90a', ''])('"%s" is unknown', (arch) => {
  expect(occupancy({ arch, registers: 32, localBytes: 0, groupSize: 128 })).toBeUndefined();
  expect(largestGroup(arch, 32)).toBeUndefined();
});

test('the largest group follows from the registers', () => {
  expect([0, 64, 65, 74, 255].map((registers) => largestGroup('sm_90a', registers))).toEqual([
    1024, 1024, 896, 768, 256,
  ]);
  expect(largestGroup('sm_53', 64)).toBe(512);
});

test('a group is active exactly when it is no larger than the largest', () => {
  const inputs = fc.record({
    arch: fc.constantFrom(...architectureNames),
    registers: fc.integer({ min: 0, max: 300 }),
    localBytes: fc.integer({ min: 0, max: 48 * 1024 }),
    groupSize: fc.integer({ min: 1, max: 1200 }),
  });
  fc.assert(
    fc.property(inputs, (input) => {
      const { activeGroups, activeWarps, maxWarps } = occupancy(input);
      expect(activeGroups > 0).toBe(input.groupSize <= largestGroup(input.arch, input.registers));
      expect(activeWarps).toBeLessThanOrEqual(maxWarps);
    }),
    { seed: 1, numRuns: 2000 },
  );
});

test.each([
  ['sm_50', { maxWarps: 64, maxGroups: 32, localBytes: 65_536, maxGroupRegisters: 65_536 }],
  ['sm_52', { maxWarps: 64, maxGroups: 32, localBytes: 98_304, maxGroupRegisters: 65_536 }],
  ['sm_53', { maxWarps: 64, maxGroups: 32, localBytes: 65_536, maxGroupRegisters: 32_768 }],
  ['sm_72', { maxWarps: 64, maxGroups: 32, localBytes: 98_304, maxGroupRegisters: 65_536 }],
  ['sm_101', { ...findArchitecture('sm_110'), name: 'sm_101', maxGroups: 24, localBytes: 233_472 }],
])('%s, which the recorded answers leave out, has its published limits', (arch, limits) => {
  expect(findArchitecture(arch)).toMatchObject(limits);
});
