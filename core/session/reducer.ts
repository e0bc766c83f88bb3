import type { Job } from '../contract/job';
import type { Device, DeviceList } from '../device/device';
import { reuseEqual } from '../reuse';
import type { Report } from '../run/report';
import { type Activity, isCurrent, isForOther, presentOf, type Progress, type Session } from './state';
import { type Answer, type BundleName, bundleOfAnswer, narrowed, neverCurrent, type Subject } from './subject';
import { type Target, targetKey } from './target';
import type { Task } from './task';

/** These come from an activity, and are ignored once another has taken its place. */
type ActivityEvent = { tag: Job['tag'] } & (
  | { kind: 'retargeted'; target: Target }
  | { kind: 'built'; report: Report }
  | { kind: 'progressed'; progress?: Progress; result?: object }
  | { kind: 'ended'; answer: Answer; report?: Report; result?: object }
);

export type SessionEvent =
  | { kind: 'edited'; isFromDisk: boolean }
  | { kind: 'identified'; asked: BundleName; answer: Answer & Pick<Report, 'files'> }
  | { kind: 'programChosen'; file?: string; target: Target }
  | { kind: 'targetChosen'; target: Target }
  | { kind: 'deviceChosen'; device: Device }
  | { kind: 'devicesListed'; devices: DeviceList; device?: Device }
  | { kind: 'buildOwed' }
  | { kind: 'runAsked' }
  | { kind: 'stopAsked' }
  | { kind: 'started'; task: Task; job: Job; isLive: boolean; result?: object }
  /** Holds a result for the present subject, or forgets the task's. */
  | { kind: 'resultSet'; task: Task; result?: object }
  | ActivityEvent;

const nextBundle = ({ bundle }: Session): BundleName => ({ revision: bundle.revision + 1 });

/** What belongs to one program on one device. */
const startedOver = { report: undefined, lastBuild: undefined, lastRun: undefined, busy: undefined, armed: false };

function withResult(session: Session, task: Task, result: object | undefined, subject: Subject): Session {
  const results = new Map(session.results);
  if (result) results.set(task, { ...result, subject: narrowed(subject, task.dependsOn) });
  else results.delete(task);
  return { ...session, results };
}

/** Gives the id to the present, if no edit has come since, and to the results that were waiting for it. */
function withBundle(session: Session, bundle: BundleName): Session {
  if (bundle.revision !== session.bundle.revision || bundle.id === undefined || bundle.id === session.bundle.id)
    return session;
  const named = <Item extends { subject: Subject }>(item: Item): Item =>
    item.subject.bundle?.id === undefined && item.subject.bundle?.revision === bundle.revision
      ? { ...item, subject: { ...item.subject, bundle } }
      : item;
  const results = new Map([...session.results].map(([task, held]) => [task, named(held)]));
  return { ...session, bundle, results, busy: session.busy && named(session.busy) };
}

function withReport(session: Session, received: Report, { job, subject, isLive }: Activity): Session {
  const { run, status } = received;
  // The worker is gone, and the last run's buffers with it.
  if (status === 'crashed' || status === 'timeout') {
    const lastRun = session.lastRun && { ...session.lastRun, subject: neverCurrent };
    session = { ...session, armed: false, lastRun };
  }
  if (isForOther(session, { subject })) return session;

  // Panels redraw only for the parts that differ from the last report's.
  const files = reuseEqual(session.files, received.files);
  const form = reuseEqual(session.form, received.form);
  const build = reuseEqual(session.lastBuild?.build, received.build);
  const report = { ...received, files, form, build, job, wasAskedFor: !isLive, subject };
  return {
    ...session,
    report,
    ...(files && { files }),
    ...((form || status === 'ok') && build && { form }),
    ...(build?.succeeded && { lastBuild: { build, job, subject } }),
    ...(run && { lastRun: { run, report, job, subject } }),
  };
}

/** An answer knows better than the page which files it came from: they may have changed on disk unseen. */
function answered(session: Session, activity: Activity, answer: Answer): [Session, Activity] {
  if (!activity.task.dependsOn.includes('bundle')) return [session, activity];
  const bundle = bundleOfAnswer(answer, activity.subject.bundle);
  return [withBundle(session, bundle), { ...activity, subject: { ...activity.subject, bundle } }];
}

function reduceActivity(before: Session, busy: Activity, event: ActivityEvent): Session {
  switch (event.kind) {
    case 'retargeted': {
      const { target } = event;
      const subject = { ...busy.subject, launch: targetKey(target) };
      return { ...before, target, busy: { ...busy, subject, job: { ...busy.job, overrides: target } } };
    }
    case 'built': {
      const [session, activity] = answered(before, busy, event.report);
      // Nothing has failed yet that the user should be taken to.
      return { ...withReport(session, event.report, { ...activity, isLive: true }), busy: activity };
    }
    case 'progressed': {
      const { result, progress = busy.progress } = event;
      const session = { ...before, busy: { ...busy, progress } };
      return result ? withResult(session, busy.task, result, busy.subject) : session;
    }
    case 'ended': {
      const { answer, report, result } = event;
      const [named, activity] = answered(before, busy, answer);
      const session = result ? withResult(named, activity.task, result, activity.subject) : named;
      if (!report || report.status === 'cancelled') return { ...session, busy: undefined };
      const pending = session.pending && !isCurrent(session, activity);
      return { ...withReport(session, report, activity), busy: undefined, pending };
    }
  }
}

export function reduceSession(session: Session, event: SessionEvent): Session {
  switch (event.kind) {
    case 'edited':
      // Text that the user did not write here never runs unasked.
      return { ...session, bundle: nextBundle(session), armed: session.armed && !event.isFromDisk };
    case 'identified': {
      const { asked, answer } = event;
      // A job that was answered meanwhile has read the files later.
      if (session.bundle.revision !== asked.revision || session.bundle.id !== asked.id) return session;
      const files = reuseEqual(session.files, answer.files ?? session.files);
      return { ...withBundle(session, bundleOfAnswer(answer, asked)), files };
    }
    case 'programChosen': {
      const { file, target } = event;
      const unknown = { bundle: nextBundle(session), files: undefined, form: undefined };
      return { ...session, ...startedOver, ...unknown, file, target, pending: false };
    }
    case 'targetChosen':
      return { ...session, target: event.target };
    case 'deviceChosen':
      return { ...session, ...startedOver, device: event.device };
    case 'devicesListed':
      return { ...session, devices: event.devices, device: event.device, armed: false };
    case 'buildOwed':
      return session.pending ? session : { ...session, pending: true };
    case 'runAsked':
      return session.armed ? session : { ...session, armed: true };
    case 'stopAsked':
      return { ...session, armed: false, pending: false, wasStopped: true };
    case 'started': {
      const { task, job, isLive, result } = event;
      const subject = presentOf(session);
      // An edit whose build this displaces is still owed one, unless this gives a report in its place.
      const isOwed = session.pending || (session.busy !== undefined && !isCurrent(session, session.report));
      const busy = { task, job, subject, isLive };
      const started = { ...session, busy, pending: task.exclusive && !isLive && isOwed, wasStopped: false };
      return result ? withResult(started, task, result, subject) : started;
    }
    case 'resultSet':
      return withResult(session, event.task, event.result, presentOf(session));
    default: {
      const { busy } = session;
      return busy && busy.job.tag === event.tag ? reduceActivity(session, busy, event) : session;
    }
  }
}
