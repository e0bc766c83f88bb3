import { create } from 'zustand';
import type { Job } from '../../core/contract/job';
import type { BenchReport, DeviceResult, SweepPoint } from '../../core/measure/report';
import type { Peaks } from '../../core/measure/roofline';
import { parseSweepValues } from '../../core/measure/sweep';
import { attempt, type Failure, type Outcome } from '../../core/outcome';
import {
  announceFailure,
  createSetting,
  onWorkbenchEvent,
  runActivity,
  setProgress,
  showPanel,
  useSession,
  workbench,
} from '../api';
import { changeCount } from '../session/activity';

type BenchView = 'timing' | 'sweep' | 'devices';

/** `at` is the session's change count when it was measured. */
interface Measured {
  at: number;
  failure?: Failure;
}

interface BenchState {
  view: BenchView;
  /** The command asked for the field, which may not be on show yet. */
  wantsSweepValues?: boolean;
  timing?: Measured & { report: BenchReport };
  peaks?: Peaks;
  sweep?: Measured & { name: string; count: number; points: SweepPoint[] };
  devices?: Measured & { results: DeviceResult[] };
}

/** The status bar's word for each, by which a view knows that its own is under way. */
export const activities = {
  timing: 'Timing',
  peaks: "Measuring the device's peaks",
  sweep: 'Sweeping',
  devices: 'Comparing devices',
};

export const useBench = create<BenchState>(() => ({ view: 'timing' }));
export const useBenchSettings = createSetting('bench', { coldCache: false });

const failureIn = (outcome: Outcome | undefined) => (outcome?.status === 'ok' ? undefined : outcome);
const notAReport = { reportOf: () => undefined };

/** The tag of the job whose events are shown. Its last event may come after its answer, which has it already. */
let followedTag: number | undefined;

/** Gives nothing when another kernel or launch was chosen meanwhile, since the views are then about that one. */
async function measure<Result>(
  label: string,
  work: (job: Job) => Promise<Result>,
  options?: typeof notAReport,
): Promise<Result | undefined> {
  let tag: number | undefined;
  const result = await runActivity(
    label,
    (job) => {
      followedTag = tag = job.tag;
      return work(job);
    },
    options,
  );
  if (followedTag !== tag) return undefined;
  followedTag = undefined;
  return result;
}

function show(changes: Partial<BenchState>): void {
  useBench.setState(changes);
  showPanel('bench');
}

export async function runBench(): Promise<void> {
  const at = changeCount();
  show({ view: 'timing' });
  const { coldCache } = useBenchSettings.getState();
  let keptPeaks: Outcome<{ peaks?: Peaks }> | undefined;
  const report = await measure(activities.timing, async (job) => {
    keptPeaks = await workbench.peaks({ job, measure: 'never' });
    return workbench.bench({ job, coldCache });
  });
  if (!report || report.status === 'cancelled') return;
  const peaks = keptPeaks?.status === 'ok' ? keptPeaks.peaks : undefined;
  useBench.setState({ timing: { at, report, failure: failureIn(report) }, peaks });
  if (!report.bench) return;
  showPanel('bench');
  if (!peaks && report.device?.type !== 'Emulator') await measurePeaks();
}

export async function measurePeaks(): Promise<void> {
  const measured = await runActivity(activities.peaks, (job) => workbench.peaks({ job, measure: 'again' }), notAReport);
  if (measured?.status === 'ok') useBench.setState({ peaks: measured.peaks });
  else if (measured) announceFailure(measured);
}

export async function runSweep(name: string, text: string): Promise<void> {
  const parsed = await attempt(() => ({ values: parseSweepValues(text) }));
  if (parsed.status !== 'ok') return announceFailure(parsed);
  const { values } = parsed;
  const sweep = { at: changeCount(), name, count: values.length, points: [] };
  show({ view: 'sweep', sweep });
  const { coldCache } = useBenchSettings.getState();
  const swept = await measure(activities.sweep, (job) => workbench.sweep({ job, name, values, coldCache }), notAReport);
  if (swept) useBench.setState({ sweep: { ...sweep, points: swept.points, failure: failureIn(swept) } });
}

export async function compareDevices(): Promise<void> {
  const at = changeCount();
  show({ view: 'devices', devices: { at, results: [] } });
  const compared = await measure(activities.devices, (job) => workbench.compareDevices({ job }), notAReport);
  if (compared) useBench.setState({ devices: { at, results: compared.devices, failure: failureIn(compared) } });
}

export function followSession(): void {
  useSession.subscribe(({ file, target, device }, before) => {
    if (file !== before.file || target !== before.target) {
      followedTag = undefined;
      useBench.setState({ timing: undefined, sweep: undefined, devices: undefined });
    }
    if (device !== before.device) useBench.setState({ timing: undefined, sweep: undefined, peaks: undefined });
  });
  onWorkbenchEvent((event) => {
    if (followedTag === undefined || event.tag !== followedTag) return;
    const { sweep, devices } = useBench.getState();
    if (event.kind === 'sweepPoint' && sweep) {
      const points = [...sweep.points, event.point];
      useBench.setState({ sweep: { ...sweep, points } });
      setProgress({ text: `${points.length} of ${sweep.count}`, fraction: points.length / sweep.count });
    } else if (event.kind === 'deviceResult' && devices) {
      const results = [...devices.results, event.result];
      useBench.setState({ devices: { ...devices, results } });
      setProgress({ text: `${results.length} of ${event.total}`, fraction: results.length / event.total });
    }
  });
}
