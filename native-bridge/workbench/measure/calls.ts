import type { measureCalls } from '../../../core/contract/measure';
import type { Workbench } from '../../../core/contract/workbench';
import { attempt } from '../../../core/outcome';
import type { WorkbenchHost } from '../host';
import { bench, sweep } from './bench';
import { compareDevices, compareJobs } from './compare';
import { peaksOf } from './peaks';
import { TuneWorkers } from './tune/workers';

export function createMeasureCalls(
  host: WorkbenchHost,
): Pick<Workbench, keyof ReturnType<typeof measureCalls> | 'compareJobs'> {
  const tuneWorkers = new TuneWorkers(host);
  return {
    bench: ({ job, coldCache }) => bench(host, job, coldCache),
    sweep: ({ job, name, values, coldCache }) => sweep(host, job, name, values, coldCache),
    peaks: ({ job, measure }) => peaksOf(host, job, measure),
    compareDevices: ({ job }) => compareDevices(host, job),
    compareJobs: ({ job, second }) => compareJobs(host, [job, second]),
    tune: async (request) => (await import('./tune/tune')).tune(host, tuneWorkers, request),
    readyTuner: ({ job }) =>
      host.withDevice(job, (device) => attempt(() => tuneWorkers.ready(device).then(() => ({})))),
    buildAside: ({ job }) => host.aside(job, (api, task) => api.build(task)),
  };
}
