import type { ScalarName } from '../types/cl-type';

/** A lane's value as JSON holds it: 64-bit integers and non-finite values are strings (`nan`, `inf`, `-inf`). */
export type LaneValue = number | string;

/** Over every lane of every element. `min`, `max` and `mean` cover finite values, and are missing without any. */
export interface Summary {
  min?: LaneValue;
  max?: LaneValue;
  mean?: number;
  nanCount: number;
  infinityCount: number;
  /** The element that holds the first NaN. */
  firstNanIndex?: number;
}

export interface Histogram {
  low: number;
  high: number;
  counts: number[];
}

export interface Tolerance {
  rtol: number;
  atol: number;
  ulp: number;
}

/** For a struct whose fields are of several types, `byType` takes the place of the rest, which is the loosest of them. */
export interface FieldTolerance extends Tolerance {
  byType?: Partial<Record<ScalarName, Tolerance>>;
}

/** Counts are of lanes. */
export interface Comparison {
  passed: boolean;
  tolerance: FieldTolerance;
  compared: number;
  mismatches: number;
  maxAbsoluteError: LaneValue;
  maxRelativeError: LaneValue;
  maxUlpError: LaneValue;
  firstMismatch?: { index: number; lane: number; got: LaneValue; wanted: LaneValue };
}
