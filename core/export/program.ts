import { isUniform } from '../data/columns';
import type { Tolerance } from '../data/results';
import { codecs, viewOf } from '../data/scalar';
import type { DataSource } from '../data/source';
import { type Plan, type PlannedBuffer, writtenBuffers } from '../plan/plan';
import { elementCount, lanesOf } from '../types/cl-type';
import type { SamplerSettings } from '../types/sampler';
import { fileNames, identifiers } from './names';
import { flattened, type HostStep, hostSteps } from './steps';

export const sourceFolder = 'kernels';
const dataFolder = 'data';

export interface HostBuild {
  /** `includes` is text to put before the file's. */
  units: { includes: string; path: string }[];
  flags: string[];
  /** More flags, for NVIDIA's compiler alone. */
  nvidiaFlags: string[];
  deviceName: string;
}

export type HostData =
  | { kind: 'zeros' }
  | { kind: 'ramp'; start: number; step: number }
  | { kind: 'file'; path: string; source: DataSource }
  | { kind: 'buffer'; name: string };

export interface HostBuffer extends Omit<PlannedBuffer, 'init' | 'expect'> {
  init: HostData;
  expect?: { data: HostData; tolerance: Tolerance };
  /** Where `--save` puts it. Only results have one. */
  resultPath?: string;
}

/** All that a generated program does, whatever its language. */
export interface HostProgram extends HostBuild {
  outOfOrder: boolean;
  buffers: HostBuffer[];
  steps: HostStep[];
  kernels: string[];
  samplers: SamplerSettings[];
  /** The ids that steps wait for. */
  ids: string[];
  counters: string[];
  /** The optional parts of a template that the program uses. */
  sections: Record<string, boolean>;
}

/** Only data that the host is sure to make to the last bit. */
function generated(source: DataSource, { type, shape }: PlannedBuffer): HostData | undefined {
  if (source.kind === 'zeros' || (source.kind === 'fill' && source.bytes.every((byte) => byte === 0)))
    return { kind: 'zeros' };
  if (!isUniform(type)) return undefined;
  const lanes = lanesOf(type);
  if (source.kind === 'fill') {
    const view = viewOf(Uint8Array.from(source.bytes));
    const [start, ...rest] = lanes.map(({ scalar, offsetBytes }) => codecs[scalar].read(view, offsetBytes));
    const isPlain = typeof start === 'number' && Number.isFinite(start) && start !== 0;
    return isPlain && rest.every((value) => value === start) ? { kind: 'ramp', start, step: 0 } : undefined;
  }
  if (source.kind !== 'range') return undefined;
  const [start, step] = [Number(source.start), Number(source.step)];
  const span = step * elementCount(shape) * lanes.length;
  return [start, step, span, start + span].every(Number.isSafeInteger) ? { kind: 'ramp', start, step } : undefined;
}

function hostBuffers(plan: Plan): HostBuffer[] {
  const nameOf = fileNames();
  const written = writtenBuffers(plan);
  return plan.buffers.map((buffer) => {
    const { name, init, expect } = buffer;
    const dataOf = (source: DataSource, label: string): HostData =>
      generated(source, buffer) ?? {
        kind: 'file',
        source,
        path: `${dataFolder}/${nameOf(`${label} ${name}`, `${name}${label}.bin`)}`,
      };
    const isResult = written.has(name) || (plan.finalHolders[name] ?? name) !== name;
    return {
      ...buffer,
      init: dataOf(init, ''),
      expect: expect && {
        data: expect.source.kind === 'buffer' ? expect.source : dataOf(expect.source, '.expected'),
        tolerance: expect.tolerance,
      },
      resultPath: isResult ? nameOf(`result ${name}`, `${name}.out.bin`) : undefined,
    };
  });
}

const samplerKey = ({ normalized, addressing, filter }: SamplerSettings) =>
  `${addressing}_${filter}${normalized ? '_normalized' : ''}`;

export function hostProgram(plan: Plan, build: HostBuild): HostProgram {
  const steps = hostSteps(plan);
  const all = flattened(steps);
  const launches = all.filter((step) => step.kind === 'launch');
  const args = launches.flatMap((launch) => launch.args);
  const samplers = new Map(args.filter((arg) => arg.kind === 'sampler').map((arg) => [samplerKey(arg), arg]));
  const ids = all.flatMap(({ id }) => id ?? []);
  return {
    ...build,
    outOfOrder: plan.outOfOrder,
    buffers: hostBuffers(plan),
    steps,
    kernels: [...new Set(launches.map(({ kernel }) => kernel))],
    samplers: [...samplers.values()],
    ids,
    counters: all.flatMap((step) => (step.kind === 'repeat' && step.counter) || []),
    sections: {
      build: build.units.length === 1,
      link: build.units.length > 1,
      nvidia: build.nvidiaFlags.length > 0,
      images: plan.buffers.some(({ image }) => image),
      samplers: samplers.size > 0,
      structs: args.some((arg) => arg.kind === 'value' && arg.type.kind !== 'numeric'),
      swap: all.some(({ kind }) => kind === 'swap'),
      copy: all.some(({ kind }) => kind === 'copy'),
      imageCopy: all.some(({ kind }) => kind === 'copy') && plan.buffers.some(({ image }) => image),
      waits: ids.length > 0,
    },
  };
}

/** The identifiers of one generated program. */
export function programNames() {
  const [sampler, table] = [identifiers('sampler'), identifiers('table')];
  let tableCount = 0;
  return {
    buffer: identifiers('buf'),
    kernel: identifiers('kernel'),
    type: identifiers('type'),
    done: identifiers('done'),
    sampler: (settings: SamplerSettings) => sampler(samplerKey(settings)),
    newTable: (wanted: string) => table(String(tableCount++), wanted),
  };
}

/** Keeps a template's `if NAME` to `end` comments' lines only where the program needs them. */
export const chosenSections = (template: string, { sections }: HostProgram) =>
  template.replace(/^(?:\/\/|#)if (\w+)\r?\n(.*?)^(?:\/\/|#)end\r?\n/gms, (_, name: string, text: string) =>
    sections[name] ? text : '',
  );

export const indented = (lines: string[], indent: string) => lines.map((line) => line && indent + line);

/** Puts a blank line between the groups that have any. */
export const spaced = (...groups: string[][]) =>
  groups.filter((lines) => lines.length > 0).flatMap((lines, at) => (at > 0 ? ['', ...lines] : lines));
