import { decodeLanes } from '../data/encode';
import { evaluate, type Scope } from '../expr/evaluate';
import { formatBytes } from '../format';
import { type Json, type PadPath, Refusal } from '../outcome';
import type { PadStep } from '../pad/schema';
import { nearestName, offerChoices, own } from '../text';
import { lanesOf, sizeOf } from '../types/cl-type';
import type { KernelArg, KernelInfo } from '../types/signature';
import { describeBuffer, type MemoryArg, type SettledBuffer } from './buffer-table';
import type { LaunchGuess } from './guess';
import { knownLaunch, type SettledArg } from './known-launch';
import { cannotLaunch, checkLaunch, unevenGroups } from './launch-limits';
import type { LaunchStep, PlannedArg, Touch } from './plan';
import { noteBuffer } from './plan-buffers';
import { addNote, type Planning } from './planning';
import { padFix, reading, refuseAt } from './refuse';
import { type Counters, wholeNumbers, withCounters } from './scope';
import { ambiguousKernel, type Placed } from './select';
import { planValue, typedValue } from './values';

/** A step's arguments by name, however it lists them. */
export function argsByName({ args = {} }: PadStep, kernel: KernelInfo): Record<string, Json> {
  if (!Array.isArray(args)) return args;
  return Object.fromEntries(args.map((value, index) => [kernel.args[index]?.name ?? String(index), value]));
}

function kernelOf({ value: step, path }: Placed<PadStep>, { kernels, selection }: Planning): KernelInfo {
  const names = kernels.map(({ name }) => name);
  const name = step.kernel ?? selection.defaultKernel;
  if (name === undefined) throw ambiguousKernel(names);
  const kernel = kernels.find((candidate) => candidate.name === name);
  if (kernel) return kernel;
  const nearest = names.length === 1 ? names[0] : nearestName(name, names);
  const fixes = nearest ? [padFix(`Launch ${nearest}`, [...path, 'kernel'], nearest)] : [];
  throw refuseAt(
    [...path, 'kernel'],
    `The pad launches "${name}", which is no kernel of the program. ${offerChoices(name, names)}`,
    ...fixes,
  );
}

function checkArgNames({ value: step, path }: Placed<PadStep>, kernel: KernelInfo): void {
  const names = kernel.args.map(({ name }) => name);
  if (Array.isArray(step.args) && step.args.length > names.length) {
    throw refuseAt(
      [...path, 'args'],
      `${kernel.name} takes ${names.length} arguments (${names.join(', ')}), and the pad gives ${step.args.length}.`,
    );
  }
  const stray = Object.keys(argsByName(step, kernel)).find((name) => !names.includes(name));
  if (stray === undefined) return;
  const strayPath = [...path, 'args', stray];
  const message = `The pad sets "${stray}", which is no argument of ${kernel.name}. ${offerChoices(stray, names)}`;
  throw refuseAt(strayPath, message, padFix(`Remove ${stray} from the pad`, strayPath));
}

function touchOf(arg: MemoryArg, buffer: SettledBuffer, kernel: KernelInfo, { guesser }: Planning): Touch {
  if (arg.kind === 'image') {
    return {
      buffer: buffer.name,
      reads: arg.access !== 'write',
      writes: arg.access !== 'read',
      certain: arg.access !== 'readWrite',
    };
  }
  const use = guesser.use(kernel.name, arg.name);
  const isReadOnly = buffer.declared?.access === 'read';
  if (use?.writes && isReadOnly) {
    const path = [...buffer.path, 'access'];
    throw refuseAt(
      path,
      `${buffer.name} has "access": "read", and ${kernel.name} writes to it. Allow writing.`,
      padFix('Allow writing', path),
    );
  }
  return {
    buffer: buffer.name,
    ...(use ?? { reads: true, writes: !arg.isConst && !isReadOnly }),
    certain: use !== undefined,
  };
}

