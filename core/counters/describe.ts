// The words that the terminal and the window share.
import { formatCount, formatDuration, formatRate, plural } from '../format';
import type { Activity, ConfirmedOutput, LineCounters, StepCounters } from './result';
import { wordsForStall } from './stalls';

/** Below this, a share of the samples is off by several points from one measurement to the next. */
const fewSamples = 500;
/** A line or a state with a smaller share is not worth a reader's time. */
export const notableShare = 0.05;

export const percentText = (percent: number) => (percent > 0 && percent < 0.5 ? '<1%' : `${Math.round(percent)}%`);

export const shareOf = ({ samples }: Pick<Activity, 'samples'>, whole: Pick<Activity, 'samples'>) =>
  whole.samples > 0 ? samples / whole.samples : 0;

export const shareText = (...of: Parameters<typeof shareOf>) => percentText(100 * shareOf(...of));

export const mainState = ({ stalls: [first] }: Activity) => (first ? wordsForStall(first.reason).state : '');

/** Each state's share of these samples, one to a line. */
export const statesText = (activity: Activity) =>
  activity.stalls.map((stall) => `${shareText(stall, activity)} ${wordsForStall(stall.reason).state}`).join('\n');

/** Such as `1,024 (8× the least)`. */
export function excessText(count: number, ideal: number): string {
  if (count === 0) return '';
  const times = ideal > 0 ? Number((count / ideal).toFixed(1)) : 1;
  return formatCount(count) + (times > 1 ? ` (${times}× the least)` : '');
}

export const busiestLines = ({ lines }: StepCounters): LineCounters[] =>
  lines.toSorted((a, b) => b.samples - a.samples || b.executions - a.executions);

export function stepText({ global, local, launches }: StepCounters): string {
  const sizes = `${global.join(' × ')} in groups of ${local.join(' × ')}`;
  return launches > 1 ? `${sizes}, the first of ${plural(launches, 'launch', 'launches')}` : sizes;
}

export interface FigureText {
  label: string;
  value: string;
  /** What the value is to be read against. */
  beside?: string;
  meaning: string;
}

/** Registers are handed out in eights, and ncu never reports fewer than 16. */
const allotted = (registers = 0) => Math.max(16, 8 * Math.ceil(registers / 8));

/** Those that were measured. */
export function figuresOf(step: StepCounters): FigureText[] {
  const shown = (value: number | undefined, text = percentText) => (value === undefined ? undefined : text(value));
  const figures = [
    {
      label: 'Time',
      value: shown(step.durationNs, formatDuration),
      meaning: 'One launch, starting with empty caches. Bench is the better clock.',
    },
    {
      label: 'Occupancy',
      value: shown(step.achievedOccupancyPercent),
      beside: shown(step.theoreticalOccupancyPercent, (percent) => `of ${percentText(percent)} in theory`),
      meaning: 'The warps that a multiprocessor held on average, against the most that it can hold.',
    },
    {
      label: 'Compute',
      value: shown(step.computePercent),
      beside: 'of peak',
      meaning: 'The busiest unit that runs instructions.',
    },
    {
      label: 'Memory system',
      value: shown(step.memoryPercent),
      beside: 'of peak',
      meaning: "The busiest of local memory, the caches and the card's memory.",
    },
    {
      label: 'Device memory',
      value: shown(step.dramPercent),
      beside: shown(step.dramBytesPerSecond, (rate) => `of peak, ${formatRate(rate, 'B')}`) ?? 'of peak',
      meaning: "What passed between the caches and the card's memory.",
    },
    { label: 'L1 hits', value: shown(step.l1HitPercent), meaning: "Sectors found in the multiprocessor's own cache." },
    { label: 'L2 hits', value: shown(step.l2HitPercent), meaning: 'Sectors found in the cache that the GPU shares.' },
    {
      label: 'Registers',
      value:
        allotted(step.registers) === allotted(step.openClRegisters ?? step.registers)
          ? undefined
          : shown(step.registers, String),
      beside: shown(step.openClRegisters, (count) => `against ${count} under OpenCL`),
      meaning: 'The code that CUDA ran differs a little from what OpenCL runs, and that can change occupancy.',
    },
  ];
  return figures.flatMap(({ value, ...rest }) => (value === undefined ? [] : [{ ...rest, value }]));
}

export const fewSamplesText = ({ total }: StepCounters) =>
  total.samples < fewSamples
    ? `The launch was so short that it gave ${plural(total.samples, 'sample')}. Use a larger one for shares that can be trusted.`
    : undefined;

const agreements: Record<ConfirmedOutput['agreement'], string> = {
  identical: 'identical',
  'within-tolerance': 'equal within tolerance',
  reordered: 'the same elements in another order',
};

export function confirmedText(confirmed: ConfirmedOutput[]): string {
  const parts = Object.entries(agreements).flatMap(([kind, text]) => {
    const names = confirmed.filter(({ agreement }) => agreement === kind).map(({ buffer }) => buffer);
    return names.length > 0 ? [`${names.join(', ')}: ${text}`] : [];
  });
  return `Measured by ncu through CUDA, which gave OpenCL's output (${parts.join('; ')}).`;
}
