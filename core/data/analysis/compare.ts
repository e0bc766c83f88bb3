import type { ScalarName } from '../../types/cl-type';
import type { Tolerance } from '../results';
import { codecs, isFloat } from '../scalar';
import type { Block } from './block';

/** A comparison of some lanes, in a form that merges with others. */
export interface Errors {
  mismatches: number;
  absolute: number;
  relative: number;
  ulp: number;
  /** An index of lanes, or Infinity. */
  firstMismatch: number;
}

export const noErrors: Errors = { mismatches: 0, absolute: 0, relative: 0, ulp: 0, firstMismatch: Infinity };

export const mergeErrors = (a: Errors, b: Errors): Errors => ({
  mismatches: a.mismatches + b.mismatches,
  absolute: Math.max(a.absolute, b.absolute),
  relative: Math.max(a.relative, b.relative),
  ulp: Math.max(a.ulp, b.ulp),
  firstMismatch: Math.min(a.firstMismatch, b.firstMismatch),
});

const scratch = new ArrayBuffer(8);
const [asFloat, asDouble] = [new Float32Array(scratch), new Float64Array(scratch)];
const [asWords, asView] = [new Uint32Array(scratch), new DataView(scratch)];

// A float's magnitude, read as an integer, counts the floats between it and zero.
function floatsApart(a: number, b: number): number {
  asFloat[0] = Math.abs(a);
  asFloat[1] = Math.abs(b);
  return a < 0 === b < 0 ? Math.abs(asWords[0]! - asWords[1]!) : asWords[0]! + asWords[1]!;
}

function halvesApart(a: number, b: number): number {
  codecs.half.write(asView, 0, Math.abs(a));
  codecs.half.write(asView, 2, Math.abs(b));
  return Math.abs(asView.getUint16(0, true) - (a < 0 === b < 0 ? 1 : -1) * asView.getUint16(2, true));
}

function doublesApart(a: number, b: number): number {
  asDouble[0] = Math.abs(a);
  const [low, high, sign] = [asWords[0]!, asWords[1]!, a < 0 === b < 0 ? 1 : -1];
  asDouble[0] = Math.abs(b);
  return Math.abs((high - sign * asWords[1]!) * 2 ** 32 + (low - sign * asWords[0]!));
}

/** A NaN or an infinity matches only its like, whatever the tolerance. assets/kernels/analyse.cl repeats this rule. */
export function compareBlocks(
  got: Block,
  wanted: Block,
  { scalar, firstLane, laneStep }: { scalar: ScalarName; firstLane: number; laneStep: number },
  tolerance: Tolerance,
): Errors {
  const apart = scalar === 'float' ? floatsApart : scalar === 'half' ? halvesApart : doublesApart;
  const [gotValues, wantedValues, floating] = [got.values, wanted.values, isFloat(scalar)];
  const errors = { ...noErrors };
  for (let j = 0; j < gotValues.length; j++) {
    const value = gotValues[j]!;
    const target = wantedValues[j]!;
    const absolute = Math.abs(got.exact && wanted.exact ? Number(got.exact[j]! - wanted.exact[j]!) : value - target);
    if (absolute === 0) continue;
    if (Number.isFinite(value) && Number.isFinite(target)) {
      const ulp = floating ? apart(value, target) : absolute;
      const relative = absolute / Math.abs(target);
      if (absolute > errors.absolute) errors.absolute = absolute;
      if (relative > errors.relative) errors.relative = relative;
      if (ulp > errors.ulp) errors.ulp = ulp;
      if (absolute <= tolerance.atol + tolerance.rtol * Math.abs(target) || ulp <= tolerance.ulp) continue;
    } else if (Object.is(value, target)) continue;
    else errors.absolute = errors.relative = errors.ulp = Infinity;
    if (errors.mismatches++ === 0) errors.firstMismatch = firstLane + j * laneStep;
  }
  return errors;
}
