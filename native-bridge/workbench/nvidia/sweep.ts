import type { BundledJob, Overrides } from '../../../core/contract/job';
import type { RegisterSweepReport, RegisterSweepRequest } from '../../../core/contract/nvidia';
import type { BenchReport } from '../../../core/measure/report';
import { notNvidia } from '../../../core/nvidia/assembler';
import { launchedKernels, occupancyOfKernel } from '../../../core/nvidia/kernel-launch';
import { occupancyPercent } from '../../../core/nvidia/occupancy';
import { sweepCaps } from '../../../core/nvidia/occupancy-advice';
import type { RegisterPoint, RegisterSweep } from '../../../core/nvidia/sweep';
import { describeUnresolved } from '../../../core/nvidia/unresolved';
import { attempt, Refusal } from '../../../core/outcome';
import type { Report } from '../../../core/run/report';
import { offerChoices, own } from '../../../core/text';
import type { WorkbenchHost } from '../host';
import { benchVariations } from '../measure/bench';
import { measuring } from '../measure/trial';

/** How a sweep's points are made: by a device or offline. */
interface SweepSteps {
  build(job: BundledJob): Promise<Report>;
  /** Tries each variation in turn. It throws what ends the whole sweep, such as a Stop. */
  tryEach(
    job: BundledJob,
    variations: Overrides[],
    onReport: (report: BenchReport, index: number) => void,
  ): Promise<void>;
  onPoint(point: RegisterPoint, total: number): void;
}

function occupancyIn({ build, form }: Report, name: string) {
  const kernel = build?.kernels.find((other) => other.name === name);
  return kernel && build?.nvidia && occupancyOfKernel(build.nvidia.arch, kernel, form);
}

function pointOf(report: BenchReport, kernel: string, cap?: number): RegisterPoint {
  const occupancy = occupancyIn(report, kernel);
  return {
    cap,
    ...(report.status === 'ok'
      ? { status: report.status, timing: report.bench?.total }
      : { status: report.status, message: report.message }),
    resources: report.build?.kernels.find(({ name }) => name === kernel)?.resources,
    occupancyPercent: occupancy && occupancyPercent(occupancy.result),
  };
}

/** The kernel to sweep and its caps, or a refusal that says why there are none. */
function planSweep(report: Report, chosen?: string): { kernel: string; arch: string; caps: number[] } {
  const { kernels = [], nvidia } = report.build ?? {};
  if (!nvidia) throw Refusal.of(notNvidia(report.device?.name));
  const names = chosen === undefined ? launchedKernels(report.form) : [chosen];
  const [kernel] = kernels
    .filter(({ name }) => names.includes(name))
    .sort((a, b) => (b.resources?.registers ?? 0) - (a.resources?.registers ?? 0));
  if (!kernel) {
    const choices = offerChoices(
      chosen ?? '',
      kernels.map(({ name }) => name),
    );
    throw Refusal.of(
      report.launchProblem ?? { status: 'invalid-input', message: `There is no kernel to sweep. ${choices}` },
    );
  }
  const occupancy = occupancyIn(report, kernel.name);
  if (occupancy)
    return { kernel: kernel.name, arch: nvidia.arch, caps: sweepCaps(occupancy.architecture, occupancy.demand) };
  const calls = own(nvidia.unresolved, kernel.name);
  const message = calls
    ? describeUnresolved({ [kernel.name]: calls })
    : `The occupancy of ${kernel.name} on ${nvidia.arch} is unknown, so there are no caps to choose from.`;
  throw new Refusal(message, { status: 'unavailable' });
}

async function sweepRegisters(steps: SweepSteps, job: BundledJob, chosen?: string): Promise<RegisterSweepReport> {
  let report = await steps.build(job);
  if (report.status === 'ok' && chosen !== undefined && !launchedKernels(report.form).includes(chosen)) {
    job = { ...job, overrides: { ...job.overrides, launch: undefined, kernel: chosen } };
    report = await steps.build(job);
  }
  if (report.status !== 'ok') return report;

  let sweep: RegisterSweep | undefined;
  const ending = await attempt(async () => {
    const { kernel, arch, caps } = planSweep(report, chosen);
    const { points } = (sweep = { kernel, arch, points: [] as RegisterPoint[] });
    const add = (point: RegisterPoint) => {
      points.push(point);
      steps.onPoint(point, caps.length + 1);
    };
    await steps.tryEach(job, [{}], (tried) => add(pointOf(tried, kernel)));
    // What fails with the pad's own setting would only fail again.
    if (points[0]?.status === 'ok') {
      const variations = caps.map((maxRegisters) => ({ maxRegisters }));
      await steps.tryEach(job, variations, (tried, index) => add(pointOf(tried, kernel, caps[index])));
    }
    const failed = points.find((point) => point.status !== 'ok');
    if (failed)
      throw new Refusal(`${failed.cap ? `With a cap of ${failed.cap}: ` : ''}${failed.message}`, {
        status: failed.status,
      });
    return {};
  });
  const { device, build, form } = report;
  return { device, build, form, ...ending, sweep };
}

const announcer =
  (host: WorkbenchHost, { tag }: BundledJob): SweepSteps['onPoint'] =>
  (point, total) =>
    host.emit({ kind: 'registerPoint', tag, point, total });

export const sweepOnDevice = (host: WorkbenchHost, { job, kernel, coldCache }: RegisterSweepRequest) =>
  measuring(host, job, (context) => {
    const steps: SweepSteps = {
      build: (built) => host.perform(context.worker, context.device, built, (api, task) => api.build(task)),
      tryEach: (tried, variations, onPoint) =>
        benchVariations(host, context, tried, variations, { coldCache, onPoint }),
      onPoint: announcer(host, job),
    };
    return sweepRegisters(steps, job, kernel);
  });

export function sweepOffline(host: WorkbenchHost, { job, kernel }: RegisterSweepRequest, build: SweepSteps['build']) {
  const steps: SweepSteps = {
    build,
    async tryEach(tried, variations, onReport) {
      for (const [index, variation] of variations.entries()) {
        const report = await build({ ...tried, overrides: { ...tried.overrides, ...variation } });
        if (report.status === 'cancelled') throw Refusal.of(report);
        onReport(report, index);
      }
    },
    onPoint: announcer(host, job),
  };
  return sweepRegisters(steps, job, kernel);
}
