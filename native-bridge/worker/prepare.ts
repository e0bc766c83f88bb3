// From a bundle to a plan. Drivers and the offline compiler both come this way.
import { flagsFor, mayHaveUnevenGroups } from '../../core/build/flags';
import { type Bundle, digestIn } from '../../core/bundle/bundle';
import type { BundledJob } from '../../core/contract/job';
import type { DataSource } from '../../core/data/source';
import type { DeviceTraits } from '../../core/device/device';
import { createGuesser } from '../../core/guess/guesser';
import { type Failure, failureOf, Refusal } from '../../core/outcome';
import { locateInPad } from '../../core/pad/parse';
import { makePlan, type Planned } from '../../core/plan/make-plan';
import type { Plan } from '../../core/plan/plan';
import { reading } from '../../core/plan/refuse';
import { launchRemarks, sourceNotes } from '../../core/portability/portability';
import { cutDoubles, isAboutCutLiteral } from '../../core/run/doubles';
import { kernelsOf } from '../../core/run/kernel-code';
import { buildNotes } from '../../core/run/remarks';
import type { Remark, Remarks } from '../../core/run/report';
import type { ProgramModel } from '../../core/source/model';
import { type BundledProject, loadProject, type Project } from '../common/program/project';
import type { Reached } from '../common/protocol/task';
import type { Built } from './build/built';
import { describeDataFile } from './data/describe';

/** What planning needs of a build. */
export type BuildResult = Pick<Built, 'report' | 'failure' | 'withheld' | 'model' | 'cutsDoubles'>;

export interface ProgramCompiler<Result extends BuildResult> {
  traits: DeviceTraits;
  build(project: BundledProject): Promise<Result>;
}

/** A job taken as far as it can go without launching anything. */
export interface Prepared<Result extends BuildResult = Built> {
  project: BundledProject;
  built: Result;
  planned: Planned;
}

const guessers = new WeakMap<ProgramModel, ReturnType<typeof createGuesser>>();

/** A guesser remembers what it has worked out about its program. */
export function guesserFor(model: ProgramModel | undefined) {
  const guesser = (model && guessers.get(model)) ?? createGuesser(model);
  if (model) guessers.set(model, guesser);
  return guesser;
}

export const locate = (failure: Failure, { hasPad, padFile, padText }: Project) =>
  hasPad ? locateInPad(failure, padFile, padText) : failure;

/** Builds and plans. `tell` hears of each part as soon as it is known. */
export async function prepare<Result extends BuildResult>(
  job: BundledJob,
  compiler: ProgramCompiler<Result>,
  tell: (reached: Reached) => void = () => {},
): Promise<Prepared<Result>> {
  const project = loadProject(job);
  tell({ files: job.bundle.files });
  const built = await compiler.build(project).catch((error: unknown) => {
    throw Refusal.of(locate(failureOf(error), project));
  });
  tell({ build: built.report });
  if (built.failure) throw Refusal.of(built.failure);
  const planned = await planLaunch(project, built, compiler.traits);
  const launchProblem = built.withheld && built.report.kernels.length === 0 ? built.withheld : planned.problem;
  tell({ form: planned.form, launchProblem, portability: portabilityOf(built, planned) });
  return { project, built, planned };
}

export async function planLaunch(
  project: BundledProject,
  built: BuildResult,
  device: DeviceTraits,
  guesser = guesserFor(built.model),
): Promise<Planned> {
  const { bundle } = project;
  const planned = await makePlan({
    ...project,
    device,
    kernels: built.report.kernels,
    guesser,
    mayHaveUnevenGroups: mayHaveUnevenGroups(flagsFor(device, project)),
    describeFile: async (path, type) => describeDataFile(path, type, digestIn(bundle, path)),
  });
  try {
    if (planned.problem) throw Refusal.of(planned.problem);
    addDigests(planned.plan, bundle);
  } catch (error) {
    return { ...planned, plan: undefined, problem: locate(failureOf(error), project) };
  }
  addBuildRemarks(planned.plan, built, device);
  if (!built.model) return planned;
  const { findings, notes, missedBarriers } = launchRemarks(built.model, built.report.kernels, planned, device);
  planned.plan.findings.push(...findings);
  planned.plan.notes.push(...notes);
  if (!device.isEmulator) planned.plan.missedBarriers = missedBarriers;
  return { ...planned, portability: { findings: [...missedBarriers, ...findings], notes } };
}

/** The launch's own remarks, and warnings about the program's other kernels. */
function portabilityOf({ model, report }: BuildResult, { plan, portability }: Planned): Remarks {
  const { findings = [], notes = [] } = portability ?? {};
  const launched = plan && kernelsOf(plan);
  const others = report.kernels.map(({ name }) => name).filter((name) => !launched?.has(name));
  const isSaid = ({ file, line }: Remark) =>
    [...findings, ...notes].some((each) => each.file === file && each.line === line);
  return { findings, notes: [...notes, ...(model ? sourceNotes(model, others) : []).filter((note) => !isSaid(note))] };
}

function addBuildRemarks(plan: Plan, { report, model, cutsDoubles }: BuildResult, device: DeviceTraits): void {
  const { findings = [], notes = [] } = model && cutsDoubles ? cutDoubles(model, kernelsOf(plan), device) : {};
  const isSaid = findings.length + notes.length > 0;
  const diagnostics = report.diagnostics.filter((each) => !(isSaid && isAboutCutLiteral(each)));
  plan.findings.unshift(...findings);
  plan.notes.unshift(...notes, ...buildNotes({ ...report, diagnostics }));
}

/** A plan outlives its bundle, and goes on meaning the same bytes. */
function addDigests({ buffers }: Plan, bundle: Bundle): void {
  const add = (source?: DataSource | { kind: 'buffer' }) => {
    if (source?.kind === 'file') source.digest = digestIn(bundle, source.path);
  };
  for (const { path, init, expect } of buffers) reading(path, () => [init, expect?.source].forEach(add));
}

/** The plan, or the reason why nothing can be launched. */
export function launchable({ built, planned }: Prepared) {
  if (built.withheld) throw Refusal.of(built.withheld);
  if (planned.problem) throw Refusal.of(planned.problem);
  return planned.plan;
}
