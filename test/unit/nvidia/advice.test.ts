import { expect, test } from 'vitest';
import { adviceFor } from '../../../core/nvidia/advice';
import { findArchitecture } from '../../../core/nvidia/architectures';
import { demandOf, launchOf } from '../../../core/nvidia/kernel-launch';
import { occupancyOn } from '../../../core/nvidia/occupancy';
import {
  bestGroupSizes,
  describeFill,
  nextSteps,
  occupancyCurve,
  sweepCaps,
} from '../../../core/nvidia/occupancy-advice';
import { parsePtx } from '../../../core/nvidia/ptx';
import { parsePtxasLog } from '../../../core/nvidia/ptxas-log';
import { fastestPoint } from '../../../core/nvidia/sweep';
import { recorded } from './recorded';

const h100 = findArchitecture('sm_90');

test("mixed.cl: spills and the private array, but not sin's table or its doubles, nor a literal that folds away", () => {
  const kernels = [...parsePtxasLog(recorded('mixed-maxrreg32.log'))].map(([name, resources]) => ({ name, resources }));
  const advice = adviceFor({ kernels, ptx: parsePtx(recorded('mixed-lineinfo.ptx')) });
  expect(advice.map(({ kind, kernel, line }) => [kind, kernel, line])).toEqual([
    ['private-array', 'scratch', 39],
    ['spills', 'pressure', 22],
  ]);
  expect(advice[0].message).toContain('512 B');
});

test.each([
  [70, 0, 256, '6 fewer registers fit a fourth group: 38% to 50%.'],
  [33, 0, 256, '1 fewer register fits 8 groups instead of 6: 75% to 100%.'],
  [32, 48 * 1024, 256, '3.5 KiB less local memory fits a fifth group: 50% to 63%.'],
  [64, 48 * 1024, 256, '16 fewer registers and 3.5 KiB less local memory fit a fifth group: 50% to 63%.'],
  [16, 0, 32, 'Groups of 64 fit 64 warps: 50% to 100%.'],
  [74, 0, 1024, '10 fewer registers fit a first group: 0% to 50%.'],
  [32, 0, 256, 'Every warp slot is in use.'],
])('%i registers, %i bytes, groups of %i: %s', (registers, localBytes, groupSize, wanted) => {
  expect(nextSteps(h100, { registers, localBytes, groupSize })[0]).toBe(wanted);
});

test('best sizes, curves, caps and fill', () => {
  const demand = { registers: 74, localBytes: 100, groupSize: 256 };
  expect(bestGroupSizes(h100, demand)).toEqual([32, 64, 96, 128, 192, 256, 384, 768]);
  expect(sweepCaps(h100, demand)).toEqual([32, 40, 48, 64, 80, 128, 255]);
  const { values, percents } = occupancyCurve(h100, demand, 'localBytes');
  expect(percents[values.indexOf(100)]).toBe(37.5);
  const now = occupancyOn(h100, demand);
  expect([4, 200, 990].map((groups) => describeFill(groups, now, 132))).toEqual([
    'No: with 4 groups, 128 of 132 compute units idle.',
    'Partly: 200 groups, where 396 would fit at once.',
    'Yes: 990 groups make 2.5 waves of 396.',
  ]);
});

test('local arguments count toward occupancy', () => {
  const local = (resolved) => ({ arg: { kind: 'local', element: { sizeBytes: 16 } }, field: { resolved } });
  const step = {
    kind: 'launch',
    kernel: 'k',
    global: { resolved: [64, 64] },
    local: { resolved: [16, 8] },
    args: [local({ count: 128 }), local({ bytes: 100 })],
  };
  const launch = launchOf({ name: 'k' }, { steps: [step] });
  expect(launch).toMatchObject({ groups: 32, groupSizeFrom: 'launch' });
  expect(demandOf({ registers: 20, localBytes: 4 }, launch)).toEqual({
    registers: 20,
    localBytes: 2152,
    groupSize: 128,
  });
  expect(launchOf({ name: 'other' }, { steps: [step] })).toMatchObject({ groupSize: 256, groupSizeFrom: 'assumed' });
});

test('a cap must be correct and clearly faster to win a sweep', () => {
  const timed = (cap, medianNs, doubtNs = 1) => ({
    cap,
    resources: { registers: cap ?? 72 },
    timing: { medianNs, intervalNs: [medianNs - doubtNs, medianNs + doubtNs] },
  });
  const wrong = { cap: 32, status: 'wrong-result' };
  const caps = [wrong, timed(80, 315), timed(255, 314)];
  expect(fastestPoint([timed(undefined, 471), ...caps]).cap).toBe(80);
  expect(fastestPoint([timed(undefined, 319), ...caps]).cap).toBeUndefined();
  expect(fastestPoint([timed(undefined, 340, 30), ...caps]).cap).toBeUndefined();
  // The cap of 72 changes nothing, so its time is the same code's.
  expect(fastestPoint([timed(undefined, 340), timed(72, 300)]).cap).toBeUndefined();
  expect(fastestPoint([timed(undefined, 340), timed(64, 320), timed(72, 370)]).cap).toBeUndefined();
  expect(fastestPoint([{}, wrong])).toBeUndefined();
});
