import { create } from 'zustand';
import { defaultTimeoutSeconds, type Job } from '../../core/contract/job';
import type { Device, DeviceList } from '../../core/device/device';
import type { Report, RunResult } from '../../core/run/report';
import type { Target } from '../../core/session/target';
import { createSetting } from '../host/settings';

export interface Busy {
  /** Such as `Building`. */
  label: string;
  /** Edits wait for it to end, rather than overtake it. */
  exclusive: boolean;
  progress?: { text?: string; fraction?: number };
}

export interface Session {
  /** The source, pad or binary that is built and run. It stays while one of its headers is the active tab. */
  file?: string;
  /** Missing until the drivers have answered. */
  devices?: DeviceList;
  device?: Device;
  /** The toolbar's choice of what to launch. */
  target: Target;
  /** The last build, run or other activity, whatever its status. */
  report?: Report;
  /** A command gave `report`, rather than an edit. */
  wasAskedFor?: boolean;
  /** The user stopped the last activity. */
  wasStopped?: boolean;
  /** The job that gave `report`. */
  reportJob?: Job;
  /** The last build that succeeded, to keep on screen while the text does not build. */
  lastBuild?: { build: NonNullable<Report['build']>; report: Report; job: Job };
  /** The last run that gave results, right or wrong. */
  lastRun?: { run: RunResult; report: Report; job: Job };
  /** The last files and form that any report had. */
  files?: Report['files'];
  form?: Report['form'];
  busy?: Busy;
  /** An edit is waiting for its build. */
  pending: boolean;
  /** Something has changed since `report`. */
  stale: boolean;
  /** Something has changed since `lastBuild`. */
  buildStale: boolean;
  /** Something has changed since `lastRun`. */
  runStale: boolean;
  /** Edits rerun, because the user ran this pad on this device. */
  armed: boolean;
}

export const useSession = create<Session>(() => ({
  target: {},
  pending: false,
  stale: false,
  buildStale: false,
  runStale: false,
  armed: false,
}));

interface RunSettings {
  live: boolean;
  timeoutSeconds: number;
  /** By name, because indices change when a driver is added. */
  device?: { name: string; platform: string; index: number };
}

export const useRunSettings = createSetting<RunSettings>('run', { live: true, timeoutSeconds: defaultTimeoutSeconds });

/** The build to speak of. A check's report has none, so that the real device's stays on show. */
export const shownBuild = ({ report, lastBuild }: Session) => report?.build ?? (report?.run && lastBuild?.build);
