// Built-in functions that reach buffers and images.
import { isFloat } from '../../data/scalar';
import { elementCount, numericType } from '../../types/cl-type';
import { operate } from './arithmetic';
import { add, anyValue, constant, hull, multiplyRanges, scale, within } from './form';
import type { Builtin } from './machine';
import { advance, contentsOf, load, noteReach, remember, store, touch } from './memory';
import { fromVague } from './sources';
import { arrayOf } from './types';
import { asForm, formsIn, lanesIn, opaque, type Value, valueOfType, vectorOf } from './values';

export const vectorAccess: Builtin = (machine, args, [, verb, aligned, digits]) => {
  const [index, pointer] = args.slice(-2);
  const width = Number(digits || 1);
  if (pointer?.kind !== 'pointer') return opaque;
  const first = advance(pointer.to, scale(asForm(index), aligned && width === 3 ? 4 : width));
  if (first.kind === 'variable') return verb === 'load' ? opaque : store(machine, advance(first, constant(1)), opaque);
  const place = { ...first, type: arrayOf(first.type, width) };
  touch(machine, place, verb === 'load' ? 'read' : 'write');
  if (verb === 'load') return vectorOf(lanesIn(contentsOf(machine, place)));
  remember(machine, place, args[0] ?? opaque);
  return opaque;
};

export const atomic: Builtin = (machine, [pointer, ...operands], [, operation = '']) => {
  if (pointer?.kind !== 'pointer' || pointer.to.kind !== 'memory') return opaque;
  const place = pointer.to;
  if (operation === 'load') return load(machine, place);
  if (/xchg|exchange|compare/.test(operation)) machine.uses.locks |= place.regions[0]?.initial?.source ?? 0n;
  const direction = { inc: 1, add: 1, dec: -1, sub: -1 }[operation];
  if (!direction && operation !== 'store' && operation !== 'init') touch(machine, place, 'read');
  touch(machine, place, direction ? 'count' : 'write');
  const before = asForm(contentsOf(machine, place));
  const operand = operands[operation === 'cmpxchg' ? 1 : 0] ?? constant(1);
  if (!direction) {
    remember(machine, place, operand);
    return asForm(contentsOf(machine, { ...place, offset: anyValue('long') }));
  }
  const { global, local = global } = machine.geometry;
  const turns = elementCount(place.regions[0]?.isLocal ? local : global) * machine.weight;
  const change = multiplyRanges(machine.range(scale(asForm(operand), direction)), [0, turns - 1]);
  const range = machine.range(add(before, within(change, before.scalar, 0n)));
  const result = within(hull(range, machine.range(before)), before.scalar, before.sources | fromVague);
  remember(machine, place, add(result, asForm(operand), direction));
  return result;
};

export const groupCopy: Builtin = (machine, [to, from, count, stride], [, isStrided]) => {
  machine.trace.usesGroups = true;
  const length = asForm(count);
  machine.uses.limit |= length.added;
  const index = within([0, Math.max(0, machine.range(length)[1] - 1)], 'long', length.sources);
  const [target, source] = [to, from].map((end) => {
    if (end?.kind !== 'pointer' || end.to.kind !== 'memory') return undefined;
    const isSpread = isStrided && !end.to.regions[0]?.isLocal;
    return advance(end.to, isSpread ? operate(machine, '*', index, asForm(stride)) : index);
  });
  const value = source ? load(machine, source) : opaque;
  if (target) store(machine, target, value);
  return opaque;
};

function imageName(image: Value | undefined): string {
  return (image?.kind === 'pointer' && image.to.kind === 'memory' && image.to.regions[0]?.arg) || '';
}

export const imageAccess: Builtin = (machine, args, [, verb, channel = 'f']) => {
  const { trace } = machine;
  const isSampled = verb === 'read' && args.length > 2;
  const coordinates = formsIn(args[isSampled ? 2 : 1] ?? opaque);
  if (!machine.isQuiet && machine.isReached) {
    const needs = trace.images.get(imageName(args[0]))?.needs ?? [];
    trace.images.set(imageName(args[0]), { channel, needs });
    if (verb === 'write') machine.noteWrite();
    coordinates.forEach((coordinate, axis) => {
      machine.uses.address |= coordinate.sources;
      machine.uses.offset |= coordinate.added | coordinate.subtracted;
      if (isSampled) return;
      noteReach(machine, coordinate.sources);
      const [low, high] = machine.range(coordinate);
      if (low < 0) machine.fault('negative', coordinate.sources);
      needs[axis] = Math.max(needs[axis] ?? 0, high + 1);
    });
  }
  const type = numericType(channel === 'i' ? 'int' : channel === 'ui' ? 'uint' : 'float', 4);
  return valueOfType(type, (scalar) => within([0, isFloat(scalar) ? 1 - 1e-7 : 99], scalar, 0n));
};

export const imageSize: Builtin = (machine, [image], [, what = '']) => {
  const sizes = machine
    .imageShape(imageName(image))
    .map((size) => constant(size))
    .reverse();
  if (what === 'dim') return vectorOf(sizes.length === 3 ? [...sizes, constant(0)] : sizes);
  return sizes.at({ width: 0, height: 1, depth: 2 }[what] ?? -1) ?? opaque;
};
