import { isFloat } from '../../data/scalar';
import { numericType, parseNumericType } from '../../types/cl-type';
import { extreme, operate } from './arithmetic';
import { both, oneOf, truthOf } from './compare';
import { cast, convert, rounded } from './conversions';
import { add, anyValue, constant, type Form, plus, rangeOfType, scale, within } from './form';
import { laneFunctions } from './lane-builtins';
import type { Builtin, Machine } from './machine';
import { store } from './memory';
import { atomic, groupCopy, imageAccess, imageSize, vectorAccess } from './memory-builtins';
import { fromAxis, fromGroup, fromVague } from './sources';
import { asForm, byLane, formsIn, lanesIn, opaque, sourcesOfValues, type Value, valueOfType } from './values';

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
    const whole = round && isFloat(lane.scalar) && !isFloat(scalar) ? rounded(machine, lane, round) : lane;
    const kept = saturates ? extreme(machine, extreme(machine, whole, constant(low), -1), constant(high), 1) : whole;
    return convert(machine, kept, scalar);
  });
};

const reinterpretation: Builtin = (machine, [value = opaque], [, name = '']) => {
  const type = parseNumericType(name) ?? numericType('int');
  const lanes = formsIn(value);
  const keepsValue =
    lanes.length === type.width && lanes.every((lane) => isFloat(lane.scalar) === isFloat(type.scalar));
  return keepsValue
    ? cast(machine, value, type)
    : valueOfType(type, (scalar) => anyValue(scalar, sourcesOfValues([value])));
};

const geometric: Builtin = (machine, args, [name]) => {
  const [a = [], b = []] = args.map(formsIn);
  if (name !== 'dot') return within([0, Infinity], 'float', sourcesOfValues(args) | fromVague);
  const products = a.map((lane, index) => operate(machine, '*', lane, asForm(b[index])));
  return products.length > 0 ? products.reduce((sum, product) => operate(machine, '+', sum, product)) : opaque;
};

const groupFunction: Builtin = (machine, args) => {
  machine.trace.usesGroups = true;
  return anyValue(formsIn(args[0] ?? opaque)[0]?.scalar ?? 'uint', sourcesOfValues(args));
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
  const sources = sourcesOfValues(args);
  if (formsIn(first).length === 0) return opaque;
  return byLane([first], (lane) => {
    if (isFloat(lane.scalar)) machine.countFlops(1);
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
