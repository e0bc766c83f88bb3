import * as z from 'zod/mini';
import type { Report } from '../run/report';
import { takes } from './call';
import { jobSchema } from './job';

export const hostKinds = ['c', 'pyopencl'] as const;
export type HostKind = (typeof hostKinds)[number];

/** `path` is the folder to write into. */
export const exportFields = { host: z.enum(hostKinds), path: z.string() };

export interface Exported {
  /** main.c or main.py. */
  main: string;
  /** Relative to the folder. */
  files: string[];
  /** What to type in the folder. */
  command: string;
}

export const exportCalls = {
  /** Builds and plans, and writes a host program with its sources and data. Nothing is launched. */
  exportHost: takes(z.strictObject({ job: jobSchema, ...exportFields })).gives<Report & { exported?: Exported }>(),
};
