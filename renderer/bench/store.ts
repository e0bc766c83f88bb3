import { create } from 'zustand';
import type { BenchReport, DeviceResult, SweepPoint } from '../../core/measure/report';
import type { Peaks } from '../../core/measure/roofline';
import { parseSweepValues } from '../../core/measure/sweep';
import { attempt, type Failure, type Outcome } from '../../core/outcome';
import { announceFailure, createSetting, defineTask, runTask, setResult, showPanel, workbench } from '../api';

type BenchView = 'timing' | 'sweep' | 'devices';

interface BenchState {
  view: BenchView;
  /** The command asked for the field, which may not be on show yet. */
  wantsSweepValues?: boolean;
}

export const timing = defineTask<BenchReport>('Timing');
export const measuringPeaks = defineTask<{ peaks?: Peaks }>("Measuring the device's peaks", { dependsOn: ['device'] });
export const sweeping = defineTask<{ name: string; points: SweepPoint[]; failure?: Failure }>('Sweeping');
export const comparingDevices = defineTask<{ results: DeviceResult[]; failure?: Failure }>('Comparing devices', {
  dependsOn: ['file', 'bundle', 'launch'],
});

export const useBench = create<BenchState>(() => ({ view: 'timing' }));
export const useBenchSettings = createSetting('bench', { coldCache: false });

export const failureIn = (outcome: Outcome | undefined) => (outcome?.status === 'ok' ? undefined : outcome);

const progressOf = (done: number, total: number) => ({ text: `${done} of ${total}`, fraction: done / total });

function show(view: BenchView): void {
  useBench.setState({ view });
  showPanel('bench');
}

export async function runBench(): Promise<void> {
  show('timing');
  const { coldCache } = useBenchSettings.getState();
  let peaks: Peaks | undefined;
  const report = await runTask(timing, {
    async call(job) {
      const kept = await workbench.peaks({ job, measure: 'never' });
      if (kept.status === 'ok') peaks = kept.peaks;
      return workbench.bench({ job, coldCache });
    },
    resultOf: (answer) => (answer.status === 'cancelled' ? undefined : answer),
    reportOf: (answer) => answer,
  });
  if (!report?.bench || report.status === 'cancelled') return;
  setResult(measuringPeaks, { peaks });
  showPanel('bench');
  if (!peaks && report.device?.type !== 'Emulator') await measurePeaks();
}

export async function measurePeaks(): Promise<void> {
  const measured = await runTask(measuringPeaks, {
    call: (job) => workbench.peaks({ job, measure: 'again' }),
    resultOf: (answer) => (answer.status === 'ok' ? answer : undefined),
  });
  if (measured && measured.status !== 'ok') announceFailure(measured);
}

export async function runSweep(name: string, text: string): Promise<void> {
  const parsed = await attempt(() => ({ values: parseSweepValues(text) }));
  if (parsed.status !== 'ok') return announceFailure(parsed);
  const { values } = parsed;
  show('sweep');
  const { coldCache } = useBenchSettings.getState();
  await runTask(sweeping, {
    call: (job) => workbench.sweep({ job, name, values, coldCache }),
    initial: { name, points: [] },
    follow(event, soFar) {
      if (event.kind !== 'sweepPoint') return undefined;
      const points = [...soFar.points, event.point];
      return { result: { name, points }, progress: progressOf(points.length, values.length) };
    },
    resultOf: (answer) => ({ name, points: answer.points, failure: failureIn(answer) }),
  });
}

export async function compareDevices(): Promise<void> {
  show('devices');
  await runTask(comparingDevices, {
    call: (job) => workbench.compareDevices({ job }),
    initial: { results: [] },
    follow(event, soFar) {
      if (event.kind !== 'deviceResult') return undefined;
      const results = [...soFar.results, event.result];
      return { result: { results }, progress: progressOf(results.length, event.total) };
    },
    resultOf: (answer) => ({ results: answer.devices, failure: failureIn(answer) }),
  });
}
