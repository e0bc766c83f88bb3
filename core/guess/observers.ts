import { isFloat } from '../data/scalar';
import type { KnownLaunch } from '../plan/guess';
import type { ProgramModel } from '../source/model';
import { elementCount, type ScalarName } from '../types/cl-type';
import type { KernelInfo } from '../types/signature';
import { type DataInput, laneScalars, type ScalarInput } from './inputs';
import { roleByName, soundsLikeOutput, soundsVertical } from './names';
import type { Observer, Settings } from './problem';
import { elementBytes, imageShape } from './shapes';
import { constant, scale, within } from './trace/form';
import { type TracedLaunch, traceKernel } from './trace/interpreter';
import { startOf } from './trace/memory';
import { fromAxis, unionOf } from './trace/sources';
import { type AccessTerm, emptyTrace } from './trace/trace';
import { otherType } from './trace/types';
import { opaque, type Region, valueOfType } from './trace/values';

/** Expressions evaluated for one pass over a body, and for all the passes of one search. */
const stepsPerPass = 40_000;
const stepsPerSearch = 50_000;

function initialContents(input: DataInput, settings: Settings): Region['initial'] {
  const data = settings.data.get(input) ?? { low: 0, high: 1 };
  const facts = { source: input.source, element: input.arg.element };
  if ('step' in data) return { ...facts, range: [0, Infinity], step: data.step };
  return { ...facts, range: [data.low, data.high - (laneScalars(input).every(isFloat) ? 1e-7 : 1)] };
}

function launchOf(kernel: KernelInfo, settings: Settings, known: KnownLaunch): TracedLaunch {
  return {
    geometry: settings.geometry,
    imageShape(name) {
      const arg = kernel.args.find((entry) => entry.name === name);
      return known.shapes[name] ?? (arg?.kind === 'image' ? imageShape(arg.imageKind, settings.sides) : []);
    },
    argument(index, type) {
      const arg = kernel.args[index];
      if (!arg || arg.kind === 'sampler' || arg.kind === 'unsupported') return opaque;
      const lanes = [...settings.numbers].filter(([input]) => input.arg === arg);
      const laneAt = (scalar: ScalarName, offsetBytes: number) => {
        const [input, value = 0] = lanes.find(([lane]) => lane.offsetBytes === offsetBytes) ?? [];
        return { ...constant(value, scalar, input?.source), added: input?.source ?? 0n };
      };
      if (arg.kind === 'value') return valueOfType(type, laneAt);
      const input = [...settings.data.keys()].find((entry) => entry.arg === arg);
      const shape = known.shapes[arg.name];
      const region: Region = {
        arg: arg.name,
        isLocal: arg.kind === 'local',
        sizeBytes: shape && input ? elementCount(shape) * elementBytes(input.arg) : Infinity,
        initial: input && initialContents(input, settings),
        parameterAt: lanes.length > 0 ? laneAt : undefined,
        loaded: new Map(),
      };
      return { kind: 'pointer', to: startOf(region, type.kind === 'pointer' ? type.to : otherType) };
    },
  };
}

export function bodyObserver(model: ProgramModel, kernel: KernelInfo): Observer {
  let steps = 0;
  return {
    observe(settings, mode, known) {
      const trace = traceKernel(model, kernel.name, launchOf(kernel, settings, known), mode, stepsPerPass);
      // Setting a pass up has a cost too.
      steps += trace.steps + 100;
      return trace;
    },
    allowance() {
      const end = steps + stepsPerSearch;
      return () => steps >= end;
    },
  };
}

/** With no body to read, takes each work-item to handle one element of every buffer. */
export function signatureObserver(kernel: KernelInfo, numbers: ScalarInput[]): Observer {
  const extents = numbers.filter(({ name, scalar }) => !isFloat(scalar) && roleByName(name) === 'extent');
  const isFlat = extents.length < 2 && !kernel.args.some((arg) => arg.kind === 'image');
  return {
    allowance: () => () => false,
    observe({ geometry }) {
      const trace = { ...emptyTrace(), writes: true, asksGroupSize: true };
      for (const asked of trace.positions.slice(0, isFlat ? 1 : 2)) asked.add('global_id');
      trace.usesGroups = kernel.staticLocalBytes > 0;
      for (const { name, source } of extents) {
        const axis = !isFlat && soundsVertical(name) ? 1 : 0;
        trace.uses.axisPitch[axis] = (trace.uses.axisPitch[axis] ?? 0n) | source;
      }
      for (const arg of kernel.args) {
        if (arg.kind !== 'buffer') continue;
        let endBytes = elementBytes(arg);
        const terms = geometry.global.flatMap((items, axis): AccessTerm[] => {
          const last = items + (geometry.offset?.[axis] ?? 0) - 1;
          const position = scale(
            within([0, last], 'long', fromAxis(axis), { meaning: 'global', axis }),
            endBytes,
            axis ? fromAxis(0) : 0n,
          );
          endBytes *= last + 1;
          return position.terms.map((term) => ({ ...term, range: term.unknown.range }));
        });
        const kind = !arg.isConst && soundsLikeOutput(arg.name) ? 'write' : 'read';
        const sources = unionOf(geometry.global.map((_, axis) => fromAxis(axis)));
        trace.accesses.set(arg.name, [
          { kind, type: arg.element ?? otherType, endBytes, constantBytes: 0, terms, sources },
        ]);
      }
      return trace;
    },
  };
}