function checkBinding(arg: MemoryArg, buffer: SettledBuffer, planning: Planning): void {
  const { device } = planning;
  if (arg.kind === 'image') {
    if (!device.hasImages)
      throw cannotLaunch(buffer.path, `${arg.name} is an image, and this device has none. Choose another device.`);
    return;
  }
  const sizeBytes = sizeOf(buffer);
  if (arg.space === 'constant' && sizeBytes > device.constantBufferBytes) {
    throw cannotLaunch(
      [...buffer.path, 'shape'],
      `${describeBuffer(buffer)} takes ${formatBytes(sizeBytes)}, and the device's limit for a constant argument is ${formatBytes(device.constantBufferBytes)}. Make it smaller, or make ${arg.name} a global pointer.`,
    );
  }
  const { element } = arg;
  if (element?.kind !== 'numeric' || buffer.type.kind !== 'numeric') return;
  const casts = planning.table.castsOf(arg);
  if (casts.includes(buffer.type.scalar) || (casts.length > 1 && buffer.isCast)) return;
  if (element.scalar === buffer.type.scalar) {
    if (casts.length !== 1 || !buffer.declared?.shape || buffer.declared.type) return;
    const message = `${buffer.name} holds ${element.name}, so its shape and data count bytes, and the kernel casts them to ${casts[0]}. Give it "type": "${casts[0]}" to count those.`;
    return addNote(planning, { kind: 'reinterpreted', buffer: buffer.name, message });
  }
  const message = `${buffer.name} holds ${buffer.type.name}, and the argument ${arg.name} points to ${element.name}: the kernel sees the same bytes, not converted values.`;
  addNote(planning, { kind: 'reinterpreted', buffer: buffer.name, message });
}

/** What the pad and the command line say about each argument, before any guess. */
function settleArgs(placed: Placed<PadStep>, kernel: KernelInfo, counters: Counters, scope: Scope, planning: Planning) {
  const { table, overrides, selection, usedSettings } = planning;
  const written = argsByName(placed.value, kernel);
  return kernel.args.map((arg): SettledArg & { path: PadPath; given?: Json } => {
    const { name } = arg;
    const path = [...placed.path, 'args', name];
    const value = own(written, name);
    if (arg.kind === 'unsupported') {
      throw cannotLaunch(
        path,
        `${kernel.name} cannot be launched because of its argument ${name} (${arg.type}): ${arg.reason}.`,
      );
    }
    if (arg.kind === 'buffer' && value === null) return { arg, path, planned: { name, kind: 'null' }, given: null };
    if (arg.kind === 'buffer' || arg.kind === 'image') {
      if (value === undefined || value === name) return { arg, path, buffer: name };
      if (typeof value !== 'string')
        throw refuseAt(path, `The argument ${name} (${arg.type}) takes a buffer's name, not ${JSON.stringify(value)}.`);
      if (table.has(value)) return { arg, path, buffer: value };
      const declare = padFix(`Declare the buffer ${value}`, table.pathOf(value), {});
      throw refuseAt(
        path,
        `The argument ${name} is "${value}", which is no buffer. ${table.names.length > 0 ? offerChoices(value, table.names) : 'Declare it in "buffers".'}`,
        declare,
      );
    }
    const typed = arg.kind === 'value' && !selection.vars.has(name) ? own(overrides.set, name) : undefined;
    if (typed !== undefined) usedSettings.add(name);
    const isVar = arg.kind === 'value' && (selection.vars.has(name) || counters.has(name));
    const given = typed === undefined ? (value === undefined && isVar ? name : value) : typedValue(typed, arg);
    if (given === undefined) return { arg, path };
    if (isVar && typed === undefined && typeof given === 'number' && own(overrides.set, name) !== undefined) {
      const message = `--set ${name} changed the var ${name}, and not the argument of ${kernel.name}, which the pad sets to ${given}.`;
      addNote(planning, { kind: 'not-set', message });
    }
    const label = `${typed === undefined ? 'The argument' : '--set'} ${name} (${arg.type})`;
    return { arg, path, given, planned: reading(path, () => planValue(arg, given, scope), label) };
  });
}

const scalarOf = (planned?: PlannedArg) =>
  planned?.kind === 'value' && lanesOf(planned.type).length === 1
    ? decodeLanes(planned.bytes, planned.type, 1)[0]
    : undefined;

