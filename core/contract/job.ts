import * as z from 'zod/mini';
import { bundleSchema } from '../bundle/bundle';

const strings = z.array(z.string());
const byName = z.record(z.string(), z.string());

/** What the command line or the toolbar adds to a pad. */
export const overridesSchema = z.partial(
  z.strictObject({
    kernel: z.string(),
    launch: z.string(),
    global: strings,
    local: strings,
    /** Vars and scalar arguments. */
    set: byName,
    defines: byName,
    /** What paths in `includePaths` and `options` are relative to. Default: the pad's folder. */
    folder: z.string(),
    includePaths: strings,
    options: z.string(),
    /** Zero lifts the pad's own cap. */
    maxRegisters: z.number(),
  }),
);

const settings = {
  overrides: z.optional(overridesSchema),
  /** An index, or part of a name. */
  device: z.optional(z.string()),
  timeoutSeconds: z.optional(z.number().check(z.positive())),
  /** The user asked for this job, or has run the program that it reruns. Only then does a binary reach the driver. */
  explicit: z.optional(z.boolean()),
  /** Start from the last run's buffers. */
  continueRun: z.optional(z.boolean()),
  /** Echoed in this job's events. */
  tag: z.optional(z.number()),
};

/** Everything that a build or a run depends on, as the window or the command line asks for it. */
export const jobSchema = z.strictObject({
  /** The absolute path of a source, a pad or a binary. It need not exist on disk when it is in `unsaved`. */
  file: z.string(),
  /** Editor text that stands in for files, by absolute path. */
  unsaved: z.optional(byName),
  /** Asks again for files that the user has refused. Only a command does, and never the jobs that follow from it. */
  asksAgain: z.optional(z.boolean()),
  ...settings,
});

/** A job whose files have been read, as the Workbench and its workers get it. */
export const bundledJobSchema = z.strictObject({ bundle: bundleSchema, ...settings });

/** Calls that take a job are declared once, for either form of it. */
export type JobSchema = z.ZodMiniType;

export type Overrides = z.infer<typeof overridesSchema>;
export type Job = z.infer<typeof jobSchema>;
export type BundledJob = z.infer<typeof bundledJobSchema>;

export const timeoutSchema = settings.timeoutSeconds;
export const defaultTimeoutSeconds = 30;
