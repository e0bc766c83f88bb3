import type { BuildReport } from '../build/report';
import type { Job } from '../contract/job';
import type { Device, DeviceList } from '../device/device';
import type { Report, RunResult } from '../run/report';
import { type BundleName, type Held, type Present, standingOf, type Subject } from './subject';
import { type Target, targetKey } from './target';
import type { Task } from './task';

export interface Progress {
  text?: string;
  fraction?: number;
}

/** A task that is under way. */
export interface Activity {
  task: Task;
  /** Its `tag` comes back in its events. */
  job: Job;
  subject: Present;
  /** An edit started it, rather than a command. */
  isLive: boolean;
  progress?: Progress;
}

export interface Session {
  /** The source, pad or binary that is built and run. It stays while one of its headers is the active tab. */
  file?: string;
  bundle: BundleName;
  /** The toolbar's choice of what to launch. */
  target: Target;
  /** Missing until the drivers have answered. */
  devices?: DeviceList;
  device?: Device;

  /** The last build, run or other activity, whatever its status. */
  report?: Held<Report & { job: Job; wasAskedFor: boolean }>;
  /** The last build that succeeded, to keep on screen while the text does not build. */
  lastBuild?: Held<{ build: BuildReport; job: Job }>;
  /** The last run that gave results, right or wrong. */
  lastRun?: Held<{ run: RunResult; report: Report; job: Job }>;
  /** The last files and form that any report had. */
  files?: Report['files'];
  form?: Report['form'];
  /** Each task's last result. Read it with `resultOf`. */
  results: ReadonlyMap<Task, Held<object>>;

  busy?: Activity;
  /** An edit is waiting for its build. */
  pending: boolean;
  /** Edits rerun, because the user ran this pad on this device. */
  armed: boolean;
  /** The user stopped the last activity. */
  wasStopped: boolean;
}

export const emptySession: Session = {
  bundle: { revision: 0 },
  target: {},
  results: new Map(),
  pending: false,
  armed: false,
  wasStopped: false,
};

/** An index alone may mean another device once the list has been read again. */
const deviceKey = (device?: Device) => (device ? `${device.index}:${device.platform}:${device.name}` : '');

export const presentOf = ({ file, bundle, target, device }: Session): Present => ({
  file,
  bundle,
  launch: targetKey(target),
  device: deviceKey(device),
});

export const isCurrent = (session: Session, held?: { subject: Subject }) =>
  held !== undefined && standingOf(held.subject, presentOf(session)) === 'current';

export const isStale = (session: Session, held?: { subject: Subject }) =>
  held !== undefined && !isCurrent(session, held);

/** It is for another program, launch or device. */
export const isForOther = (session: Session, held?: { subject: Subject }) =>
  held !== undefined && standingOf(held.subject, presentOf(session)) === 'other';

/** A task's last result, unless it is for another program, launch or device. It may be stale. */
export function resultOf<Result extends object>(session: Session, task: Task<Result>): Held<Result> | undefined {
  const held = session.results.get(task) as Held<Result> | undefined;
  return isForOther(session, held) ? undefined : held;
}

export const isDoing = ({ busy }: Session, task: Task) => busy?.task === task;

/** A task is under way that edits and other tasks should wait for. */
export const isOccupied = ({ busy }: Session) => busy !== undefined && busy.task.exclusive && !busy.isLive;

/** A build or a run is under way, which an edit overtakes. */
export const isBuildingOrRunning = ({ busy }: Session) => busy?.task.exclusive === false;

export const shownBuild = ({ report }: Session) => report?.build;