/** The size of a `local` argument as the pad has it, with any expression worked out. */
function roomOf(planned: PlannedArg, arg: KernelArg, given: Json | undefined): Json | undefined {
  if (planned.kind !== 'local' || arg.kind !== 'local') return undefined;
  const isCounted = typeof given === 'object' && given !== null && 'count' in given;
  return isCounted ? { count: planned.sizeBytes / (arg.element?.sizeBytes ?? 1) } : { bytes: planned.sizeBytes };
}

export function planLaunch(placed: Placed<PadStep>, counters: Counters, planning: Planning): LaunchStep {
  const scope = withCounters(planning.scope, counters);
  const { value: step, path } = placed;
  const { overrides, table, resolved, device } = planning;
  const kernel = kernelOf(placed, planning);
  checkArgNames(placed, kernel);

  const sizesOf = (key: 'global' | 'local' | 'offset', typed?: string[]) => {
    const sources = typed ?? step[key];
    return sources && wholeNumbers(sources, [...path, key], scope, key === 'offset' ? 0 : 1, typed && `--${key}`);
  };
  const known = {
    global: sizesOf('global', overrides.global),
    local: sizesOf('local', overrides.local),
    offset: sizesOf('offset'),
  };
  const settled = settleArgs(placed, kernel, counters, scope, planning);
  const guess = (): LaunchGuess => {
    const earlier = planning.guesses.get(path.join('\0'));
    if (earlier) return earlier;
    const made = planning.guesser.guess(kernel, knownLaunch(known, settled, table), device);
    planning.guesses.set(path.join('\0'), made);
    for (const note of made.notes ?? []) addNote(planning, note);
    return made;
  };

  const global = known.global ?? guess().global;
  const fitting = (local?: number[]) =>
    local?.length === global.length && global.every((size, axis) => size % (local[axis] ?? 1) === 0)
      ? local
      : undefined;
  const local = known.local ?? kernel.requiredGroupSize?.slice(0, global.length) ?? fitting(guess().local);
  // A range that the user gave is launched exactly as given.
  const offset = known.offset ?? (known.global ? undefined : guess().offset);
  resolved.note([...path, 'offset'], offset, !known.offset);
  resolved.note([...path, 'global'], global, !known.global);
  resolved.note([...path, 'local'], local, !known.local && !kernel.requiredGroupSize);

  const args = settled.map(({ arg, path: argPath, buffer, planned, given }): PlannedArg => {
    if (planned) {
      resolved.note(argPath, scalarOf(planned) ?? roomOf(planned, arg, given) ?? given);
      return planned;
    }
    if (arg.kind === 'buffer' || arg.kind === 'image') {
      const bound = reading(argPath, () => table.bind(buffer ?? arg.name, arg, () => guess().args[arg.name]));
      resolved.note(argPath, bound.name);
      noteBuffer(planning, bound);
      checkBinding(arg, bound, planning);
      return { name: arg.name, kind: 'buffer', ...touchOf(arg, bound, kernel, planning) };
    }
    const guessed = guess().args[arg.name];
    if (guessed?.kind !== 'value' || arg.kind === 'unsupported')
      throw new Error(`No value was guessed for ${arg.name}`);
    resolved.note(argPath, guessed.value, true);
    return reading(argPath, () => planValue(arg, guessed.value, scope), `The guess for ${arg.name} (${arg.type})`);
  });

  const amount = (key: 'bytes' | 'flops') => {
    const source = step[key];
    if (source === undefined) return undefined;
    return reading([...path, key], () => {
      const value = Number(evaluate(source, scope));
      if (value >= 0 && Number.isFinite(value)) return value;
      throw new Refusal(`it is ${value}, and must be a finite number that is not negative.`);
    });
  };
  const launch: LaunchStep = {
    kind: 'launch',
    path,
    id: step.id,
    after: step.after ?? [],
    kernel: kernel.name,
    global,
    local,
    offset,
    args,
    bytes: amount('bytes'),
    flops: amount('flops'),
    timed: step.timed ?? true,
  };
  checkLaunch(launch, kernel, device);
  const uneven = planning.mayHaveUnevenGroups ? undefined : unevenGroups(launch, overrides.global ?? step.global);
  if (uneven) throw uneven;
  return launch;
}
