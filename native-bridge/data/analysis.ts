import type { Grid } from '../../core/data/analysis/cells';
import type { Errors } from '../../core/data/analysis/compare';
import type { Tally } from '../../core/data/analysis/summary';
import type { Histogram, Tolerance } from '../../core/data/results';
import type { DeviceColumn } from './typed-buffer';

/** What the host and the device can both work out. Except in `compare`, a column's `other` is subtracted from it. */
export interface Analysis {
  tally(column: DeviceColumn): Promise<Tally[]>;
  /** Adds to the histogram's counts. */
  count(column: DeviceColumn, histogram: Histogram): Promise<void>;
  compare(column: DeviceColumn, tolerance: Tolerance): Promise<Errors>;
  /** The column has one value for each element. */
  cells(column: DeviceColumn, grid: Grid): Promise<Float64Array>;
}
