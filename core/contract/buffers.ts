import * as z from 'zod/mini';
import type { Outcome } from '../outcome';
import { takes } from './call';

export const maxPageElements = 65_536;

const index = z.int().check(z.nonnegative());

const bufferView = {
  runId: z.string(),
  buffer: z.string(),
  view: z.enum(['after', 'before', 'expected']),
};

/** Reads of the last run's buffers, which stay in the worker. Each gives `cancelled` once that run is gone. */
export const bufferCalls = {
  /** Elements as the device holds them. */
  readPage: takes(z.strictObject({ ...bufferView, start: index, count: index.check(z.lte(maxPageElements)) })).gives<
    Outcome<{ bytes: Uint8Array }>
  >(),
  /** The path's extension picks the format. */
  saveBuffer: takes(z.strictObject({ ...bufferView, path: z.string() })).gives<Outcome<{ path: string }>>(),
};
