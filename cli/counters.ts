// The hardware's half of `clpad profile`.
import type { Job } from '../core/contract/job';
import type { Report } from '../core/run/report';
import { openWorkbench } from './command';
import { countersText } from './print/counters';

export interface CounterOptions {
  counters?: boolean;
  saveReport?: string;
}

/** After any other ending of the recorder's half, the program does not run. */
const runnable: Report['status'][] = ['ok', 'unavailable', 'wrong-result', 'findings'];

/** Having no counters is a `failure` of the command only after Ctrl+C, or when a report was asked for. */
export async function readCounters(
  job: Job,
  { counters: isWanted, saveReport: path }: CounterOptions,
  { status }: Report,
) {
  if (!(isWanted || path !== undefined) || !runnable.includes(status)) return undefined;
  const workbench = openWorkbench();
  const counters = await (path === undefined ? workbench.counters({ job }) : workbench.saveCounters({ job, path }));
  const fails = counters.status === 'cancelled' || (counters.status !== 'ok' && path !== undefined);
  return {
    failure: fails ? counters : undefined,
    json: { ...counters, bundleId: undefined, files: undefined },
    text: fails ? undefined : countersText(counters),
  };
}
