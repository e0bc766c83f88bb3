import { sum } from '../measure/statistics';
import { type BoundObject, pixelBytes } from '../record/layout';
import { offsetShiftOf } from './layout';
import type { ProgramOutline } from './outline';
import type { CountedWork } from './result';
import type { StepCounts } from './step-counts';

/** What a step read and wrote of each buffer: as asked for, and with each byte of the touched range once a launch. */
export function trafficOf(counts: StepCounts, objects: readonly (BoundObject | undefined)[]) {
  const { slots } = counts.code;
  return slots.buffers.flatMap((number, index) => {
    const object = objects[number];
    if (!object) return [];
    const scale = object.buffer?.image ? object.buffer.type.sizeBytes / pixelBytes : 1;
    const [read, written] = [2 * index, 2 * index + 1].map((side) => {
      const asked = counts.total(slots.bytesAt + side);
      const [low, high] = counts.range(slots.sums + 2 * side);
      const range = Math.max(0, high - low + 1) * 2 ** offsetShiftOf(object);
      return { asked: scale * asked, once: scale * Math.min(asked, range * counts.launches.length) };
    });
    return read && written ? { read, written } : [];
  });
}

export function workOf(
  counts: StepCounts,
  { parts }: ProgramOutline,
  objects: readonly (BoundObject | undefined)[],
): CountedWork {
  const total = (key: 'flops' | 'integerOps') =>
    sum(parts.map((part) => part[key] && part[key] * counts.total(part.site)));
  const bytes = sum(trafficOf(counts, objects).map(({ read, written }) => read.once + written.once));
  return { bytes, flops: total('flops'), integerOps: total('integerOps') };
}
