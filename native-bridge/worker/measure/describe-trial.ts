import type { StepFacts } from '../../../core/measure/report';
import { sum } from '../../../core/measure/statistics';
import type { TimedStep } from '../../../core/measure/timed-steps';
import { demandOf, launchOf } from '../../../core/nvidia/kernel-launch';
import { occupancy, occupancyPercent } from '../../../core/nvidia/occupancy';
import type { LaunchForm } from '../../../core/plan/form';
import { type LaunchStep, type Plan, touchesOf } from '../../../core/plan/plan';
import type { TrialResources } from '../../../core/tune/report';
import { lanesOf } from '../../../core/types/cl-type';
import type { Built } from '../build/built';

export function describeStep({ launches }: TimedStep, plan: Plan): StepFacts {
  const buffersOf = (launch: LaunchStep) =>
    touchesOf(launch).flatMap((touch) => {
      const buffer = plan.buffers.find(({ name }) => name === touch.buffer);
      return buffer ? [{ ...touch, ...buffer }] : [];
    });
  const declared = (key: 'bytes' | 'flops') =>
    launches[0]?.[key] === undefined
      ? undefined
      : { amount: sum(launches.map((launch) => launch[key] ?? 0)), estimated: false };
  // The least that memory must deliver if the kernel uses all of each buffer.
  const footprint = (launch: LaunchStep) =>
    sum(
      buffersOf(launch).map(
        ({ sizeBytes, reads, writes, certain }) => sizeBytes * (reads && writes && certain ? 2 : 1),
      ),
    );
  const lanes = launches
    .slice(0, 1)
    .flatMap(buffersOf)
    .flatMap(({ type }) => lanesOf(type));
  return {
    kernel: launches[0]?.kernel ?? '',
    launches: launches.length,
    bytes: declared('bytes') ?? { amount: sum(launches.map(footprint)), estimated: true },
    flops: declared('flops'),
    precision: lanes.some(({ scalar }) => scalar === 'double') ? 'double' : 'single',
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
