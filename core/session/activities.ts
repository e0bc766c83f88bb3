import type { Job } from '../contract/job';
import type { WorkbenchEvent } from '../contract/workbench';
import type { Report } from '../run/report';
import type { Progress } from './state';
import type { Answer } from './subject';
import { jobOf, type Surroundings } from './surroundings';
import type { Task } from './task';

export interface Update<Result> {
  result?: Result;
  progress?: Progress;
}

/** How to carry out a task once. */
export interface Work<Given extends Answer, Result> {
  call(job: Job, show: (update: Update<Result>) => void): Promise<Given>;
  /** Takes the last result's place at once. Without it, that stays until the answer. */
  initial?: Result;
  /** Adds one of the job's events to the result so far. It needs `initial`. */
  follow?(event: WorkbenchEvent, soFar: Result): Update<Result> | undefined;
  /** What the task's panel is to show. */
  resultOf?(answer: Given, soFar?: Result): Result | undefined;
  /** What the status bar, Problems and the other panels of a run are to show. */
  reportOf?(answer: Given): Report | undefined;
  /** The same, for a build that is told of while its kernels still run. Default: all of it. */
  reportOfBuild?(report: Report): Report | undefined;
  /** The answer so far, if an event carries one. It is shown as an answer is, while the task goes on. */
  answerIn?(event: WorkbenchEvent): Given | undefined;
  /** An edit started it. */
  isLive?: boolean;
  settings?: Pick<Job, 'explicit' | 'continueRun'>;
}

export type Activities = ReturnType<typeof createActivities>;

/** One task at a time is the window's activity: the status bar shows it, Stop ends it, and a newer one takes its place. */
export function createActivities(surroundings: Surroundings) {
  const { getSession, dispatch, workbench } = surroundings;
  let lastTag = 0;
  const listeners = new Map<Job['tag'], (event: WorkbenchEvent) => void>();
  surroundings.onWorkbenchEvent((event) => 'tag' in event && listeners.get(event.tag)?.(event));

  const isActive = ({ tag }: Job) => getSession().busy?.job.tag === tag;

  /** Gives nothing when no file is open, or when something took the activity's place. */
  async function runTask<Given extends Answer, Result extends object>(
    task: Task<Result>,
    work: Work<Given, NoInfer<Result>>,
  ): Promise<Given | undefined> {
    const base = jobOf(surroundings);
    if (!base) return undefined;
    const tag = ++lastTag;
    const job = { ...base, explicit: true, ...work.settings, tag };
    let soFar = work.initial;
    const show = (update: Update<Result>) => {
      soFar = update.result ?? soFar;
      dispatch({ kind: 'progressed', tag, ...update });
    };
    listeners.set(tag, (event) => {
      const early = work.answerIn?.(event);
      if (early) {
        const report = work.reportOf?.(early);
        if (report) dispatch({ kind: 'built', tag, report });
        show({ result: work.resultOf?.(early, soFar) });
      } else if (event.kind === 'built') {
        const report = work.reportOfBuild ? work.reportOfBuild(event.report) : event.report;
        if (report) dispatch({ kind: 'built', tag, report });
      } else {
        const update = soFar && work.follow?.(event, soFar);
        if (update) show(update);
      }
    });
    dispatch({ kind: 'started', task, job, isLive: work.isLive ?? false, result: soFar });
    try {
      const answer = await work.call({ ...job, asksAgain: !work.isLive }, show);
      if (!isActive(job)) return undefined;
      dispatch({ kind: 'ended', tag, answer, report: work.reportOf?.(answer), result: work.resultOf?.(answer, soFar) });
      return answer;
    } finally {
      listeners.delete(tag);
      if (isActive(job)) dispatch({ kind: 'ended', tag, answer: {} });
    }
  }

  return {
    runTask,
    isActive,
    /** Holds a result for what is on show now, or forgets the task's result. */
    setResult: <Result extends object>(task: Task<Result>, result: NoInfer<Result> | undefined) =>
      dispatch({ kind: 'resultSet', task, result }),
    async stop(): Promise<void> {
      dispatch({ kind: 'stopAsked' });
      await workbench.stop();
    },
  };
}
