import type { Grid } from '../../../core/data/analysis/cells';
import type { Errors } from '../../../core/data/analysis/compare';
import type { Tally } from '../../../core/data/analysis/summary';
import type { Histogram, Tolerance } from '../../../core/data/results';
import type { DeviceColumn } from './typed-buffer';

/**
 * What the host and the device can both work out. The columns are lanes of the same elements of one buffer.
 * Except in `compare`, a column's `other` is subtracted from it.
 */
export interface Analysis {
  tally(columns: DeviceColumn[]): Promise<Tally[]>;
  /** Adds to the histogram's counts. */
  count(columns: DeviceColumn[], histogram: Histogram): Promise<void>;
  compare(columns: DeviceColumn[], tolerance: Tolerance): Promise<Errors>;
  /** Each column has one value for each element, and gives one plane of cells. */
  cells(columns: DeviceColumn[], grid: Grid): Promise<Float64Array[]>;
}
