import type { Job } from '../../core/contract/job';
import type { Report } from '../../core/run/report';
import { reuseEqual } from '../../core/reuse';
import { unsavedTexts } from '../editor/documents';
import { onWorkbenchEvent, workbench } from '../host/bridge';
import { type Busy, type Session, useRunSettings, useSession } from './store';

let lastTag = 0;
let current: { job: Job; revision: number } | undefined;
/** Counts changes to anything that a job depends on. */
let revision = 0;

/** Like `revision`, without changes of device or kernel. */
let textChanges = 0;

export const currentRevision = () => revision;
export const changeCount = () => textChanges;

export function markChanged({ inText = false } = {}): void {
  revision++;
  if (inText) textChanges++;
  const { stale, buildStale, runStale } = useSession.getState();
  if (!(stale && buildStale && runStale)) useSession.setState({ stale: true, buildStale: true, runStale: true });
}

/** The open program as it is now, unsaved edits included. */
export function currentJob(): Job | undefined {
  const { file, device, target } = useSession.getState();
  if (file === undefined) return undefined;
  return {
    file,
    unsaved: unsavedTexts(),
    overrides: target,
    device: device && String(device.index),
    timeoutSeconds: useRunSettings.getState().timeoutSeconds,
  };
}

const earlyBuilds = new WeakMap<Job, Report['build']>();

/** A build made ahead of a job is shown as that job's own, and not as one that it reused. */
export const creditBuild = (job: Job, build: Report['build']) => void earlyBuilds.set(job, build);

function reportChanges(received: Report, job: Job, stale: boolean): Partial<Session> {
  // Panels redraw only for the parts that differ from the last report's.
  const before = useSession.getState();
  const files = reuseEqual(before.files, received.files);
  const form = reuseEqual(before.form, received.form);
  const early = earlyBuilds.get(job);
  const build = reuseEqual(before.lastBuild?.build, early?.key === received.build?.key ? early : received.build);
  const report = { ...received, files, form, build };
  const { run, status } = report;
  return {
    report,
    reportJob: job,
    stale,
    ...(files && { files }),
    ...((form || status === 'ok') && build && { form }),
    ...(build?.succeeded && { lastBuild: { build, report, job }, buildStale: stale }),
    ...(run && { lastRun: { run, report, job }, runStale: stale }),
    ...((status === 'crashed' || status === 'timeout') && { armed: false, runStale: true }),
  };
}

interface ActivityOptions<Result> {
  /** The part of the result to show as a run's report is shown. Default: the result itself, if it has a `status`. */
  reportOf?: (result: Result) => Report | undefined;
  /** False lets an edit overtake it. */
  exclusive?: boolean;
  /** False when no user asked for it. */
  explicit?: boolean;
  /** An edit started it. */
  isLive?: boolean;
}

const asReport = (result: unknown) =>
  typeof result === 'object' && result !== null && 'status' in result ? (result as Report) : undefined;

/**
 * Makes a job the window's current activity: the status bar shows it, Stop ends it, and its report is shown.
 * The job's `tag` comes back in its events. Gives nothing when no file is open or a newer activity took over.
 */
export async function runActivity<Result>(
  label: string,
  work: (job: Job) => Promise<Result>,
  { reportOf = asReport, exclusive = true, explicit = true, isLive = false }: ActivityOptions<Result> = {},
): Promise<Result | undefined> {
  const base = currentJob();
  if (!base) return undefined;
  const activity = { job: { ...base, explicit, tag: ++lastTag }, revision };
  current = activity;
  // An edit whose build this displaces is still owed one, unless this gives a report in its place.
  useSession.setState(({ busy, pending, stale }) => ({
    busy: { label, exclusive },
    pending: exclusive && (pending || (stale && busy !== undefined)),
    wasStopped: false,
  }));
  let changes: Partial<Session> = {};
  try {
    const result = await work(activity.job);
    if (current !== activity) return undefined;
    const report = reportOf(result);
    if (report && report.status !== 'cancelled') {
      const stale = activity.revision !== revision;
      changes = {
        ...reportChanges(report, activity.job, stale),
        wasAskedFor: !isLive,
        ...(!stale && { pending: false }),
      };
    }
    return result;
  } finally {
    if (current === activity) {
      current = undefined;
      useSession.setState({ ...changes, busy: undefined });
    }
  }
}

export const isCurrent = (job: Job) => current?.job === job;

export function setProgress(progress: Busy['progress']): void {
  useSession.setState(({ busy }) => ({ busy: busy && { ...busy, progress } }));
}

export async function stop(): Promise<void> {
  useSession.setState({ armed: false, pending: false, wasStopped: true });
  await workbench.stop();
}

/** Ends the current activity and ignores its result, which belongs to a program that is no longer shown. */
export function abandonActivity(): void {
  const { busy, armed } = useSession.getState();
  // A mere build is overtaken by the next one, which costs less than a new worker.
  if (busy && (busy.exclusive || armed || current?.job.explicit)) void workbench.stop();
  current = undefined;
  useSession.setState({ busy: undefined });
}

onWorkbenchEvent((event) => {
  if (event.kind !== 'built' || !current || event.tag !== current.job.tag) return;
  useSession.setState(reportChanges(event.report, current.job, current.revision !== revision));
});
