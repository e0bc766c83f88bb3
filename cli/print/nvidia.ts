import { formatDuration } from '../../core/format';
import { formatPercent, uncertaintyOf } from '../../core/measure/statistics';
import type { Advice } from '../../core/nvidia/advice';
import { occupancyOfKernel } from '../../core/nvidia/kernel-launch';
import { formatOccupancy, wholePercent } from '../../core/nvidia/occupancy';
import { describeLimiters, nextSteps } from '../../core/nvidia/occupancy-advice';
import { fastestPoint, formatSpills, type RegisterSweep, spillBytes } from '../../core/nvidia/sweep';
import type { Report } from '../../core/run/report';
import { colour, place, plain, table } from './text';

export function occupancyJson({ build, form }: Report): object | undefined {
  const arch = build?.nvidia?.arch;
  if (!build || !arch) return undefined;
  const entries = build.kernels.map((kernel) => {
    const found = occupancyOfKernel(arch, kernel, form);
    return [kernel.name, found && { ...found.result, ...found.launch }];
  });
  return Object.fromEntries(entries);
}

export function occupancyText({ build, form }: Report): string {
  if (!build?.nvidia) return '';
  const { arch } = build.nvidia;
  const rows = build.kernels.flatMap((kernel) => {
    if (!kernel.resources) return [];
    const found = occupancyOfKernel(arch, kernel, form);
    if (!found) return [[plain(kernel.name), '', `unknown for ${arch}`]];
    const { architecture, launch, demand, result } = found;
    const size = `${launch.groupSize}${launch.groupSizeFrom === 'assumed' ? ' (assumed)' : ''}`;
    const [next = ''] = nextSteps(architecture, demand, launch.groupSizeFrom !== 'required');
    return [[plain(kernel.name), size, formatOccupancy(result), describeLimiters(result), next]];
  });
  return table(['Kernel', 'Group size', '>Theoretical occupancy', 'Limited by', 'Next step'], rows);
}

export const adviceText = (advice: Advice[]) =>
  advice
    .flatMap((item) => [
      `${colour.bold(place(item) || `${plain(item.kernel)}: `)}${colour.cyan('advice:')} ${plain(item.message)}`,
      ...(item.fixes ?? []).map(({ title }) => `  ${colour.green('fix:')} ${plain(title)}`),
    ])
    .join('\n');

export function registerSweepText({ kernel, points }: RegisterSweep): string {
  const fastest = fastestPoint(points);
  const rows = points.map(({ cap, resources, occupancyPercent, timing, status }) => [
    cap === undefined ? 'start' : String(cap),
    resources ? String(resources.registers) : '',
    resources ? formatSpills(spillBytes(resources)) : '',
    occupancyPercent === undefined ? '' : wholePercent(occupancyPercent),
    ...(timing ? [formatDuration(timing.medianNs), formatPercent(uncertaintyOf(timing))] : ['', '']),
    status === 'ok' ? '' : colour.red(status),
  ]);
  const headings = ['Cap', '>Registers', '>Spills', '>Theoretical occupancy', '>Median', '>±95%', 'Status'];
  const verdict = !fastest
    ? []
    : fastest.cap === undefined
      ? ['No cap is clearly faster than the starting one.']
      : [`A cap of ${fastest.cap} is fastest. To use it, put "nvidia": { "maxRegisters": ${fastest.cap} } in the pad.`];
  return [`Register caps for ${colour.bold(plain(kernel))}`, table(headings, rows), ...verdict].join('\n');
}
