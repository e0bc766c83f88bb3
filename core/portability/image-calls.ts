// The reads and writes of images in a kernel, each with its image and its sampler, followed through helpers.
import type { FunctionCode } from '../run/kernel-code';
import type { Declaration, Expression } from '../source/ast';
import { numericOf } from '../source/check/types';
import { bindingOf, type UnitModel } from '../source/model';
import { isFloat } from '../data/scalar';
import { addressingModes, filterModes, type SamplerSettings } from '../types/sampler';
import { type Call, isBuiltIn, type KernelCode } from './calls';

/** Where an image or a sampler comes from: an argument of the kernel, by its place, or `CLK_` flags. */
type Origin = { arg: number } | { flags: string[]; name?: string };

type Bindings = Map<Declaration, Origin | undefined>;

export interface ImageCall {
  call: Call;
  operation: 'read' | 'write';
  /** The function's suffix: `f`, `h`, `i` or `ui`. */
  channel: string;
  /** The place of the kernel's argument. */
  image?: number;
  sampler?: Origin;
  hasIntegerCoordinates: boolean;
}

const imageFunction = /^(read|write)_image(f|h|i|ui)$/;
const maxDepth = 32;

function originOf(
  unit: UnitModel,
  expression: Expression | undefined,
  bindings: Bindings,
  depth = 0,
): Origin | undefined {
  if (!expression || depth > maxDepth) return undefined;
  const of = (part?: Expression) => originOf(unit, part, bindings, depth + 1);
  if (expression.kind === 'cast') return of(expression.operand);
  if (expression.kind === 'binary' && (expression.operator === '|' || expression.operator === '+')) {
    const [left, right] = [of(expression.left), of(expression.right)];
    return left && right && 'flags' in left && 'flags' in right
      ? { flags: [...new Set([...left.flags, ...right.flags])] }
      : undefined;
  }
  if (expression.kind !== 'name') return undefined;
  const binding = bindingOf(unit, expression);
  if (!binding)
    return /^CLK_(NORMALIZED|ADDRESS|FILTER)_/.test(expression.name) ? { flags: [expression.name] } : undefined;
  if (!('type' in binding)) return of(binding.value);
  if (binding.isParameter) return bindings.get(binding);
  const type = unit.typeOf(expression);
  // A sampler cannot be assigned to.
  const isFixed = type?.isConst || type?.space === 'constant' || (type?.kind === 'named' && type.name === 'sampler_t');
  const origin = isFixed ? of(binding.init) : undefined;
  return origin && 'flags' in origin ? { ...origin, name: binding.name } : origin;
}

const kernelBindings = ({ definition }: FunctionCode): Bindings =>
  new Map(definition.parameters.map((parameter, arg) => [parameter, { arg }]));

const isHandle = ({ unit }: FunctionCode, arg: Expression) => {
  const type = unit.typeOf(arg);
  return !type || (type.kind === 'named' && /^(image|sampler_t)/.test(type.name)) || arg.kind === 'binary';
};

const helperBindings = (caller: FunctionCode, call: Call, helper: FunctionCode, bindings: Bindings): Bindings =>
  new Map(
    helper.definition.parameters.map((parameter, at) => {
      const arg = call.args[at];
      return [parameter, arg && isHandle(caller, arg) ? originOf(caller.unit, arg, bindings) : undefined];
    }),
  );

function imageCallOf({ unit }: FunctionCode, call: Call, bindings: Bindings): ImageCall | undefined {
  const [, operation, channel = ''] = imageFunction.exec(call.callee) ?? [];
  if ((operation !== 'read' && operation !== 'write') || !isBuiltIn(unit, call)) return undefined;
  const [first, second, third] = call.args;
  const image = originOf(unit, first, bindings);
  const sampler = operation === 'read' && third ? originOf(unit, second, bindings) : undefined;
  const coordinates = sampler && third && numericOf(unit, unit.typeOf(third));
  const hasIntegerCoordinates = !!coordinates && !isFloat(coordinates.scalar);
  return {
    call,
    operation,
    channel,
    image: image && 'arg' in image ? image.arg : undefined,
    sampler,
    hasIntegerCoordinates,
  };
}

/** A call in a helper is listed once for each set of images and samplers that the helper is given. */
export function findImageCalls(code: KernelCode): ImageCall[] {
  const [kernel] = code.functions;
  if (!kernel || !code.builtInCalls.some(({ callee }) => imageFunction.test(callee))) return [];
  const found: ImageCall[] = [];
  const seen = new Set<string>();
  const visit = (inside: FunctionCode, bindings: Bindings) => {
    const key = JSON.stringify([code.functions.indexOf(inside), ...bindings.values()]);
    if (seen.has(key)) return;
    seen.add(key);
    for (const call of inside.expressions.filter((each) => each.kind === 'call')) {
      const helper = code.helperOf(inside.unit, call);
      if (helper) visit(helper, helperBindings(inside, call, helper, bindings));
      else found.push(...[imageCallOf(inside, call, bindings) ?? []].flat());
    }
  };
  visit(kernel, kernelBindings(kernel));
  return found;
}

/** A call as it is when these calls of helpers lead to it. */
export function imageCallThrough(code: KernelCode, through: readonly Call[], call: Call): ImageCall | undefined {
  let [inside] = code.functions;
  if (!inside) return undefined;
  let bindings = kernelBindings(inside);
  for (const step of through) {
    const helper = code.helperOf(inside.unit, step);
    if (!helper) return undefined;
    [inside, bindings] = [helper, helperBindings(inside, step, helper, bindings)];
  }
  return imageCallOf(inside, call, bindings);
}

export const addressingFlag = (mode: SamplerSettings['addressing']) => `CLK_ADDRESS_${mode.toUpperCase()}`;

/** Undefined when two flags set the same thing, which compilers read in different ways. */
export function settingsOfFlags(flags: readonly string[]): SamplerSettings | undefined {
  const kinds = flags.map((flag) => flag.split('_')[1]);
  if (new Set(kinds).size < kinds.length) return undefined;
  return {
    normalized: flags.includes('CLK_NORMALIZED_COORDS_TRUE'),
    addressing: addressingModes.find((mode) => flags.includes(addressingFlag(mode))) ?? 'none',
    filter: filterModes.find((mode) => flags.includes(`CLK_FILTER_${mode.toUpperCase()}`)) ?? 'nearest',
  };
}
