import { compile } from '../expr/compile';
import { emptyScope, evaluate } from '../expr/evaluate';
import { add, multiply } from '../expr/operators';
import type { Value } from '../expr/value';
import { formatCount } from '../format';
import { type ClType, elementCount, type Lane, lanesOf } from '../types/cl-type';
import type { ChunkFiller } from './chunks';
import { isUniform } from './columns';
import { located } from './context';
import { fillRandomFloats, randomKeys, randomValues } from './random';
import { codecs, fitterOf, isFloat, viewOf } from './scalar';
import type { DataSource, DataTarget } from './source';

type Source<Kind> = Extract<DataSource, { kind: Kind }>;

/** `valuesOf` gives a function of the index of a lane in the whole buffer. */
function laneFiller(type: ClType, valuesOf: (lane: Lane, position: number) => (index: number) => Value): ChunkFiller {
  const lanes = lanesOf(type).map((lane, position) => ({ ...lane, valueAt: valuesOf(lane, position) }));
  return (chunk, firstElement) => {
    const view = viewOf(chunk);
    lanes.forEach(({ scalar, offsetBytes, valueAt }, position) => {
      const { write } = codecs[scalar];
      let index = firstElement * lanes.length + position;
      for (let at = offsetBytes; at < chunk.length; at += type.sizeBytes, index += lanes.length) {
        write(view, at, valueAt(index));
      }
    });
  };
}

function rangeFiller(source: Source<'range'>, type: ClType): ChunkFiller {
  const [start, step] = [evaluate(source.start, emptyScope), evaluate(source.step, emptyScope)];
  const [realStart, realStep] = [Number(start), Number(step)];
  return laneFiller(type, ({ scalar }) =>
    isFloat(scalar) ? (index) => realStart + index * realStep : (index) => add(start, multiply(index, step)),
  );
}

function randomFiller({ seed, lanes }: Source<'random'>, type: ClType): ChunkFiller {
  const keys = randomKeys(seed);
  if (lanesOf(type)[0]?.scalar !== 'float' || !isUniform(type)) {
    return laneFiller(type, ({ scalar }, position) => randomValues(scalar, keys, lanes[position]!));
  }
  return (chunk, first) =>
    fillRandomFloats(
      new Float32Array(chunk.buffer, chunk.byteOffset, chunk.length / 4),
      first * lanes.length,
      keys,
      lanes[0]!,
    );
}

function exprFiller({ expr, values }: Source<'expr'>, { type, shape }: DataTarget): ChunkFiller {
  const { names, run } = compile(expr);
  const slots = names.map((name) => (Object.hasOwn(values, name) ? evaluate(values[name] ?? 0, emptyScope) : 0));
  const laneCount = lanesOf(type).length;
  const coordinates = ['x', 'y', 'z'].flatMap((name, axis) => {
    const stride = elementCount(shape.slice(Math.max(0, shape.length - axis)));
    return names.includes(name) ? [{ slot: names.indexOf(name), stride, extent: shape.at(-1 - axis) ?? 1 }] : [];
  });
  const [indexSlot, laneSlot] = [names.indexOf('i'), values.lane === undefined ? names.indexOf('lane') : -1];
  return laneFiller(type, ({ scalar }, position) => {
    const fit = fitterOf(scalar);
    return (index) => {
      const element = (index - position) / laneCount;
      if (indexSlot >= 0) slots[indexSlot] = element;
      if (laneSlot >= 0) slots[laneSlot] = position;
      for (const { slot, stride, extent } of coordinates) {
        const steps = Math.floor(element / stride);
        slots[slot] = steps - Math.floor(steps / extent) * extent;
      }
      try {
        return fit(run(slots));
      } catch (error) {
        throw located(`"${expr}" at i = ${formatCount(element)}`, error);
      }
    };
  });
}

export function bytesFiller(bytes: Uint8Array, type: ClType): ChunkFiller {
  return (chunk, first) => chunk.set(bytes.subarray(first * type.sizeBytes, first * type.sizeBytes + chunk.length));
}

/** Makes any data but a file's, on the host. */
export function generator(source: Exclude<DataSource, { kind: 'file' }>, target: DataTarget): ChunkFiller {
  const { type } = target;
  switch (source.kind) {
    case 'zeros':
      return (chunk) => void chunk.fill(0);
    case 'fill':
      return (chunk) => {
        chunk.set(source.bytes);
        for (let done = type.sizeBytes; done < chunk.length; done *= 2) chunk.copyWithin(done, 0, done);
      };
    case 'values':
      return bytesFiller(Uint8Array.from(source.bytes), type);
    case 'range':
      return rangeFiller(source, type);
    case 'random':
      return randomFiller(source, type);
    case 'expr':
      return exprFiller(source, target);
  }
}
