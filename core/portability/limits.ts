// What this device allows and others do not. A size that CLPad guessed is never held against the user.
import { formatBytes, formatCount } from '../format';
import type { Position } from '../outcome';
import type { FormLaunchStep } from '../plan/form';
import type { LaunchStep, PlannedBuffer } from '../plan/plan';
import { storageOf } from '../run/kernel-code';
import type { Note } from '../run/report';
import type { Declaration } from '../source/ast';
import { elementCount } from '../types/cl-type';
import type { KernelInfo } from '../types/signature';
import type { KernelCode } from './calls';

/** The least that OpenCL 1.2 guarantees, and for groups what common GPUs have, since OpenCL guarantees only 1. */
const portable = {
  constantBytes: 65_536,
  constantArgs: 8,
  localBytes: 32_768,
  groupItems: 256,
  groupDepth: 64,
  argumentBytes: 1024,
  readImages: 128,
  writtenImages: 8,
  samplers: 16,
  imageSide: 8192,
  volumeSide: 2048,
  bufferBytes: 2 ** 32,
};

const nvidia = { localBytes: 49_152, groupItems: 1024 };
const pointerBytes = 8;

export interface LimitedLaunch {
  code: KernelCode;
  kernel: KernelInfo;
  step: LaunchStep;
  /** Says which of the step's settings are guesses. */
  shown?: FormLaunchStep;
  buffers: readonly PlannedBuffer[];
  /** The device's own limit, up to which the guesser fills a buffer whose size it cannot tell. */
  constantBufferBytes: number;
}

interface Excess {
  message: string;
  position?: Position;
  buffer?: string;
}

const bytesText = (bytes: number) => `${formatCount(bytes)} bytes`;
const sizesText = (sizes: readonly number[]) => sizes.map(formatCount).join(' × ');

const parameterAt = ({ code }: LimitedLaunch, at: number) => code.functions[0]?.definition.parameters[at]?.position;

/** The buffers and images whose sizes the user gave, or that follow from sizes that the user gave. */
function sizedArguments(launch: LimitedLaunch) {
  const { step, kernel, buffers, shown, constantBufferBytes } = launch;
  const isSized = !shown?.global.guessed || shown.args.some(({ arg, field }) => arg.kind === 'value' && !field.guessed);
  return step.args.flatMap((planned, at) => {
    const buffer = planned.kind === 'buffer' && buffers.find(({ name }) => name === planned.buffer);
    const arg = kernel.args[at];
    if (!buffer || !arg) return [];
    const isConstant = arg.kind === 'buffer' && arg.space === 'constant';
    const isFilled =
      isConstant && buffer.sizeBytes + buffer.type.sizeBytes > Math.min(constantBufferBytes, 4 * 2 ** 20);
    return !buffer.shapeGuessed || (isSized && !isFilled)
      ? { arg, buffer, isConstant, position: parameterAt(launch, at) }
      : [];
  });
}

/** The `constant` variables that a kernel may read. */
function constantVariables({ functions }: KernelCode) {
  const sizes = new Map<Declaration, number>();
  for (const { unit, declarations, expressions } of functions) {
    const named = expressions.flatMap(
      (each) => (each.kind === 'name' && !each.local && unit.variables.get(each.name)) || [],
    );
    for (const variable of new Set([...declarations, ...named]))
      if (storageOf(unit, variable).space === 'constant')
        sizes.set(variable, unit.layoutOf(variable.type)?.sizeBytes ?? 0);
  }
  return [...sizes].map(([{ name, position }, bytes]) => ({ name, position, bytes }));
}

function constantExcesses(launch: LimitedLaunch): Excess[] {
  const { name, args } = launch.kernel;
  const buffers = sizedArguments(launch).filter(({ isConstant }) => isConstant);
  const parts = [
    ...buffers.map(({ arg, buffer, position }) => ({ name: arg.name, position, bytes: buffer.sizeBytes })),
    ...constantVariables(launch.code),
  ].sort((a, b) => b.bytes - a.bytes);
  const [largest] = parts;
  const total = parts.reduce((sum, { bytes }) => sum + bytes, 0);
  const limit = `the ${bytesText(portable.constantBytes)} that OpenCL guarantees and NVIDIA GPUs have`;
  const excesses: Excess[] = [];
  if (largest && total > portable.constantBytes) {
    const what =
      largest.bytes > portable.constantBytes
        ? `${largest.name} takes ${bytesText(largest.bytes)} of constant memory`
        : `${name} uses ${bytesText(total)} of constant memory in all`;
    excesses.push({
      position: largest.position,
      message: `${what}, more than ${limit}. Pass ${largest.name} as a global const pointer.`,
    });
  }
  const constants = [...args.keys()].filter((at) => args[at]?.kind === 'buffer' && args[at].space === 'constant');
  const firstOver = constants[portable.constantArgs];
  if (firstOver !== undefined) {
    const message = `${name} has ${constants.length} constant arguments. OpenCL guarantees ${portable.constantArgs}, and NVIDIA GPUs allow 9. Make some of them global const pointers.`;
    excesses.push({ position: parameterAt(launch, firstOver), message });
  }
  return excesses;
}

