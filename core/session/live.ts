import type { Job } from '../contract/job';
import type { Device, DeviceList } from '../device/device';
import { isLineUnknown } from '../run/remarks';
import type { Report } from '../run/report';
import type { Activities } from './activities';
import { type CheckRequest, createCheck } from './check';
import { createEarlyBuilds } from './early-builds';
import { createProfile } from './profile';
import type { SessionEvent } from './reducer';
import { isCurrent, isOccupied } from './state';
import type { Surroundings } from './surroundings';
import { betterTarget, type Target } from './target';
import { building, running } from './task';

/** A `drag` is one of a stream of form edits. `disk` is text that the user did not write here. */
export type ChangeCause = 'typing' | 'form' | 'drag' | 'disk';

const typingPauseMs = 150;

/** Decides when edits and choices lead to a build, a run, a check or a profile. */
export function createLive(surroundings: Surroundings, activities: Activities) {
  const { runTask, isActive } = activities;
  const { getSession, dispatch, subscribe, workbench, settings } = surroundings;
  const earlyBuilds = createEarlyBuilds(surroundings);
  const check = createCheck(surroundings, activities);
  const keepsChecking = () => settings().live && settings().liveCheck;
  const { profile, readyProfile } = createProfile(surroundings, activities);
  const keepsProfiling = () => settings().live && settings().liveProfile;
  let pauseTimer: ReturnType<typeof setTimeout> | undefined;

  /** Changes the job's target, and tries again, for as long as the report shows a better one. */
  async function perform(call: 'build' | 'run', job: Job, answered?: Report): Promise<Report> {
    const report = answered ?? (await workbench[call](job));
    const { target, form, wasStopped } = getSession();
    const better = isActive(job) && !wasStopped && betterTarget(report, target, form);
    if (!better) return report;
    dispatch({ kind: 'retargeted', tag: job.tag, target: better });
    return perform(call, { ...job, overrides: better, asksAgain: false });
  }

  function isIdle(): boolean {
    const session = getSession();
    return !session.busy && !session.pending && !session.wasStopped && isCurrent(session, session.report);
  }

  /** The check comes last, so that its findings are the ones that stay on show. */
  async function follow(report: Report): Promise<void> {
    if (keepsProfiling() && report.run && isIdle() && !(await profile({ isLive: true }))) return;
    if (keepsChecking() && (report.run || isLineUnknown(report)) && isIdle()) await check({ isLive: true });
  }

  /** A check or a profile starts from the pad's own data, so it would undo a run that was continued. */
  async function start(call: 'build' | 'run', { isLive = false, continueRun = false } = {}) {
    const report = await buildOrRun(call, isLive, continueRun);
    if (report && !continueRun) void follow(report);
    return report;
  }

  /** The build chooses a kernel, and is owed to the other panels. Gives nothing where the program does not build. */
  async function onceBuilt<Result>(arms: boolean, work: () => Promise<Result>): Promise<Result | undefined> {
    if (arms) dispatch({ kind: 'runAsked' });
    const isBuilt = isCurrent(getSession(), getSession().lastBuild);
    const status = isBuilt ? 'ok' : ((await start('build'))?.status ?? 'cancelled');
    return status === 'cancelled' || status === 'build-failed' ? undefined : work();
  }

  function buildOrRun(call: 'build' | 'run', isLive: boolean, continueRun: boolean) {
    clearTimeout(pauseTimer);
    pauseTimer = undefined;
    // The benchmarks time a result from here.
    performance.clearMarks('job-start');
    performance.mark('job-start');
    let early: Report | undefined;
    // A build made ahead of the job is shown as the job's own, and not as one that it reused.
    const credited = (report: Report) =>
      early?.build && early.build.key === report.build?.key ? { ...report, build: early.build } : report;
    return runTask(call === 'run' ? running : building, {
      isLive,
      // Edits to a binary reach the driver only after the user has run it.
      settings: { explicit: !isLive || getSession().armed, continueRun },
      async call(job) {
        const waiting = earlyBuilds.take();
        // With nothing to wait for, the call goes out before the page renders.
        if (!waiting) return perform(call, job);
        early = await waiting;
        if (!isActive(job) || getSession().wasStopped) return early;
        return perform(call, job, early.status === 'ok' || early.status === 'cancelled' ? undefined : early);
      },
      reportOf: credited,
      reportOfBuild: credited,
    });
  }

  /** Builds or reruns after a change. `overtake` is false when the work in progress should be left to finish first. */
  function catchUp(overtake = true): void {
    const session = getSession();
    if (session.file === undefined) return;
    if (!session.devices || isOccupied(session) || (session.busy && !overtake)) dispatch({ kind: 'buildOwed' });
    else void start(session.armed && settings().live ? 'run' : 'build', { isLive: true });
  }

  subscribe(({ busy, pending }, before) => {
    if (before.busy && !busy && pending && pauseTimer === undefined)
      void Promise.resolve().then(() => getSession().pending && catchUp());
  });

  function onEdit(cause: ChangeCause): void {
    dispatch({ kind: 'edited', isFromDisk: cause === 'disk' });
    if (cause !== 'typing') return catchUp(cause !== 'drag');
    if (!settings().live) return;
    dispatch({ kind: 'buildOwed' });
    // In a stream of keys, a profile's build would only hold up the next text's.
    const isAlone = pauseTimer === undefined;
    clearTimeout(pauseTimer);
    pauseTimer = setTimeout(() => {
      pauseTimer = undefined;
      if (getSession().pending) catchUp();
    }, typingPauseMs);
    void earlyBuilds.buildWhile(
      () => pauseTimer !== undefined && getSession().pending,
      isAlone && keepsProfiling() && getSession().armed ? readyProfile : undefined,
    );
  }

  function choose(event: SessionEvent): void {
    const { busy } = getSession();
    dispatch(event);
    // A mere build is overtaken by the next one, which costs less than a new worker.
    if (busy?.job.explicit && !isActive(busy.job)) void workbench.stop();
    catchUp();
  }

  return {
    onEdit,
    buildNow: () => start('build'),
    /** Runs, and arms Live. */
    runNow({ continueRun = false } = {}) {
      dispatch({ kind: 'runAsked' });
      return start('run', { continueRun });
    },
    /** Checks, and arms Live if that keeps checking. */
    checkNow: (request: CheckRequest = {}) => onceBuilt(keepsChecking(), () => check(request)),
    /** A profile includes a run, so it arms Live as Run does. */
    profileNow: (request: { full?: boolean } = {}) => onceBuilt(true, () => profile(request)),
    onLiveSwitchedOn(): void {
      if (!isCurrent(getSession(), getSession().report)) catchUp();
    },
    /** That builds it, and never runs it. */
    chooseProgram: (file: string | undefined, target: Target) => choose({ kind: 'programChosen', file, target }),
    chooseTarget: (target: Target) => choose({ kind: 'targetChosen', target }),
    chooseDevice: (device: Device) => choose({ kind: 'deviceChosen', device }),
    showDevices: (devices: DeviceList, device?: Device) => choose({ kind: 'devicesListed', devices, device }),
  };
}
