// Data such as zeros gives the same result from right and wrong programs, so the tuner also checks on random data.
import { isFloat } from '../data/scalar';
import { planData } from '../data/source';
import { emptyScope } from '../expr/evaluate';
import type { Plan, PlannedBuffer } from '../plan/plan';
import { elementCount, lanesOf } from '../types/cl-type';

/** Random data for an input, from zero up to `high`. */
export interface Seed {
  buffer: string;
  high: number;
  seed: number;
}

/** What one run showed of a plan's buffers. */
export interface Observed {
  inputs: PlannedBuffer[];
  /** The inputs that the run left as they were. */
  unchanged: PlannedBuffer[];
  /** Those of them that hold one value throughout. */
  uniform: PlannedBuffer[];
  /** Every output is one value throughout, or a copy of an input. */
  isUninformative: boolean;
  /** The inputs that a kernel updates in place by multiplying them. */
  scaled: PlannedBuffer[];
  /** The inputs of which an output is a copy. */
  copied: PlannedBuffer[];
}

const largestInteger = 100;

const laneCount = ({ type, shape }: PlannedBuffer) => elementCount(shape) * lanesOf(type).length;
const hasIntegers = ({ type }: PlannedBuffer) => lanesOf(type).some(({ scalar }) => !isFloat(scalar));

/** Integers that the pad fills in are lengths or offsets as often as data, and a kernel may rely on their values. */
const isPlain = (buffer: PlannedBuffer) =>
  buffer.init.kind === 'zeros' || (buffer.init.kind === 'fill' && !hasIntegers(buffer));

/** The inputs to check with random data. None, where the pad's own data tells programs apart. */
export function chooseSeeds(plan: Plan, observed: Observed): Seed[] {
  const { inputs, unchanged, uniform, isUninformative, scaled, copied } = observed;
  // One integer is a count or a flag, as a scalar argument is.
  const data = inputs.filter((input) => laneCount(input) > 1 || !hasIntegers(input));
  // With one value throughout, a kernel that takes the wrong element is still right.
  const repeatsOneFloat = (input: PlannedBuffer) =>
    uniform.includes(input) && !hasIntegers(input) && elementCount(input.shape) > 1;
  const hidesErrors = (input: PlannedBuffer) =>
    (unchanged.includes(input) && (!input.hasInit || repeatsOneFloat(input) || (isUninformative && isPlain(input)))) ||
    (scaled.includes(input) && !input.hasInit && !hasIntegers(input)) ||
    (isUninformative && copied.includes(input));
  // Zeros that a run changes may be a total, which one configuration adds to and another overwrites. They come last.
  const hasNoOtherData = data.length === 1 && data.every((input) => !input.hasInit && !hasIntegers(input));
  const inPlace =
    isUninformative || hasNoOtherData ? data.filter((input) => isPlain(input) && laneCount(input) > 1) : [];
  const chosen = data.some(hidesErrors) ? data.filter(hidesErrors) : inPlace;
  // An integer may be an index into any of the buffers.
  const counts = plan.buffers.map(({ shape }) => elementCount(shape)).filter((count) => count > 1);
  return chosen.map((input) => ({
    buffer: input.name,
    high: hasIntegers(input) ? Math.min(largestInteger, ...counts) : 1,
    seed: 1000 + plan.buffers.indexOf(input),
  }));
}

export function withSeeds(plan: Plan, seeds: readonly Seed[]): Plan {
  const context = { scope: emptyScope, resolvePath: String };
  const buffers = plan.buffers.map((buffer) => {
    const { high, seed } = seeds.find((each) => each.buffer === buffer.name) ?? {};
    return high ? { ...buffer, init: planData({ random: [0, high], seed }, buffer, context) } : buffer;
  });
  return { ...plan, buffers };
}
