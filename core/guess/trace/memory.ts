import { isFloat } from '../../data/scalar';
import { numericType, type ScalarName } from '../../types/cl-type';
import { cast } from './conversions';
import { rangeOfUnknown } from './facts';
import { add, anyValue, constant, type Form, hull, isConstant, keyOf, plus, scale, within } from './form';
import type { Machine } from './machine';
import { noteAddress } from './patterns';
import { fromAxis, overlaps, type Sources } from './sources';
import type { Access } from './trace';
import type { Type } from './types';
import { either, formsIn, lanesIn, opaque, type Place, type Region, type Value, valueOfType, vectorOf } from './values';

export type MemoryPlace = Extract<Place, { kind: 'memory' }>;

export function startOf(region: Region, type: Type): MemoryPlace {
  return { kind: 'memory', regions: [region], offset: constant(0, 'long'), type };
}

/** The place `count` elements further on. */
export function advance(place: Place, count: Form): Place {
  if (place.kind === 'memory') return { ...place, offset: add(place.offset, count, place.type.sizeBytes) };
  return isConstant(count) && count.constant === 0 ? place : { ...place, path: [[]] };
}

/** Notes how far along each axis the work-items that get here lie. */
export function noteReach(machine: Machine, sources: Sources): void {
  if (machine.mode !== 'reach') return;
  machine.positions.forEach(({ global, group }, axis) => {
    if (!overlaps(sources, fromAxis(axis))) return;
    const size = machine.geometry.local?.[axis];
    const items = size ? (machine.range(group)[1] + 1) * size : machine.range(global)[1] + 1;
    machine.trace.reach[axis] = Math.max(machine.trace.reach[axis] ?? 0, items);
  });
}

export function touch(machine: Machine, place: MemoryPlace, kind: Access['kind'], isClearing?: boolean): void {
  if (machine.isQuiet || !machine.isReached) return;
  const { offset, type } = place;
  const { sources } = offset;
  const [low, high] = machine.range(offset);
  const endBytes = high + type.sizeBytes;
  if (low < 0) machine.fault('negative', sources);
  const strides = [offset.constant, ...offset.terms.map((term) => term.factor)];
  if (type.kind === 'numeric' && strides.some((bytes) => bytes % type.sizeBytes !== 0))
    machine.fault('misaligned', sources);
  for (const region of place.regions) {
    if (machine.mode === 'survey') noteAddress(machine, region, place, kind);
    if (endBytes > region.sizeBytes) machine.fault('overrun', sources, Math.floor(region.sizeBytes / type.sizeBytes));
    if (region.arg === undefined) continue;
    if (!region.isLocal) noteReach(machine, sources);
    if (!region.isLocal && kind !== 'read') machine.noteWrite(isClearing);
    const terms = offset.terms.map((term) => ({ ...term, range: rangeOfUnknown(machine.facts, term.unknown) }));
    const passes = machine.mode === 'count' ? machine.passes() : undefined;
    const accesses = machine.trace.accesses.get(region.arg) ?? [];
    accesses.push({ kind, type, endBytes, constantBytes: offset.constant, terms, sources, isClearing, passes });
    machine.trace.accesses.set(region.arg, accesses);
  }
}

function laneIn({ initial, stored, parameterAt }: Region, scalar: ScalarName, offset: Form): Form {
  if (parameterAt && isConstant(offset)) return parameterAt(scalar, offset.constant);
  if (!initial) return stored ? within(stored.range, scalar, stored.sources) : anyValue(scalar);
  const { element, step, source } = initial;
  const lane = numericType(scalar);
  const isReinterpreted =
    element?.kind === 'numeric' &&
    (isFloat(element.scalar) !== isFloat(scalar) || numericType(element.scalar).sizeBytes !== lane.sizeBytes);
  if (isReinterpreted && initial.range[1] !== 0) return anyValue(scalar, source);
  const range = stored ? hull(initial.range, stored.range) : initial.range;
  const form =
    step && !stored ? scale(offset, step / lane.sizeBytes) : within(range, scalar, source | (stored?.sources ?? 0n));
  return { ...form, scalar, sources: form.sources | source, added: source, subtracted: 0n };
}

const addressKey = (type: Type, offset: Form) =>
  `${type.kind === 'numeric' ? type.name : type.sizeBytes} ${keyOf(offset)}`;

/** What a place in memory may hold. */
export function contentsOf(machine: Machine, { regions, offset, type }: MemoryPlace): Value {
  const key = addressKey(type, offset);
  return regions
    .map((region) => {
      const value =
        region.loaded.get(key) ?? valueOfType(type, (scalar, bytes) => laneIn(region, scalar, plus(offset, bytes)));
      region.loaded.set(key, value);
      return value;
    })
    .reduce((a, b) => either(a, machine.facts, b, machine.facts));
}

/** Adds a value to what a place's regions may hold. */
export function remember(machine: Machine, { regions, offset, type }: MemoryPlace, value: Value): void {
  if (machine.isQuiet) return;
  if (value.kind === 'pointer') machine.trace.isComplete = false;
  for (const region of regions) {
    for (const form of formsIn(value)) {
      const range = machine.range(form);
      const { stored = { range, sources: 0n } } = region;
      region.stored = { range: hull(stored.range, range), sources: stored.sources | form.sources };
    }
    region.loaded.clear();
    if (type.kind === 'numeric' && !isConstant(offset)) region.loaded.set(addressKey(type, offset), value);
  }
}

function pick(machine: Machine, value: Value, indices: number[]): Value {
  const parts = lanesIn(value);
  if (indices.length > 0) return vectorOf(indices.map((index) => parts[index] ?? opaque));
  return parts.reduce((a, b) => either(a, machine.facts, b, machine.facts));
}

export function load(machine: Machine, place: Place): Value {
  if (place.kind === 'variable') {
    const whole = machine.values.get(place.variable) ?? opaque;
    const value = place.path.reduce((part, indices) => pick(machine, part, indices), whole);
    return value.kind === 'opaque' ? valueOfType(place.type, (scalar) => anyValue(scalar)) : value;
  }
  if (place.type.kind === 'array') return { kind: 'pointer', to: { ...place, type: place.type.element } };
  touch(machine, place, 'read');
  return contentsOf(machine, place);
}

function replace(machine: Machine, whole: Value, [indices, ...rest]: number[][], value: Value): Value {
  if (!indices) return value;
  if (whole.kind !== 'parts') return opaque;
  const parts = whole.parts.map((part, index) => {
    if (indices.length === 0) return either(part, machine.facts, replace(machine, part, rest, value), machine.facts);
    if (!indices.includes(index)) return part;
    return replace(
      machine,
      part,
      rest,
      indices.length > 1 ? (lanesIn(value)[indices.indexOf(index)] ?? opaque) : value,
    );
  });
  return { ...whole, parts };
}

export function store(machine: Machine, place: Place, uncast: Value): Value {
  const value = cast(machine, uncast, place.type);
  if (place.kind === 'variable') {
    const whole = machine.values.get(place.variable) ?? opaque;
    machine.values.set(place.variable, replace(machine, whole, place.path, value));
  } else {
    const isZero = (form: Form) => isConstant(form) && form.constant === 0;
    touch(machine, place, 'write', value.kind !== 'opaque' && formsIn(value).every(isZero));
    remember(machine, place, value);
  }
  return value;
}
