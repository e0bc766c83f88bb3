// Holds the front end against a device's compiler, on one program.
import { isDeepStrictEqual } from 'node:util';
import type { Job } from '../../core/contract/job';
import { traitsOf } from '../../core/device/traits';
import type { Position } from '../../core/outcome';
import { editPad, newPadText } from '../../core/pad/edit';
import type { Report } from '../../core/run/report';
import { predefinedMacros } from '../../core/source/predefined';
import { printItems } from '../../core/source/print/print';
import { loadProject } from '../../native-bridge/common/program/project';
import { sourceInputOf } from '../../native-bridge/common/program/source-input';
import { loadModel } from '../../native-bridge/common/source/load-model';
import type { createLocalService } from '../../native-bridge/local-service';
import { Bundler } from '../../native-bridge/project/bundle/bundler';
import { LocalContents } from '../../native-bridge/project/contents';
import { type Counts, withAssertions } from './assertions';

type Service = ReturnType<typeof createLocalService>;

export interface Comparison extends Counts {
  /** Why the program itself does not build. */
  unbuilt?: string;
  /** Kernels that gave the same buffers from the printed source. */
  same: number;
  /** Kernels that do not run as they are, or not twice alike. */
  skipped: number;
  disagreements: string[];
}

export const placeOf = ({ file, line, column }: Partial<Position> = {}) => `${file}:${line}:${column}`;

const projectOf = (job: Job) => loadProject(new Bundler(new LocalContents()).now(job));
const errorsOf = ({ build }: Report) => build?.diagnostics.filter(({ severity }) => severity === 'error') ?? [];

/** Takes the first quick fix that edits the pad, a few times over, as a user would. */
async function buildWithFixes(service: Service, job: Job): Promise<{ job: Job; report: Report }> {
  for (let round = 0; ; round++) {
    const report = await service.build(job);
    const edits = report.build?.diagnostics.find(({ fixes }) => fixes)?.fixes[0].padEdits;
    if ((report.build?.succeeded && report.build.kernels.length > 0) || !edits || round === 3) return { job, report };
    const { padFile, padText, hasPad } = projectOf(job);
    job = { ...job, unsaved: { [padFile]: editPad(hasPad ? padText : newPadText(job.file), edits) } };
  }
}

const pageElements = 65_536;

/** The bytes of a run's buffers, each up to its first million elements. */
async function outputOf(service: Service, job: Job) {
  const { run } = await service.run(job);
  if (!run) return undefined;
  const pages: unknown[] = [run.printf];
  for (const [buffer, { shape, written }] of Object.entries(run.buffers)) {
    const length = written
      ? Math.min(
          16 * pageElements,
          shape.reduce((a, b) => a * b, 1),
        )
      : 0;
    for (let start = 0; start < length; start += pageElements) {
      const count = Math.min(pageElements, length - start);
      const page = await service.readPage({ runId: run.runId, buffer, view: 'after', start, count });
      if (page.status !== 'ok') return undefined;
      pages.push(Buffer.from(page.bytes));
    }
  }
  return pages;
}

/** `maxKernels` limits how many kernels are run. Every function is type-checked. */
export async function compareWithCompiler(service: Service, given: Job, maxKernels = Infinity): Promise<Comparison> {
  const result: Comparison = {
    typed: 0,
    constants: 0,
    untyped: [],
    unknown: [],
    same: 0,
    skipped: 0,
    disagreements: [],
  };
  const { job, report } = await buildWithFixes(service, given);
  if (!report.build?.succeeded) return { ...result, unbuilt: errorsOf(report)[0]?.message ?? report.status };

  const project = projectOf(job);
  const listed = await service.devices({});
  const traits = traitsOf(listed.devices.find(({ index }) => index === report.device.index).info);
  const predefined = predefinedMacros(traits, project.flags);
  const { units } = await loadModel(project.sources.map((source) => sourceInputOf(project, source, predefined)));
  const withSources = (printed: { text: string }[]): Job => ({
    ...job,
    unsaved: {
      ...job.unsaved,
      ...Object.fromEntries(project.prelude.map((path) => [path, ''])),
      ...Object.fromEntries(project.sources.map((path, index) => [path, printed[index].text])),
    },
  });

  const asserted = units.map((unit) => printItems(withAssertions(unit, result)));
  const checked = await service.build(withSources(asserted));
  for (const { file, line, column, message } of errorsOf(checked)) {
    const node = asserted[project.sources.indexOf(file)]?.nodeAt(line, column);
    result.disagreements.push(`${placeOf(node?.position)}: ${message.replace(/ due to requirement '.*?':/, ':')}`);
  }
  if (!checked.build?.succeeded && result.disagreements.length === 0) result.disagreements.push(checked.status);

  const printedJob = withSources(units.map((unit) => printItems(unit.items)));
  const kernels = project.pad.steps ? [undefined] : report.build.kernels.map(({ name }) => name);
  for (const kernel of kernels.slice(0, maxKernels)) {
    const run = (each: Job) => outputOf(service, { ...each, overrides: { ...each.overrides, kernel } });
    const original = await run(job);
    const printed = original && (await run(printedJob));
    if (original && isDeepStrictEqual(original, printed)) result.same++;
    else if (!original || !isDeepStrictEqual(original, await run(job))) result.skipped++;
    else result.disagreements.push(`${job.file}: the printed ${kernel ?? 'program'} gives other buffers`);
  }
  return result;
}
