// What one work-item knows for certain: integers that follow from its position and its arguments, and nothing from memory.
import { decodeLanes } from '../data/encode';
import { isFloat } from '../data/scalar';
import type { LaunchStep, PlannedBuffer } from '../plan/plan';
import { converted } from '../source/check/numbers';
import type { Constant } from '../source/literal';
import { type ClType, numericType, type ScalarName } from '../types/cl-type';
import type { Call } from './calls';

/** A vector or an array by index, or a struct by field. A part that is missing is not known. */
export type Parts = ReadonlyMap<string | number, Value>;

/** `event` is the copy that made it. Undefined stands for any value that is not known. */
export type Value =
  Constant | { parts: Parts } | { event: Call; serial: number } | { image: PlannedBuffer } | undefined;

export const numberIn = (value: Value) => (value && 'scalar' in value ? value : undefined);
export const partsIn = (value: Value) => (value && 'parts' in value ? value.parts : undefined);

export function integerIn(value: Value): number | undefined {
  const number = numberIn(value);
  return number && Number(number.value);
}

export const integer = (value: number | undefined, scalar: ScalarName = 'ulong'): Constant | undefined =>
  value === undefined ? undefined : converted({ scalar, value: BigInt(value) }, scalar);

export const listOf = (values: Value[]): Value => ({ parts: new Map(values.entries()) });

const maxArrayParts = 64;

function valueOfBytes(type: ClType, bytes: Uint8Array): Value {
  if (type.kind === 'struct')
    return {
      parts: new Map(
        type.fields.map((field) => [field.name, valueOfBytes(field.type, bytes.subarray(field.offsetBytes))]),
      ),
    };
  if (type.kind === 'array' || type.width > 1) {
    const [element, length] =
      type.kind === 'array' ? [type.element, type.length] : [numericType(type.scalar), type.width];
    const known = Math.min(length, maxArrayParts);
    return listOf(
      Array.from({ length: known }, (_, at) => valueOfBytes(element, bytes.subarray(at * element.sizeBytes))),
    );
  }
  const [value = 0] = decodeLanes(bytes, type, 1);
  return isFloat(type.scalar) ? undefined : { scalar: type.scalar, value: BigInt(value) };
}

/** A launch, with the values of its arguments in order. */
export interface KnownLaunch {
  step: LaunchStep;
  values: Value[];
}

export function knownLaunchOf(step: LaunchStep, buffers: readonly PlannedBuffer[]): KnownLaunch {
  const values = step.args.map((arg): Value => {
    if (arg.kind === 'value') return valueOfBytes(arg.type, arg.bytes);
    const image = arg.kind === 'buffer' && buffers.find((each) => each.name === arg.buffer && each.image);
    return image ? { image } : undefined;
  });
  return { step, values };
}

/** `item` counts from the launch's first work-item. A driver that picks the group leaves what depends on it unknown. */
function positionValue(name: string, { global, local, offset }: LaunchStep, item: readonly number[], axis: number) {
  const [size, side, at] = axis < global.length ? [global[axis] ?? 1, local?.[axis], item[axis] ?? 0] : [1, 1, 0];
  if (name === 'global_id') return at + (offset?.[axis] ?? 0);
  if (name === 'global_offset') return offset?.[axis] ?? 0;
  if (name === 'global_size') return size;
  if (side === undefined) return undefined;
  if (name === 'local_id') return at % side;
  if (name === 'group_id') return Math.floor(at / side);
  if (name === 'num_groups') return Math.ceil(size / side);
  if (name === 'enqueued_local_size') return side;
  return name === 'local_size' ? Math.min(side, size - (at - (at % side))) : undefined;
}

function imageValue(name: string, { shape, image }: PlannedBuffer): Value {
  const [width, height, depth] = shape.toReversed().map((size) => integer(size, 'int'));
  if (name === 'dim')
    return image?.kind.startsWith('image2d') ? listOf([width, height]) : listOf([width, height, depth]);
  return name === 'width' ? width : name === 'height' ? height : name === 'depth' ? depth : undefined;
}

/** The result of a built-in, before it is converted to the call's type. */
export function builtInValue({ callee }: Call, args: Value[], step: LaunchStep, item: readonly number[]): Value {
  const [first] = args;
  if (callee === 'get_work_dim') return integer(step.global.length);
  if (first && 'image' in first) return imageValue(callee.replace(/^get_image_/, ''), first.image);
  if (/^convert_u?(int|long)\d*$/.test(callee)) return first;
  const lanes = [...(partsIn(first)?.values() ?? [])].map(integerIn);
  if ((callee === 'any' || callee === 'all') && lanes.length > 0 && !lanes.includes(undefined))
    return integer(Number(lanes[callee === 'any' ? 'some' : 'every']((lane = 0) => lane < 0)));
  const [a, b, c] = args.map(integerIn);
  if (a === undefined) return undefined;
  if (callee.startsWith('get_')) return integer(positionValue(callee.slice('get_'.length), step, item, a));
  // Outside this range the results depend on the overload, or on the device.
  const isSmall = (value?: number): value is number => value !== undefined && value >= 0 && value < 2 ** 23;
  if (!isSmall(a) || !isSmall(b)) return undefined;
  if (callee === 'min' || callee === 'max') return integer(Math[callee](a, b));
  if (callee === 'mul24') return integer(a * b);
  return callee === 'mad24' && isSmall(c) ? integer(a * b + c) : undefined;
}
