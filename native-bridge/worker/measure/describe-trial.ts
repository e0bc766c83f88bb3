import { flagsFor } from '../../../core/build/flags';
import type { DeviceTraits } from '../../../core/device/device';
import { estimateWork } from '../../../core/guess/work';
import { storesNothing } from '../../../core/measure/rate-limits';
import type { StepFacts } from '../../../core/measure/report';
import { sum } from '../../../core/measure/statistics';
import type { TimedStep } from '../../../core/measure/timed-steps';
import { demandOf, launchOf } from '../../../core/nvidia/kernel-launch';
import { occupancy, occupancyPercent } from '../../../core/nvidia/occupancy';
import type { LaunchForm } from '../../../core/plan/form';
import { type Plan, touchesOf } from '../../../core/plan/plan';
import { spell, tokensOf } from '../../../core/source/lex';
import { preprocess } from '../../../core/source/preprocess';
import type { TrialResources } from '../../../core/tune/report';
import { lanesOf } from '../../../core/types/cl-type';
import { digest } from '../../common/program/digest';
import type { Built } from '../build/built';
import { launchable, type Prepared } from '../prepare';
import { snapshotOf } from './survey';

/** Of a loop's launches, this many stand for the rest. */
const mostEstimated = 8;

/** `estimates` reads the source for what the pad does not declare. */
export function describeStep({ launches }: TimedStep, { buffers }: Plan, built: Built, estimates: boolean): StepFacts {
  const [first] = launches;
  const { model } = built;
  const kernel = built.report.kernels.find(({ name }) => name === first?.kernel);
  const isNeeded = estimates && (first?.bytes === undefined || first.flops === undefined);
  const stride = Math.ceil(launches.length / mostEstimated);
  const estimated =
    isNeeded && model && kernel
      ? launches
          .filter((_, index) => index % stride === 0)
          .map((launch) => estimateWork(model, kernel, launch, buffers))
      : [];
  const amountOf = (key: 'bytes' | 'flops') => {
    const isDeclared = first?.[key] !== undefined;
    const known: { bytes?: number; flops?: number }[] = isDeclared ? launches : estimated;
    const amount = (sum(known.map((work) => work[key] ?? NaN)) * launches.length) / known.length;
    return Number.isNaN(amount) ? undefined : { amount, estimated: !isDeclared };
  };
  const touched = buffers.filter(({ name }) => first && touchesOf(first).some(({ buffer }) => buffer === name));
  const hasDoubles = touched.some(({ type }) => lanesOf(type).some(({ scalar }) => scalar === 'double'));
  const work = { bytes: amountOf('bytes'), flops: amountOf('flops') };
  return {
    kernel: first?.kernel ?? '',
    launches: launches.length,
    ...((work.bytes || work.flops) && launches.every(storesNothing) ? { isWorkRemoved: true } : work),
    precision: hasDoubles ? 'double' : 'single',
  };
}

export function resourcesOf({ report }: Built, form: LaunchForm, steps: StepFacts[]): TrialResources | undefined {
  const arch = report.nvidia?.arch ?? '';
  const used = report.kernels.flatMap((kernel) => {
    const { resources } = kernel;
    if (!resources || !steps.some((step) => step.kernel === kernel.name)) return [];
    const demand = demandOf(resources, launchOf(kernel, form));
    return [{ ...demand, spillBytes: resources.spillStoreBytes, occupancy: occupancy({ arch, ...demand }) }];
  });
  if (used.length === 0) return undefined;
  const most = (key: 'registers' | 'spillBytes' | 'localBytes') => Math.max(...used.map((each) => each[key]));
  const percents = used.flatMap((each) => (each.occupancy ? [occupancyPercent(each.occupancy)] : []));
  return {
    registers: most('registers'),
    spillBytes: most('spillBytes'),
    localBytes: most('localBytes'),
    occupancyPercent: percents.length > 0 ? Math.min(...percents) : undefined,
  };
}

/** Equal for the same code, flags and launches, however they were written: a define may repeat the source's default. */
export function identityOf(prepared: Prepared, traits: DeviceTraits): string {
  const { project } = prepared;
  const units = project.binary === undefined ? snapshotOf(project, traits).units : [];
  const code = units.map(({ input }) => {
    const { segments, pragmas, macros } = preprocess(input);
    // The compiler expands macros in a pragma such as `unroll`, and our preprocessor does not.
    const names = new Set(pragmas.flatMap(({ text }) => tokensOf(text).map((token) => token.text)));
    for (const name of names) for (const token of macros.get(name)?.body ?? []) names.add(token.text);
    const values = [...names].map((name) => spell(macros.get(name)?.body ?? []));
    return [segments.flat().map(({ text }) => text), pragmas, values];
  });
  const { buffers, commands } = launchable(prepared);
  const data = buffers.map(({ name, type, shape, init }) => [name, type.name, shape, init]);
  const launches = commands.map((command) =>
    command.kind === 'launch' ? [command.kernel, command.global, command.local, command.offset, command.args] : command,
  );
  return digest(JSON.stringify([code, flagsFor(traits, project), data, launches]));
}
