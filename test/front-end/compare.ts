// Holds the front end against a device's compiler, on one program.
import { isDeepStrictEqual } from 'node:util';
import type { Job } from '../../core/contract/job';
import { traitsOf } from '../../core/device/traits';
import type { Position } from '../../core/outcome';
import type { Report } from '../../core/run/report';
import { predefinedMacros } from '../../core/source/predefined';
import { printItems } from '../../core/source/print/print';
import { sourceInputOf } from '../../native-bridge/common/program/source-input';
import { loadModel } from '../../native-bridge/common/source/load-model';
import { buildWithFixes, bytesOf, projectOf, type Service } from '../real-kernels';
import { type Counts, withAssertions } from './assertions';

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

const errorsOf = ({ build }: Report) => build?.diagnostics.filter(({ severity }) => severity === 'error') ?? [];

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
    const run = async (each: Job) =>
      bytesOf(service, await service.run({ ...each, overrides: { ...each.overrides, kernel } }));
    const original = await run(job);
    const printed = original && (await run(printedJob));
    if (original && isDeepStrictEqual(original, printed)) result.same++;
    else if (!original || !isDeepStrictEqual(original, await run(job))) result.skipped++;
    else result.disagreements.push(`${job.file}: the printed ${kernel ?? 'program'} gives other buffers`);
  }
  return result;
}
