// A step beside the one that the user pinned.
import { formatCount, formatDuration } from '../format';
import type { LineProfile, SharedSpace, StepProfile } from './result';
import { onLine, shareText, totalOf, unitNames } from './words';

export interface StepFigure {
  label: string;
  /** Less is better. */
  amount: number;
  text: string;
  title: string;
}

const titles: Record<SharedSpace, string> = {
  global: '32-byte sectors of global memory',
  local: 'Passes through the banks of local memory',
  constant: 'Different addresses in constant memory',
};

export function figuresOf(step: StepProfile): StepFigure[] {
  const { durationNs, lines } = step;
  const waste = lines.reduce((total, { wasteShare }) => total + wasteShare, 0);
  const time = durationNs === undefined ? [] : [durationNs];
  return [
    ...time.map((amount) => ({
      label: 'time',
      amount,
      text: formatDuration(amount),
      title: 'Measured, in one ordinary run',
    })),
    ...(Object.keys(titles) as SharedSpace[]).map((space) => {
      const [amount, ideal] = [totalOf(step, space, 'units'), totalOf(step, space, 'ideal')];
      const title = `${titles[space]}, counted. ${formatCount(ideal)} would do.`;
      return { label: unitNames[space][1], amount, text: formatCount(amount), title };
    }),
    { label: 'wasted', amount: waste, text: shareText(waste), title: "Calculated: the share of the step's cost" },
  ];
}

/** Such as `−78%`. Empty where there is no change to speak of. */
export function changeText(before: number, after: number): string {
  if (Math.abs(after - before) <= 0.005 * before) return '';
  if (before === 0) return 'new';
  if (after >= 2 * before) return `${(after / before).toFixed(1)}×`;
  return `${after > before ? '+' : '−'}${shareText(Math.abs(after - before) / before)}`;
}

/** A line's cost then and now. Edits move lines, so they are matched by their text. An edited one is matched by its number. */
export function lineCosts(baseline: StepProfile, step: StepProfile, line: LineProfile): [number, number] {
  const alike = ({ lines }: StepProfile) => lines.filter(({ text }) => text === line.text);
  const isGone = ({ text }: LineProfile) => !step.lines.some((each) => each.text === text);
  const before = alike(baseline)[alike(step).indexOf(line)] ?? onLine(baseline.lines, line).find(isGone);
  return [(before?.costShare ?? 0) * baseline.cost, line.costShare * step.cost];
}
