import { createGuesser } from '../../../core/guess/guesser';
import { byName } from '../../../core/guess/problem';
import { integerOf, resolveType } from '../../../core/source/model';
import { parseNumericType } from '../../../core/types/cl-type';
import { imageKinds } from '../../../core/types/signature';
import { loadModel } from '../../../native-bridge/common/source/load-model';
import { readProject } from '../../../native-bridge/common/program/project';
import { planLaunch } from '../../../native-bridge/worker/prepare';
import { unitOf } from '../source/support';
import { givenKernels } from './given-kernels';
import { cases } from './kernels';

export const device = {
  maxGroupSize: 1024,
  maxItemSizes: [1024, 1024, 64],
  localBytes: 49152,
  constantBufferBytes: 65536,
  maxAllocationBytes: 2 ** 31,
  extensions: [],
  hasImages: true,
} as any;

function typeOf(unit, syntax) {
  const type = resolveType(unit, syntax);
  if (type.kind !== 'record') return parseNumericType(type.name);
  const fields = type.fields.map((field, index) => ({
    name: field.name,
    offsetBytes: 4 * index,
    type: typeOf(unit, field.type),
  }));
  return { kind: 'struct', name: 'struct', fields, sizeBytes: 4 * fields.length };
}

function argOf(unit, { name, type }) {
  if (imageKinds.includes(type.name))
    return { name, kind: 'image', imageKind: type.name, access: type.access ?? 'read' };
  if (type.name === 'sampler_t') return { name, kind: 'sampler' };
  if (type.kind !== 'pointer') return { name, kind: 'value', valueType: typeOf(unit, type) };
  const { space, isConst } = type.to;
  return { name, kind: space === 'local' ? 'local' : 'buffer', space, isConst, element: typeOf(unit, type.to) };
}

/** The last kernel of a source as a driver would describe it, for structs of four-byte fields. */
export async function kernelOf(source: string) {
  const model = await loadModel([unitOf(source)]);
  const [unit] = model.units;
  const { name, parameters, attributes } = unit.functions.findLast((entry) => entry.isKernel);
  const required = attributes.find((attribute) => attribute.name === 'reqd_work_group_size');
  const kernel: any = {
    name,
    args: parameters.map((parameter) => argOf(unit, parameter)),
    requiredGroupSize: required?.args.map((size) => integerOf(unit, size)),
    maxGroupSize: 1024,
    staticLocalBytes: 0,
  };
  return { model, kernel };
}

/** The last kernel of a source, planned with a pad made of `settings`. */
export async function preparedFor(source: string, settings = {}, traits = device): Promise<any> {
  const { model, kernel } = await kernelOf(source);
  const pad = JSON.stringify({ version: 1, sources: ['k.cl'], ...settings });
  const project: any = readProject('/k.clpad.json', { has: () => false, read: () => pad } as any);
  const args = kernel.args.map((arg) => ({ type: 'any', ...arg }));
  const kernels = [{ ...kernel, args, maxGroupSize: traits.maxGroupSize }];
  const built: any = { model, report: { kernels, diagnostics: [] } };
  return { project, built, planned: await planLaunch(project, built, traits) };
}

export const sourceOf = (name: string): string => cases[name]?.source ?? givenKernels[name];

export async function launchFor(source: string, known = {}, { hasBody = true, limits = {} } = {}) {
  const { model, kernel } = await kernelOf(source);
  const { guess } = createGuesser(hasBody ? model : undefined);
  return guess({ ...kernel, ...limits }, { scalars: byName(), shapes: byName(), ...known }, device);
}

/** A guess, flattened: a scalar gives its value, a buffer its shape, and `init` holds the data. */
export async function guessFor(source: string, known = {}, options = {}) {
  const { args, global, local, offset } = await launchFor(source, known, options);
  const each = (pick) => Object.fromEntries(Object.entries(args).map(([name, arg]) => [name, pick(arg)]));
  return {
    global,
    local,
    offset,
    ...each((arg) => arg.shape ?? arg.value),
    init: each((arg) => arg.init),
    image: each((arg) => arg.image),
  } as any;
}
