import { elementCount, numericType, parseNumericType } from '../../types/cl-type';
import { convert, extreme, operate, rounded } from './arithmetic';
import { both, oneOf, truthOf } from './compare';
import {
  add,
  anyValue,
  constant,
  hull,
  isReal,
  multiplyRanges,
  plus,
  rangeOfType,
  scale,
  within,
  type Form,
} from './form';
import type { Machine } from './machine';
import { laneFunctions } from './maths';
import { advance, build, cast, contentsOf, load, noteReach, remember, store, touch } from './memory';
import { fromAxis, fromGroup, fromVague } from './sources';
import { arrayOf } from './types';
import { asForm, byLane, formsIn, lanesIn, opaque, vectorOf, type Value } from './values';

type Builtin = (machine: Machine, args: Value[], match: string[]) => Value;

const sourcesOf = (args: Value[]) => args.flatMap(formsIn).reduce((sources, form) => sources | form.sources, 0n);

const workItem: Builtin = (machine, [dimension], [, what]) => {
  const { trace, geometry, mode } = machine;
  const axis = machine.range(asForm(dimension))[1];
  const position = machine.positions[axis];
  if (!position) return anyValue('ulong');
  if (what?.endsWith('_id')) trace.positions[axis]?.add(what);
  if (!what?.startsWith('global')) trace.usesGroups = true;

  const [items, size, offset] = [geometry.global[axis] ?? 1, geometry.local?.[axis] ?? 1, geometry.offset?.[axis] ?? 0];
  const unsigned = (form: Form): Form => ({ ...form, scalar: 'ulong' });
  switch (what) {
    case 'global_id': {
      const isGrouped = geometry.local && mode !== 'survey';
      return unsigned(
        plus(isGrouped ? add(position.local, scale(position.group, size, fromGroup)) : position.global, offset),
      );
    }
    case 'local_id':
      return unsigned(position.local);
    case 'group_id':
      return unsigned(position.group);
    case 'global_size':
      return constant(items, 'ulong', fromAxis(axis));
    case 'global_offset':
      return constant(offset, 'ulong');
    case 'num_groups':
      return constant(Math.ceil(items / size), 'ulong', fromAxis(axis) | fromGroup);
    default:
      trace.asksGroupSize = true;
      return constant(size, 'ulong', fromGroup);
  }
};

const linearId: Builtin = (machine, _, [, scope]) => {
  const ask = (what: string, axis: number) => asForm(workItem(machine, [constant(axis)], ['', `${scope}_${what}`]));
  const used = machine.mode === 'survey' ? [0] : [...machine.geometry.global.keys()].reverse();
  return used.reduce((id, axis) => add(scale(id, ask('size', axis).constant), ask('id', axis)), constant(0, 'ulong'));
};

const conversion: Builtin = (machine, [value = opaque], [, name = '', saturates, rounding]) => {
  const scalar = parseNumericType(name)?.scalar ?? 'int';
  const [low, high] = rangeOfType(scalar);
  const round = { _rte: Math.round, _rtp: Math.ceil, _rtn: Math.floor }[rounding ?? ''];
  return byLane([value], (lane) => {
    const whole = round && isReal(lane.scalar) && !isReal(scalar) ? rounded(machine, lane, round) : lane;
    const kept = saturates ? extreme(machine, extreme(machine, whole, constant(low), -1), constant(high), 1) : whole;
    return convert(machine, kept, scalar);
  });
};

const reinterpretation: Builtin = (machine, [value = opaque], [, name = '']) => {
  const type = parseNumericType(name) ?? numericType('int');
  const lanes = formsIn(value);
  const keepsValue = lanes.length === type.width && lanes.every((lane) => isReal(lane.scalar) === isReal(type.scalar));
  return keepsValue ? cast(machine, value, type) : build(type, (scalar) => anyValue(scalar, sourcesOf([value])));
};

