// Two programs can be called faster or slower than each other only when they do the same amount of work.
import type { RunComparison } from '../contract/measure';
import { formatCount } from '../format';
import type { OutputDifference } from '../measure/agreement';
import type { Json } from '../outcome';
import type { FormBuffer, LaunchForm } from '../plan/form';
import { parseNumericType } from '../types/cl-type';

export interface SizeDifference {
  /** Such as `n`, or `size of out`. */
  name: string;
  sizes: [number, number];
}

/** It has a verdict exactly when it has no differences of size. */
export interface JobComparison extends Omit<RunComparison, 'verdict'>, Partial<Pick<RunComparison, 'verdict'>> {
  sizeDifferences: SizeDifference[];
}

type Sizes = Map<string, number>;

const productOf = (value?: Json) => [value].flat().reduce<number>((product, each) => product * Number(each), 1);

/** Lanes count, so that the same data as `float` and as `float4` has one size. */
const valuesIn = ({ shape, type }: FormBuffer) =>
  productOf(shape.resolved) * ((typeof type.resolved === 'string' && parseNumericType(type.resolved)?.width) || 1);

const bufferSizes = ({ buffers }: LaunchForm): Sizes =>
  new Map(buffers.map((buffer) => [`size of ${buffer.name}`, valuesIn(buffer)]));

/** By its size alone, since two kernels may name their buffers differently. */
const largestBuffer = ({ buffers }: LaunchForm): Sizes =>
  new Map([['size of the largest buffer', Math.max(0, ...buffers.map(valuesIn))]]);

const isIntegerType = (name: string) => /^u?(char|short|int|long)$/.test(parseNumericType(name)?.scalar ?? '');

const launchSizes = ({ steps }: LaunchForm): Sizes =>
  new Map(
    steps.flatMap((step): [string, number][] => {
      if (step.kind !== 'launch') return step.kind === 'repeat' ? [['repeats', productOf(step.field.resolved)]] : [];
      const integers = step.args.filter(({ arg }) => arg.kind === 'value' && isIntegerType(arg.valueType.name));
      return [
        ...integers.map(({ arg, field }): [string, number] => [arg.name, productOf(field.resolved)]),
        [`work-items of ${step.kernel}`, productOf(step.global.resolved)],
      ];
    }),
  );

export const outputsAgree = (outputs: readonly OutputDifference[]) =>
  outputs.length > 0 && outputs.every(({ comparison }) => comparison?.passed);

/**
 * What shows that two launches are of different problems. Where their outputs agree, a tile's size, the number of
 * work-items and a buffer between steps are only ways to the same end.
 */
export function sizeDifferences(forms: [LaunchForm, LaunchForm], outputs: OutputDifference[]): SizeDifference[] {
  const differing = (sizesOf: (form: LaunchForm) => Sizes) => {
    const [first, second] = [sizesOf(forms[0]), sizesOf(forms[1])];
    return [...first].flatMap(([name, size]): SizeDifference[] => {
      const other = second.get(name) ?? size;
      return Object.is(other, size) ? [] : [{ name, sizes: [size, other] }];
    });
  };
  const [buffers, largest] = [differing(bufferSizes), differing(largestBuffer)];
  if (outputsAgree(outputs)) return largest.length > 0 ? buffers : [];
  return [...differing(launchSizes), ...(buffers.length > 0 ? buffers : largest)];
}

export const sizeDifferenceText = ({ name, sizes }: SizeDifference) => `${name} ${sizes.map(formatCount).join(' → ')}`;
