import { join } from 'node:path';
import type { Api } from '../../../core/contract/call';
import type { measureCalls } from '../../../core/contract/measure';
import { attempt } from '../../../core/outcome';
import type { WorkbenchHost } from '../host';
import { bench, sweep } from './bench';
import { compareDevices, compareJobs } from './compare';
import { History } from '../../project/history';
import { peaksOf } from './peaks';
import { Crew } from './tune/crew';

export function createMeasureCalls(host: WorkbenchHost): Api<typeof measureCalls> {
  const history = new History(join(host.dataDir, 'history'));
  const crew = new Crew(host);
  if (host.isLongLived) {
    host.runListeners.push((job, report) => {
      if (report.run) void history.keep(job, report).then(() => host.emit({ kind: 'historyChanged' }));
    });
  }
  return {
    bench: ({ job, coldCache }) => bench(host, job, coldCache),
    sweep: ({ job, name, values, coldCache }) => sweep(host, job, name, values, coldCache),
    peaks: ({ job, measure }) => peaksOf(host, job, measure),
    compareDevices: ({ job }) => compareDevices(host, job),
    compareJobs: ({ job, second }) => compareJobs(host, [job, { ...second, file: job.file }]),
    tune: async (request) => (await import('./tune/tune')).tune(host, crew, request),
    readyTuner: ({ job }) => host.withDevice(job, (device) => attempt(() => crew.ready(device).then(() => ({})))),
    buildAside: ({ job }) =>
      host.withDevice(job, (device) =>
        host.perform(host.pool.aside(device), device, job, (api, task) => api.build(task)),
      ),
    listHistory: ({ file }) => attempt(async () => ({ entries: await history.list(file), problem: history.problem })),
    readHistory: ({ file, id }) => attempt(async () => ({ contents: await history.read(file, id) })),
    clearHistory: ({ file }) => attempt(() => history.clear(file).then(() => ({}))),
  };
}
