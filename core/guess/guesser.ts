import type { DeviceTraits } from '../device/device';
import type { Json } from '../outcome';
import type { ArgGuess, ArgUse, GuessLaunch, KnownLaunch, LaunchGuess } from '../plan/guess';
import { elementCount, lanesOf, scalars, type ClType } from '../types/cl-type';
import type { KernelInfo } from '../types/signature';
import { realByName, roleByName, soundsLikeOutput } from './names';

function valueOf(type: ClType, name: string, extent: number): Json {
  if (type.kind === 'array') return Array.from({ length: type.length }, () => valueOf(type.element, name, extent));
  if (type.kind === 'struct')
    return Object.fromEntries(type.fields.map((field) => [field.name, valueOf(field.type, field.name, extent)]));
  const { family, bytes } = scalars[type.scalar];
  const byRole = { extent, pitch: extent, offset: 0, increment: 1, flag: 0, small: 3, other: 1 };
  const value =
    family === 'float' ? realByName(name) : Math.min(byRole[roleByName(name) ?? 'other'], 2 ** (8 * bytes - 1) - 1);
  return type.width === 1 ? value : Array.from({ length: type.width }, () => value);
}

function guessFromSignature(kernel: KernelInfo, known: KnownLaunch, device: DeviceTraits): LaunchGuess {
  const extents = kernel.args.filter((arg) => arg.kind === 'value' && roleByName(arg.name) === 'extent');
  const knownShape = Object.values(known.shapes).sort((a, b) => elementCount(a) - elementCount(b))[0];
  const required = kernel.requiredGroupSize;
  const isFlat = extents.length < 2 && !kernel.args.some((arg) => arg.kind === 'image') && (required?.[1] ?? 1) === 1;
  const dimensions = known.global?.length ?? known.local?.length ?? ((required?.[2] ?? 1) > 1 ? 3 : isFlat ? 1 : 2);
  const extent =
    extents.map((arg) => known.scalars[arg.name]).find((value) => value !== undefined) ??
    (knownShape && Math.floor(elementCount(knownShape) ** (1 / dimensions))) ??
    known.global?.[0] ??
    (dimensions === 1 ? 1024 : 64);
  const hasLocal = kernel.staticLocalBytes > 0 || kernel.args.some((arg) => arg.kind === 'local');
  const sides = Array.from({ length: dimensions }, (_, axis) => known.global?.[axis] ?? Math.max(1, extent));
  const groupSide = Math.floor(Math.min(64, kernel.maxGroupSize) ** (1 / dimensions));
  const divisorOf = (size: number, side: number): number => (size % side ? divisorOf(size, side - 1) : side);
  const local =
    known.local ??
    required?.slice(0, dimensions) ??
    (hasLocal ? sides.map((size) => divisorOf(size, groupSide)) : undefined);
  const global =
    known.global ?? sides.map((size, axis) => Math.ceil(size / (local?.[axis] ?? 1)) * (local?.[axis] ?? 1));
  const shape = global.map((size, axis) => Math.max(size + (known.offset?.[axis] ?? 0), extent)).reverse();

  const args: Record<string, ArgGuess> = {};
  kernel.args.forEach((arg, index) => {
    const random = (high: number) => ({ init: { random: [0, high] as [number, number], seed: index + 1 } });
    if (arg.kind === 'value') {
      args[arg.name] = { kind: 'value', value: known.scalars[arg.name] ?? valueOf(arg.valueType, arg.name, extent) };
    } else if (arg.kind === 'sampler') {
      args[arg.name] = { kind: 'value', value: { normalized: false, addressing: 'clamp_to_edge', filter: 'nearest' } };
    } else if (arg.kind === 'local') {
      const count = elementCount(local ?? []);
      args[arg.name] = { kind: 'value', value: arg.element ? { count } : { bytes: 16 * count } };
    } else if (arg.kind === 'image') {
      const rank = { image1d_t: 1, image1d_array_t: 2, image2d_t: 2, image2d_array_t: 3, image3d_t: 3 }[arg.imageKind];
      args[arg.name] = {
        kind: 'buffer',
        shape: known.shapes[arg.name] ?? [4, 4, ...shape].slice(-rank),
        image: { order: 'RGBA', channelType: 'FLOAT' },
        ...(arg.access === 'write' ? {} : random(1)),
      };
    } else if (arg.kind === 'buffer') {
      const limitBytes = arg.space === 'constant' ? device.constantBufferBytes : device.maxAllocationBytes;
      const limit = Math.floor(limitBytes / (arg.element?.sizeBytes ?? 4));
      const isReal = !arg.element || lanesOf(arg.element).every((lane) => scalars[lane.scalar].family === 'float');
      args[arg.name] = {
        kind: 'buffer',
        shape: known.shapes[arg.name] ?? (elementCount(shape) > limit ? [limit] : shape),
        ...(arg.element ? {} : { type: 'float' }),
        ...(!arg.isConst && soundsLikeOutput(arg.name) ? {} : random(isReal ? 1 : Math.max(1, Math.min(extent, 100)))),
      };
    }
  });
  return { global, ...(local && { local }), args };
}

/** Proposes launches for the kernels of one program. */
export function createGuesser(): { guess: GuessLaunch; use: ArgUse } {
  return { guess: guessFromSignature, use: () => undefined };
}
