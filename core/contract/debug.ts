import * as z from 'zod/mini';
import type { DebugReport } from '../debug/result';
import type { Note, Report } from '../run/report';
import { takes } from './call';
import type { JobSchema } from './job';

export const mostWatches = 16;

const index = z.int().check(z.nonnegative());

/** With no `file`, the line is in the job's own source, or else in the kernel's. The end of a path is enough. */
const place = { file: z.optional(z.string()), line: z.int().check(z.positive()) };

const expressionAt = {
  ...place,
  expression: z.string().check(z.maxLength(2000)),
  /** It moves down to the first statement that knows its names, and a mistake in it does not fail the call. */
  isLenient: z.optional(z.boolean()),
};

/** A moment for the trace to hold, wherever in a loop it lies. */
const seek = z.discriminatedUnion('kind', [
  /** These three choose the work-item too. */
  z.strictObject({ kind: z.literal('when'), ...expressionAt }),
  z.strictObject({ kind: z.literal('non-finite'), buffer: z.string(), index: z.optional(index), isNan: z.boolean() }),
  z.strictObject({ kind: z.literal('stray'), ...z.partial(z.strictObject(place)).shape }),
  z.strictObject({ kind: z.literal('visit'), watch: index, visit: index }),
  /** Counts the item's own writes to the cell of `writes`. */
  z.strictObject({ kind: z.literal('write'), ordinal: index }),
]);

/** Only `watches` and the first two kinds of `seek` can need a new build. */
export const debugRequest = z.partial(
  z.strictObject({
    /** Counts the plan's launches. Default: the first of `kernel`, or else the first that can reach a watch. */
    launch: index,
    kernel: z.string(),
    item: z.array(index).check(z.minLength(1), z.maxLength(3)),
    /** A launch or an item that does not exist gives way to the nearest that does. Such a loop or cell is left out. */
    orNearest: z.boolean(),
    /** The window of each one's visits holds `visit`. */
    watches: z.array(z.strictObject({ ...expressionAt, visit: z.optional(index) })).check(z.maxLength(mostWatches)),
    /** The window of each of these loops holds `turn`. */
    turns: z.array(z.strictObject({ ...place, column: z.optional(index), turn: index })),
    /** As an earlier result had it, which saves finding out again how many fit. */
    turnsKept: z.int().check(z.positive()),
    seek,
    /** The window of writes starts at `first`. */
    writes: z.strictObject({ buffer: z.string(), index, first: z.optional(index) }),
    /** Asks for local memory. The window of barriers holds this one. */
    barrier: index,
    /** One of `watches` over the whole launch. */
    map: z.strictObject({ watch: index, visit: z.union([index, z.literal('last')]) }),
    /** Wider windows, and the source of what ran. */
    isLong: z.boolean(),
    /** A run of the same job, whose id is to go on naming the buffers. */
    keepsRun: z.string(),
  }),
);

export type DebugRequest = z.infer<typeof debugRequest>;
export type WatchRequest = NonNullable<DebugRequest['watches']>[number];
export type TurnRequest = NonNullable<DebugRequest['turns']>[number];

export const debugCalls = <Job extends JobSchema>(job: Job) => ({
  /** Runs the job recorded, and says what happened inside one launch. */
  debug: takes(z.strictObject({ job, request: debugRequest })).gives<DebugReport>(),
  /** Runs as `run` does, and says where the outputs differ from those that `debug` has just left. */
  runAfterDebug: takes(z.strictObject({ job, runId: z.string(), buffers: z.array(z.string()) })).gives<
    Report & { differences?: Note[] }
  >(),
  /** Frees the buffers of a watch over the whole launch. */
  dropWatchMap: takes(z.strictObject({ runId: z.string() })).gives(),
});
