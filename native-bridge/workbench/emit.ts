import type { Workbench } from '../../core/contract/workbench';
import type { WorkbenchHost } from './host';

type EmitCalls = Pick<Workbench, 'emitProgram' | 'emitBuffer' | 'emitHost' | 'emitHostData'>;

/** The bytes of what a user saves. */
export const createEmitCalls = (host: WorkbenchHost): EmitCalls => ({
  emitProgram: ({ job, format }) =>
    host.aside({ ...job, explicit: true }, (api, task) => api.emitProgram({ ...task, format })),
  emitBuffer: ({ output, ...view }) =>
    host.contents.receive(output, (path) => host.askHolder(view.runId, (api) => api.emitBuffer({ ...view, path }))),
  emitHost: ({ job, host: kind }) => host.aside(job, (api, task) => api.emitHost({ ...task, host: kind })),
  emitHostData: ({ job, name, output }) =>
    host.contents.receive(output, (path) => host.aside(job, (api, task) => api.emitHostData({ ...task, name, path }))),
});
