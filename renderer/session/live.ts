import type { Job } from '../../core/contract/job';
import type { Device } from '../../core/device/device';
import { padFileOf } from '../../core/pad/names';
import type { Report } from '../../core/run/report';
import { betterTarget, type Target } from '../../core/session/target';
import type { ChangeCause } from '../editor/documents';
import { workbench } from '../host/bridge';
import { createSetting } from '../host/settings';
import { commitDraft } from '../ui/draft';
import { abandonActivity, isCurrent, markChanged, runActivity } from './activity';
import { buildEarly, takeEarlyBuild } from './head-start';
import { type Session, useRunSettings, useSession } from './store';

const typingPauseMs = 150;

let pauseTimer: ReturnType<typeof setTimeout> | undefined;

/** Changes the job's target, and tries again, for as long as the report shows a better one. */
async function perform(call: 'build' | 'run', job: Job): Promise<Report> {
  // With nothing to wait for, the call goes out before the page renders.
  const waiting = takeEarlyBuild(job);
  const report = (waiting && (await waiting)) ?? (await workbench[call](job));
  const { target, form } = useSession.getState();
  const better = isCurrent(job) && betterTarget(report, target, form);
  if (!better) return report;
  useSession.setState({ target: better });
  return perform(call, Object.assign(job, { overrides: better }));
}

function start(call: 'build' | 'run', { isLive = false, continueRun = false } = {}) {
  clearTimeout(pauseTimer);
  pauseTimer = undefined;
  // The benchmarks time a result from here.
  performance.clearMarks('job-start');
  performance.mark('job-start');
  const label = call === 'run' ? 'Running' : 'Building';
  // Edits to a binary reach the driver only after the user has run it.
  const explicit = !isLive || useSession.getState().armed;
  return runActivity(label, (job) => perform(call, Object.assign(job, { continueRun })), {
    explicit,
    isLive,
    exclusive: false,
  });
}

export const buildNow = () => start('build');

/** Runs, and arms Live. */
export function runNow({ continueRun = false } = {}) {
  useSession.setState({ armed: true });
  return start('run', { continueRun });
}

/** Builds or reruns after a change. `overtake` is false when the work in progress should be left to finish first. */
function catchUp(overtake = true): void {
  const { file, busy, armed, devices } = useSession.getState();
  if (file === undefined) return;
  if (!devices || (busy && (busy.exclusive || !overtake))) useSession.setState({ pending: true });
  else void start(armed && useRunSettings.getState().live ? 'run' : 'build', { isLive: true });
}

useSession.subscribe(({ busy, pending }, before) => {
  if (before.busy && !busy && pending && pauseTimer === undefined)
    queueMicrotask(() => useSession.getState().pending && catchUp());
});

function isPartOfProgram(path: string): boolean {
  const { file, files } = useSession.getState();
  if (file === undefined) return false;
  // Until a report lists them, any file may be one of them.
  return !files || path === file || path === padFileOf(file) || Object.values(files).flat().includes(path);
}

export function onEdit(path: string, cause: ChangeCause): void {
  if (!isPartOfProgram(path)) return;
  markChanged({ inText: true });
  if (cause === 'disk') useSession.setState({ armed: false });
  if (cause !== 'typing') return catchUp(cause !== 'drag');
  if (!useRunSettings.getState().live) return;
  if (!useSession.getState().pending) useSession.setState({ pending: true });
  clearTimeout(pauseTimer);
  pauseTimer = setTimeout(() => {
    pauseTimer = undefined;
    if (useSession.getState().pending) catchUp();
  }, typingPauseMs);
  void buildEarly(() => pauseTimer !== undefined && useSession.getState().pending);
}

function change(changes: Partial<Session>): void {
  markChanged();
  useSession.setState(changes);
  catchUp();
}

const noResults = { report: undefined, reportJob: undefined, lastBuild: undefined, lastRun: undefined, armed: false };
const rememberedTargets = 50;
const useTargets = createSetting<{ recent: { file?: string; target: Target }[] }>('targets', { recent: [] });

/** Makes a file the one that is built. That builds it, and never runs it. */
export function chooseProgram(file: string | undefined): void {
  if (file === useSession.getState().file) return;
  commitDraft();
  abandonActivity();
  const target = useTargets.getState().recent.find((entry) => entry.file === file)?.target ?? {};
  change({ ...noResults, file, target, files: undefined, form: undefined, pending: false });
}

export function chooseTarget(target: Target): void {
  commitDraft();
  const { file } = useSession.getState();
  useTargets.setState(({ recent }) => ({
    recent: [{ file, target }, ...recent.filter((entry) => entry.file !== file)].slice(0, rememberedTargets),
  }));
  change({ target });
}

export function chooseDevice(device: Device): void {
  const { name, platform, index } = device;
  useRunSettings.setState({ device: { name, platform, index } });
  if (device === useSession.getState().device) return;
  abandonActivity();
  change({ ...noResults, device });
}

export function setLive(live: boolean): void {
  useRunSettings.setState({ live });
  if (live && useSession.getState().stale) catchUp();
}

export async function refreshDevices({ refresh = true } = {}): Promise<void> {
  const devices = await workbench.devices({ refresh });
  const wanted = useRunSettings.getState().device;
  const alike = devices.devices.filter(({ name, platform }) => name === wanted?.name && platform === wanted.platform);
  const device =
    alike.find(({ index }) => index === wanted?.index) ??
    alike[0] ??
    devices.devices.find(({ index }) => index === devices.defaultIndex);
  change({ devices, device, armed: false });
}