const vectorAccess: Builtin = (machine, args, [, verb, aligned, digits]) => {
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

const atomic: Builtin = (machine, [pointer, ...operands], [, operation = '']) => {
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

const groupCopy: Builtin = (machine, [to, from, count, stride], [, isStrided]) => {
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

const imageAccess: Builtin = (machine, args, [, verb, channel = 'f']) => {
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
  return build(type, (scalar) => within([0, isReal(scalar) ? 1 - 1e-7 : 99], scalar, 0n));
};

const imageSize: Builtin = (machine, [image], [, what = '']) => {
  const sizes = machine
    .imageShape(imageName(image))
    .map((size) => constant(size))
    .reverse();
  if (what === 'dim') return vectorOf(sizes.length === 3 ? [...sizes, constant(0)] : sizes);
  return sizes.at({ width: 0, height: 1, depth: 2 }[what] ?? -1) ?? opaque;
};

const geometric: Builtin = (machine, args, [name]) => {
  const [a = [], b = []] = args.map(formsIn);
  if (name !== 'dot') return within([0, Infinity], 'float', sourcesOf(args) | fromVague);
  const products = a.map((lane, index) => operate(machine, '*', lane, asForm(b[index])));
  return products.length > 0 ? products.reduce((sum, product) => operate(machine, '+', sum, product)) : opaque;
};

const groupFunction: Builtin = (machine, args) => {
  machine.trace.usesGroups = true;
  return anyValue(formsIn(args[0] ?? opaque)[0]?.scalar ?? 'uint', sourcesOf(args));
};

const builtins: [RegExp, Builtin][] = [
  [/^get_(?:enqueued_)?((?:global|local|group)_(?:id|size|offset)|num_groups)$/, workItem],
  [/^get_(global|local)_linear_id$/, linearId],
  [/^get_work_dim$/, (machine) => constant(machine.geometry.global.length, 'uint')],
  [/^(barrier$|work_group_|sub_group_|get_\w*sub_group)/, groupFunction],
  [/^convert_([a-z]+\d*)(_sat)?(_rt[enpz])?$/, conversion],
  [/^as_([a-z]+\d*)$/, reinterpretation],
  [/^v(load|store)(a)?(?:_half)?(\d*)(?:_rt[enpz])?$/, vectorAccess],
  [/^atom(?:ic)?_(?:fetch_)?(?!work_item)([a-z]+)/, atomic],
  [/^async_work_group_(strided_)?copy$/, groupCopy],
  [/^(read|write)_image(f|i|ui|h)$/, imageAccess],
  [/^get_image_(width|height|depth|dim|array_size)$/, imageSize],
  [/^(?:dot|(?:fast_)?(?:length|distance))$/, geometric],
  [
    /^(any|all)$/,
    (machine, [value = opaque], [name]) =>
      lanesIn(value)
        .map((lane) => truthOf(machine, lane))
        .reduce(name === 'any' ? oneOf : both),
  ],
  [
    /^(?:is(nan|inf|finite|normal)|signbit)$/,
    (_, [value = opaque]) => byLane([value], (lane) => within([0, 1], 'int', lane.sources)),
  ],
  [/^(prefetch|printf|wait_group_events)$/, () => opaque],
];

/** A function that the analysis does not know gives any value, and may write through its pointers. */
const unknownFunction: Builtin = (machine, args) => {
  for (const arg of args) if (arg.kind === 'pointer') store(machine, arg.to, opaque);
  const [first = opaque] = args;
  const sources = sourcesOf(args);
  if (formsIn(first).length === 0) return opaque;
  return byLane([first], (lane) => {
    if (isReal(lane.scalar)) machine.countFlops(1);
    return anyValue(lane.scalar, sources);
  });
};

function findBuiltin(name: string): (machine: Machine, args: Value[]) => Value {
  const plainName = name.replace(/^(native|half|fast)_/, '');
  const apply = Object.hasOwn(laneFunctions, plainName) ? laneFunctions[plainName] : undefined;
  if (apply) return (machine, args) => byLane(args, (a = anyValue('int'), b = a, c = a) => apply(machine, a, b, c));
  for (const [pattern, builtin] of builtins) {
    const match = pattern.exec(name);
    if (match) return (machine, args) => builtin(machine, args, match);
  }
  return (machine, args) => unknownFunction(machine, args, []);
}

const found = new Map<string, ReturnType<typeof findBuiltin>>();

export function callBuiltin(machine: Machine, name: string, args: Value[]): Value {
  const builtin = found.get(name) ?? findBuiltin(name);
  found.set(name, builtin);
  return builtin(machine, args);
}
