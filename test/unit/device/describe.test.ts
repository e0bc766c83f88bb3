import { expect, test } from 'vitest';
import { describeDevices } from '../../../core/device/describe';

const a = {
  CL_DEVICE_TYPE: ['CL_DEVICE_TYPE_GPU'],
  CL_DEVICE_LOCAL_MEM_TYPE: 'CL_LOCAL',
  CL_DEVICE_LOCAL_MEM_SIZE: 49152,
  CL_DEVICE_SINGLE_FP_CONFIG: ['CL_FP_ROUND_TO_ZERO', 'CL_FP_FMA'],
  CL_DEVICE_EXTENSIONS: ['cl_khr_icd', 'cl_khr_fp64'],
  CL_DEVICE_WARP_SIZE_NV: 32,
};
const { CL_DEVICE_WARP_SIZE_NV: _, ...b } = { ...a, CL_DEVICE_EXTENSIONS: ['cl_khr_icd'] };

const shown = (...args: Parameters<typeof describeDevices>) =>
  describeDevices(...args).flatMap(({ rows }) =>
    rows.map(({ label, values }) => [
      label,
      ...values.map((items) => items?.map((item) => (item.isDistinct ? '*' : '') + item.text)),
    ]),
  );

test('values get units and plain words', () => {
  expect(shown([a]).slice(0, 4)).toEqual([
    ['Type', ['GPU']],
    ['Local memory type', ['local']],
    ['Local memory', ['48 KiB (49,152 bytes)']],
    ['Single precision', ['round to zero', 'FMA']],
  ]);
});

test('a comparison marks what only one device has', () => {
  expect(shown([a, b], { onlyDifferences: true })).toEqual([
    ['Extensions', ['cl_khr_icd', '*cl_khr_fp64'], ['cl_khr_icd']],
    ['Warp size', ['*32'], undefined],
  ]);
});

test("a search looks at labels, the specification's names and values", () => {
  expect(shown([a], { search: ' WARP ' })).toEqual([['Warp size', ['32']]]);
  expect(shown([a], { search: 'local_mem_size' })).toHaveLength(1);
  expect(shown([a], { search: 'extensions fp64' })).toEqual([['Extensions', ['cl_khr_fp64']]]);
  expect(shown([a], { search: 'nothing like it' })).toEqual([]);
});