function localExcesses(launch: LimitedLaunch): Excess[] {
  const { code, kernel, step, shown } = launch;
  const given = step.args.flatMap((arg, at) =>
    arg.kind === 'local' && !shown?.args[at]?.field.guessed
      ? { position: parameterAt(launch, at), bytes: arg.sizeBytes }
      : [],
  );
  const total = given.reduce((sum, { bytes }) => sum + bytes, kernel.staticLocalBytes);
  if (total <= portable.localBytes) return [];
  const declared = code.functions.flatMap(({ unit, declarations }) =>
    declarations
      .filter((each) => storageOf(unit, each).space === 'local')
      .map(({ position, type }) => ({ position, bytes: unit.layoutOf(type)?.sizeBytes ?? 0 })),
  );
  const [largest] = [...given, ...declared].sort((a, b) => b.bytes - a.bytes);
  const others =
    total > nvidia.localBytes
      ? `, and NVIDIA GPUs have ${bytesText(nvidia.localBytes)}`
      : ", which is all that Apple's GPUs and many phones have";
  const message = `${kernel.name} uses ${bytesText(total)} of local memory. OpenCL guarantees ${bytesText(portable.localBytes)}${others}.`;
  return [{ position: largest?.position, message }];
}

function groupExcesses({ kernel, step: { global, local }, shown }: LimitedLaunch): Excess[] {
  if (!local || shown?.local.guessed) return [];
  const items = elementCount(local);
  const group = `${kernel.name} has groups of ${sizesText(local)}${local.length > 1 ? `, or ${formatCount(items)},` : ''} work-items.`;
  const messages = [
    items > portable.groupItems &&
      (items > nvidia.groupItems
        ? `${group} Common GPUs allow at most ${formatCount(nvidia.groupItems)}, and many only ${portable.groupItems}.`
        : `${group} Many AMD, Intel and mobile GPUs allow only ${portable.groupItems}.`),
    (local[2] ?? 1) > portable.groupDepth &&
      `${group} NVIDIA GPUs allow only ${portable.groupDepth} in the third dimension.`,
    global.some((size, axis) => size % (local[axis] ?? 1) !== 0) &&
      `The global size ${sizesText(global)} is not a multiple of the group size ${sizesText(local)}. Devices without non-uniform groups, such as all those of OpenCL 1.2, refuse that.`,
  ];
  return messages.flatMap((message) => (message ? { message } : []));
}

function argumentExcesses({ kernel: { name, args } }: LimitedLaunch): Excess[] {
  const bytes = args.reduce((sum, arg) => sum + (arg.kind === 'value' ? arg.valueType.sizeBytes : pointerBytes), 0);
  const images = args.filter((arg) => arg.kind === 'image');
  const counts = [
    ['images to read', images.filter(({ access }) => access === 'read').length, portable.readImages],
    ['images to write', images.filter(({ access }) => access !== 'read').length, portable.writtenImages],
    ['samplers', args.filter(({ kind }) => kind === 'sampler').length, portable.samplers],
  ] as const;
  const messages = [
    bytes > portable.argumentBytes &&
      `The arguments of ${name} take ${bytesText(bytes)}, and OpenCL guarantees ${bytesText(portable.argumentBytes)}. Pass a large struct in a buffer.`,
    ...counts.map(
      ([what, count, limit]) => count > limit && `${name} takes ${count} ${what}, and OpenCL 1.2 guarantees ${limit}.`,
    ),
    images.some(({ access }) => access === 'readWrite') &&
      `${name} takes a read_write image. OpenCL 1.2 has none, and neither has NVIDIA's driver.`,
  ];
  return messages.flatMap((message) => (message ? { message } : []));
}

function sizeExcesses(launch: LimitedLaunch): Excess[] {
  return sizedArguments(launch).flatMap(({ buffer: { name, image, shape, sizeBytes }, position }) => {
    const limitOf = (axis: number) =>
      image?.kind === 'image3d_t' || (axis === 0 && image?.kind.includes('array'))
        ? portable.volumeSide
        : portable.imageSide;
    const axis = image ? shape.findIndex((size, at) => size > limitOf(at)) : -1;
    const message =
      axis >= 0
        ? `The image ${name} has the shape ${sizesText(shape)}. OpenCL 1.2 guarantees only ${formatCount(limitOf(axis))} where it has ${formatCount(shape[axis] ?? 0)}.`
        : sizeBytes > portable.bufferBytes &&
          `${name} takes ${formatBytes(sizeBytes)}. Many GPUs allow one buffer only a quarter of their memory, or ${formatBytes(portable.bufferBytes)}.`;
    return message ? { message, position, buffer: name } : [];
  });
}

export function limitNotes(launch: LimitedLaunch): Note[] {
  const kernelAt = launch.code.functions[0]?.definition.position;
  return [constantExcesses, localExcesses, groupExcesses, argumentExcesses, sizeExcesses]
    .flatMap((find) => find(launch))
    .map(({ position = kernelAt, ...note }) => ({
      kind: 'other-devices',
      kernel: launch.kernel.name,
      ...position,
      ...note,
    }));
}
