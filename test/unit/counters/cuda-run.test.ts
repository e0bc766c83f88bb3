import { expect, test } from 'vitest';
import type { CudaModule } from '../../../core/counters/cuda-ptx';
import { type CudaLaunch, measuredLaunches, resolveArgs, toCudaCommands } from '../../../core/counters/cuda-run';
import { ElementDigest } from '../../../core/counters/element-digest';
import { ncuFailure } from '../../../core/counters/ncu';
import type { Plan } from '../../../core/plan/plan';

const module = { localAlignments: new Map([['k', [undefined, 1, 16, undefined]]]) } as CudaModule;
const args = [
  { kind: 'buffer', buffer: 'a' },
  { kind: 'local', sizeBytes: 67 },
  { kind: 'local', sizeBytes: 32 },
  { kind: 'null' },
];
const launch = (extra: object = {}) => ({
  kind: 'launch',
  kernel: 'k',
  path: [0],
  timed: true,
  global: [64],
  local: [8],
  args,
  ...extra,
});
const planOf = (...commands: object[]) => ({ commands }) as Plan;
const commandsOf = (...commands: object[]) =>
  toCudaCommands(planOf(...commands), module, (step) => step.local!) as CudaLaunch[];

test("a launch has its local arguments aligned, and OpenCL's facts in the driver's order", () => {
  const [made] = commandsOf(launch({ global: [64, 6], local: [8, 2], offset: [3, 300] }));
  expect(made).toMatchObject({
    groups: [8, 3, 1],
    groupSize: [8, 2, 1],
    environment: [0, 0, 0, 3, 300, 0, 8, 3, 1, 2],
  });
  const { values, sharedBytes } = resolveArgs(made.args, () => 2n ** 40n, 1028);
  expect(values.map(({ buffer }) => Number(new BigUint64Array(buffer)[0]))).toEqual([2 ** 40, 1028, 1104, 0]);
  expect(sharedBytes).toBe(108);
});

test('the first launch of each timed step is measured', () => {
  const commands = [launch(), launch({ path: [1], timed: false }), launch(), launch({ path: [2] })];
  expect(commandsOf(...commands).map(({ isMeasured }) => isMeasured)).toEqual([true, false, false, true]);
  expect([...measuredLaunches(planOf(...commands)).values()]).toEqual([2, 1]);
  expect(commandsOf(launch({ timed: false }))[0].isMeasured).toBe(true);
});

test('what CUDA cannot launch is refused with a remedy', () => {
  expect(() => commandsOf(launch({ global: [1, 65536], local: [1, 1] }))).toThrow(
    /65,536 groups in dimension 1.*larger/,
  );
  expect(() => commandsOf(launch({ global: [65] }))).toThrow(/Round the global size up/);
});

test('a digest ignores the order of elements, and nothing else', () => {
  const digestOf = (...chunks: number[][]) => {
    const digest = new ElementDigest(4);
    for (const chunk of chunks) digest.add(new Uint8Array(Uint32Array.from(chunk).buffer));
    return digest.value;
  };
  expect(digestOf([1, 2], [3, 256])).toBe(digestOf([256, 3, 2, 1]));
  const others = [
    [1, 2, 3, 256],
    [2, 2, 2, 256],
    [1, 2, 3, 1],
    [0, 0, 6, 256],
    [257, 2, 3, 0],
    [0, 0, 0, 0],
  ];
  expect(new Set(others.map((each) => digestOf(each))).size).toBe(others.length);
});

test("ncu's complaints become remedies", () => {
  const rights =
    '==PROF== Connected to process 1\n==ERROR== ERR_NVGPUCTRPERM - The user does not have permission to access NVIDIA GPU Performance Counters on the target device 0.';
  expect(ncuFailure(rights)?.message).toMatch(/only administrators.*Run as one/);
  expect(ncuFailure('==ERROR== Failed to initialize the profiler: LibraryNotLoaded.')?.message).toMatch(/matches it/);
  expect(ncuFailure('==ERROR== Something new.')?.message).toMatch(/^ncu failed: Something new\. /);
  expect(ncuFailure('==ERROR== The application returned an error code (1).')).toBeUndefined();
});
