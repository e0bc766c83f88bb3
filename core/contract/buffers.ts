import * as z from 'zod/mini';
import { palettes } from '../data/colour';
import type { Histogram, Summary } from '../data/results';
import type { Outcome } from '../outcome';
import { takes } from './call';

const maxPageElements = 65_536;
export const maxBins = 256;
export const maxCells = 1 << 20;

const index = z.int().check(z.nonnegative());
const size = z.int().check(z.positive());
const view = z.enum(['after', 'before', 'expected']);

export const bufferView = { runId: z.string(), buffer: z.string(), view };

/** With `minus`, the numbers are the difference between two views. */
const numbers = { ...bufferView, minus: z.optional(view) };

const grid = z
  .strictObject({ start: index, pitch: size, width: size, height: size, cellWidth: size, cellHeight: size })
  .check(z.refine((g) => g.width <= g.pitch && (g.width / g.cellWidth) * (g.height / g.cellHeight) <= maxCells));

const interval = { low: z.number(), high: z.number() };

export type BufferView = z.infer<z.ZodMiniObject<typeof bufferView>>;
export type BufferNumbers = z.infer<z.ZodMiniObject<typeof numbers>>;

/** Reads of the last run's buffers, which stay in the worker. Each gives `cancelled` once that run is gone. */
export const bufferCalls = {
  /** Elements as the device holds them: `count` from each of `rows` rows, which start `pitch` apart. */
  readPage: takes(
    z
      .strictObject({ ...bufferView, start: index, count: index, rows: z.optional(size), pitch: z.optional(size) })
      .check(z.refine(({ count, rows = 1 }) => Math.max(count, 1) * rows <= maxPageElements)),
  ).gives<Outcome<{ bytes: Uint8Array }>>(),
  /** Of one lane of each element, or of all. */
  readSummary: takes(z.strictObject({ ...numbers, lane: z.optional(index) })).gives<Outcome<{ summary: Summary }>>(),
  readHistogram: takes(
    z.strictObject({ ...numbers, lane: z.optional(index), ...interval, bins: size.check(z.lte(maxBins)) }),
  ).gives<Outcome<{ histogram: Histogram }>>(),
  /** The cells of core/data/analysis/cells.ts, for each lane asked for. A plot is a grid of one row. */
  readCells: takes(z.strictObject({ ...numbers, lanes: z.array(index).check(z.maxLength(16)), grid })).gives<
    Outcome<{ planes: Float64Array[] }>
  >(),
  /** An RGBA pixel for each cell. `channels` reads the last dimension as that many lanes of one element. */
  readTile: takes(
    z.strictObject({
      ...numbers,
      lanes: z.array(index).check(z.minLength(1), z.maxLength(4)),
      channels: z.optional(size),
      grid,
      scale: z.strictObject({ ...interval, palette: z.enum(palettes) }),
    }),
  ).gives<Outcome<{ pixels: Uint8Array }>>(),
  /** The first element from `start` on where `view` does not match what is expected. */
  findMismatch: takes(
    z.strictObject({
      ...bufferView,
      start: index,
      tolerance: z.strictObject({ rtol: z.number(), atol: z.number(), ulp: z.number() }),
    }),
  ).gives<Outcome<{ index?: number }>>(),
};
