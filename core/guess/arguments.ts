import { isFloat } from '../data/scalar';
import type { Json } from '../outcome';
import type { PadData } from '../pad/schema';
import type { ArgGuess } from '../plan/guess';
import { type ClType, lanesOf, type ScalarName } from '../types/cl-type';
import type { KernelArg } from '../types/signature';
import { castScalars } from './casts';
import { type DataInput, laneScalars } from './inputs';
import { soundsLikeOutput } from './names';
import type { Proposal, Problem } from './problem';
import { elementBytes, naturalShape } from './shapes';
import { overlaps } from './trace/sources';

const channelTypes: Record<string, string> = { i: 'SIGNED_INT32', ui: 'UNSIGNED_INT32', h: 'HALF_FLOAT' };

/** Takes the numbers of a value, lane by lane, from the front of `lanes`. */
function valueOf(type: ClType, lanes: number[]): Json {
  if (type.kind === 'array') return Array.from({ length: type.length }, () => valueOf(type.element, lanes));
  if (type.kind === 'struct')
    return Object.fromEntries(type.fields.map((field) => [field.name, valueOf(field.type, lanes)]));
  return type.width === 1 ? (lanes.shift() ?? 0) : lanes.splice(0, type.width);
}

/** Undefined for an output, which starts as zeros. */
function initOf({ survey }: Problem, { trace, data }: Proposal, input: DataInput, seed: number): PadData | undefined {
  const { arg } = input;
  const accesses = trace.accesses.get(arg.name) ?? survey.accesses.get(arg.name) ?? [];
  const writes = accesses.filter(({ kind }) => kind === 'write');
  const firstRead = accesses.findIndex(({ kind }) => kind === 'read');
  const written = new Set(accesses.slice(0, firstRead).map((access) => access.kind === 'write' && access.endBytes));
  const isInput = accesses.some(({ kind, endBytes }) => kind === 'read' && !written.has(endBytes));
  const isUnseen = accesses.length === 0 || !trace.isComplete;
  const steers = overlaps(input.source, survey.uses.address | survey.uses.repeat) && firstRead >= 0;
  if (!isInput && !steers && !(isUnseen && writes.length === 0 && !soundsLikeOutput(arg.name))) {
    // Zeros written over zeros would show nothing.
    const onlyClears = writes.length > 0 && accesses.every((access) => access.isClearing);
    return onlyClears ? { random: [1, 2], seed } : undefined;
  }
  const values = data.get(input) ?? { low: 0, high: 1 };
  if ('step' in values) return { range: [0, values.step] };
  const isOneValue =
    values.high - values.low === 1 && !laneScalars(input).some(isFloat) && arg.element?.kind !== 'struct';
  return isOneValue ? { fill: values.low } : { random: [values.low, values.high], seed };
}

/** The data for bytes that are given the type that the body casts them to. Zeros stay, since they keep indices safe. */
function initAs(scalar: ScalarName, bytes: PadData, seed: number): PadData {
  return bytes.fill === 0 ? bytes : { random: [0, isFloat(scalar) ? 1 : 100], seed };
}

export function guessArgument(
  problem: Problem,
  proposal: Proposal,
  arg: KernelArg,
  seed: number,
): ArgGuess | undefined {
  const shape = problem.known.shapes[arg.name] ?? naturalShape(problem, proposal, arg);
  const lanes = [...proposal.numbers].filter(([input]) => input.arg === arg).map(([, value]) => value);
  switch (arg.kind) {
    case 'value':
      return { kind: 'value', value: valueOf(arg.valueType, lanes) };
    case 'sampler':
      return { kind: 'value', value: { normalized: false, addressing: 'clamp_to_edge', filter: 'nearest' } };
    case 'local': {
      const [count = 1] = shape;
      return { kind: 'value', value: arg.element ? { count } : { bytes: count * elementBytes(arg) } };
    }
    case 'image': {
      const channel = problem.survey.images.get(arg.name)?.channel ?? 'f';
      const image = { order: 'RGBA', channelType: channelTypes[channel] ?? 'FLOAT' };
      const init: PadData = { random: [0, channel.endsWith('i') ? 100 : 1], seed };
      return { kind: 'buffer', shape, image, ...(arg.access !== 'write' && { init }) };
    }
    case 'buffer': {
      if (arg.element && lanes.length > 0 && !problem.known.shapes[arg.name])
        return { kind: 'buffer', shape: [lanes.length / lanesOf(arg.element).length], init: { values: lanes } };
      const input = problem.buffers.find((entry) => entry.arg === arg);
      const init = input && initOf(problem, proposal, input, seed);
      const [cast, ...others] = castScalars(problem.survey, arg);
      const castInit = init && cast && others.length === 0 && initAs(cast, init, seed);
      return {
        kind: 'buffer',
        shape,
        ...(init && { init }),
        ...(castInit && { castInit }),
        ...(!arg.element && { type: 'float' }),
      };
    }
    case 'unsupported':
      return undefined;
  }
}
