import * as z from 'zod/mini';
import { type BundledJob, overridesSchema } from '../contract/job';
import type { Report } from '../run/report';

/** Later releases must go on opening every earlier version. */
export const historyVersion = 1;

const resources = z.object({
  registers: z.number(),
  localBytes: z.number(),
  stackBytes: z.number(),
  spillStoreBytes: z.number(),
  spillLoadBytes: z.number(),
});

/** What a list shows of one run. Keys that a later release adds are ignored. */
export const historyEntrySchema = z.object({
  version: z.literal(historyVersion),
  /** Equal for runs of the same text, with the same settings, on the same device. */
  id: z.string().check(z.regex(/^\w+$/)),
  /** Milliseconds since 1970. */
  ranAt: z.number(),
  file: z.string(),
  padFile: z.string(),
  overrides: z.object(overridesSchema.shape),
  device: z.object({ name: z.string(), platform: z.string() }),
  /** The launches and vars, in brief. */
  settings: z.string(),
  kernels: z.array(z.object({ name: z.string(), resources: z.optional(resources) })),
  /** The timed kernels of that one run. */
  kernelNs: z.number(),
  result: z.enum(['matched', 'wrong', 'findings', 'unchecked']),
  /** Of its contents on disk. */
  storedBytes: z.number(),
});

export const historyContentsSchema = z.object({
  version: z.literal(historyVersion),
  /** The pad, the sources and the headers, by path. */
  texts: z.record(z.string(), z.string()),
  ptx: z.optional(z.string()),
});

export type HistoryEntry = z.infer<typeof historyEntrySchema>;
export type HistoryContents = z.infer<typeof historyContentsSchema>;

export const historyLimits = { entriesForPad: 200, entries: 1000, storedBytes: 128 * 2 ** 20 };

/** Nothing for a run that gave no result. */
export function describeRun(job: BundledJob, { status, run, build, files, form, device }: Report) {
  if (!run || !build || !files || !form || !device || job.continueRun) return undefined;
  const launches = form.steps.filter((step) => step.kind === 'launch');
  const sizes = (label: string, list: unknown) => (Array.isArray(list) ? [`${label} ${list.join('×')}`] : []);
  const settings = [
    ...form.vars.map(({ name, field }) => `${name}=${JSON.stringify(field.resolved)}`),
    ...launches
      .slice(0, 1)
      .flatMap(({ global, local }) => [sizes('global', global.resolved), sizes('local', local.resolved)]),
  ];
  const isChecked = Object.values(run.buffers).some(({ comparison }) => comparison);
  const passed = isChecked ? 'matched' : 'unchecked';
  return {
    file: job.bundle.file,
    padFile: files.pad,
    overrides: job.overrides ?? {},
    device: { name: device.name, platform: device.platform },
    settings: settings.flat().join(', '),
    kernels: build.kernels
      .filter(({ name }) => launches.some(({ kernel }) => kernel === name))
      .map(({ name, resources }) => ({ name, resources })),
    kernelNs: run.kernelNs,
    result: status === 'ok' ? passed : status === 'findings' ? 'findings' : 'wrong',
  } satisfies Partial<HistoryEntry>;
}

export const newestFirst = (a: HistoryEntry, b: HistoryEntry) => b.ranAt - a.ranAt;

/** The oldest entries, as far as they pass a limit. */
export function entriesToForget(entries: readonly HistoryEntry[]): HistoryEntry[] {
  const counts = new Map<string, number>();
  let [kept, keptBytes] = [0, 0];
  return entries.toSorted(newestFirst).filter(({ padFile, storedBytes }) => {
    const count = (counts.get(padFile) ?? 0) + 1;
    counts.set(padFile, count);
    if (count > historyLimits.entriesForPad) return true;
    keptBytes += storedBytes;
    return ++kept > historyLimits.entries || (kept > 1 && keptBytes > historyLimits.storedBytes);
  });
}

/** Of the kernel that needs the most. */
export function mostOf({ kernels }: HistoryEntry, key: keyof z.infer<typeof resources>): number | undefined {
  const figures = kernels.flatMap((kernel) => kernel.resources?.[key] ?? []);
  return figures.length > 0 ? Math.max(...figures) : undefined;
}
