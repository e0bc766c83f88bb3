import { expect, test } from 'vitest';
import { chooseDevice } from '../../../core/device/choose';
import { attempt } from '../../../core/outcome';

const devices = [
  ['Oclgrind Simulator', 'Oclgrind', 'Emulator', 999],
  ['pthread-znver3', 'Portable Computing Language', 'CPU', 256, 'POCL'],
  ['GeForce RTX 4070', 'NVIDIA CUDA', 'GPU', 46],
  ['GeForce RTX 4070 Ti', 'NVIDIA CUDA', 'GPU', 60],
].map(([name, platform, type, units, suffix], index): any => ({
  index,
  name,
  platform,
  type,
  info: { CL_DEVICE_MAX_COMPUTE_UNITS: units, CL_PLATFORM_ICD_SUFFIX_KHR: suffix },
}));

test('the default is the largest GPU, then a CPU, and the emulator last', () => {
  expect([4, 2, 1].map((count) => chooseDevice(devices.slice(0, count)).index)).toEqual([3, 1, 0]);
});

test.each([
  ['0', 0],
  ['PORTABLE', 1],
  ['pocl', 1],
  ['geforce rtx 4070', 2],
  ['70 ti', 3],
])('%s picks device %i', (asked, index) => expect(chooseDevice(devices, asked).index).toBe(index));

test.each([
  [devices, '4070', 'invalid-input', /several.*\n {2}2: .*\n {2}3: /],
  [devices, 'radeon', 'no-device', /"radeon".*\n {2}0: Oclgrind/],
  [devices, '7', 'no-device', /"7"/],
  [[], undefined, 'no-device', /pocl-opencl-icd/],
])('refusal %#', async (from, asked, status, message) => {
  expect(await attempt(() => chooseDevice(from, asked))).toEqual({ status, message: expect.stringMatching(message) });
});
