import { flagsFor, mayHaveUnevenGroups } from '../../core/build/flags';
import type { Job } from '../../core/contract/job';
import { createGuesser } from '../../core/guess/guesser';
import { type Failure, Refusal } from '../../core/outcome';
import { locateInPad } from '../../core/pad/parse';
import { makePlan, type Planned } from '../../core/plan/make-plan';
import { buildNotes } from '../../core/run/remarks';
import type { ProgramModel } from '../../core/source/model';
import { describeDataFile } from './data/describe';
import type { Context } from '../opencl/context';
import { dispose } from '../opencl/owned';
import { DeviceSession } from '../opencl/session';
import { loadProject, type Project } from '../common/program/project';
import { Builder, type Order } from './build/builder';
import type { Built } from './build/built';
import { DeviceBuffers } from './run/device-buffers';
import type { Reached } from '../common/protocol/task';

/** A job taken as far as it can go without launching anything. */
export interface Prepared {
  project: Project;
  built: Built;
  planned: Planned;
}

const guessers = new WeakMap<ProgramModel, ReturnType<typeof createGuesser>>();

/** A guesser remembers what it has worked out about its program. */
function guesserFor(model: ProgramModel | undefined) {
  const guesser = (model && guessers.get(model)) ?? createGuesser(model);
  if (model) guessers.set(model, guesser);
  return guesser;
}

/** One device, with what is kept on it between jobs. */
export class OpenDevice implements Disposable {
  readonly session: DeviceSession;
  readonly builder: Builder;
  readonly deviceBuffers: DeviceBuffers;

  constructor(context: Context) {
    this.session = new DeviceSession(context.device, context);
    this.builder = new Builder(this.session);
    this.deviceBuffers = new DeviceBuffers(this.session);
  }

  /** Reads, builds and plans. `tell` hears of each part as soon as it is known. */
  async prepare(job: Job, tell: (reached: Reached) => void): Promise<Prepared> {
    const project = loadProject(job);
    const sources = project.binary === undefined ? project.sources : [project.binary];
    const files = { pad: project.padFile, sources, headers: project.prelude, data: project.libraries };
    let order: Order;
    try {
      order = inPad(project, () => this.builder.order(project, job.explicit ?? false));
      files.headers = order.files.filter((file) => !sources.includes(file));
    } finally {
      tell({ files });
    }

    const built = await this.builder.build(order);
    tell({ build: built.report });
    if (built.failure) throw Refusal.of(built.failure);
    const planned = await this.plan(project, built);
    const problem = built.withheld && built.report.kernels.length === 0 ? built.withheld : planned.problem;
    tell({
      files: { ...files, data: [...files.data, ...planned.dataFiles] },
      form: planned.form,
      launchProblem: problem,
    });
    return { project, built, planned };
  }

  async plan(project: Project, built: Pick<Built, 'report' | 'model'>): Promise<Planned> {
    const device = this.session.traits;
    const planned = await makePlan({
      ...project,
      device,
      kernels: built.report.kernels,
      guesser: guesserFor(built.model),
      mayHaveUnevenGroups: mayHaveUnevenGroups(flagsFor(device, project)),
      describeFile: describeDataFile,
    });
    if (planned.problem) return { ...planned, problem: locate(planned.problem, project) };
    planned.plan.notes.unshift(...buildNotes(built.report));
    return planned;
  }

  [Symbol.dispose](): void {
    dispose(this.deviceBuffers, this.builder, this.session);
  }
}

export const locate = (failure: Failure, { hasPad, padFile, padText }: Project) =>
  hasPad ? locateInPad(failure, padFile, padText) : failure;

function inPad<T>(project: Project, read: () => T): T {
  try {
    return read();
  } catch (error) {
    throw error instanceof Refusal ? Refusal.of(locate(error.failure, project)) : error;
  }
}

/** The plan, or the reason why nothing can be launched. */
export function launchable({ built, planned }: Prepared) {
  if (built.withheld) throw Refusal.of(built.withheld);
  if (planned.problem) throw Refusal.of(planned.problem);
  return planned.plan;
}
