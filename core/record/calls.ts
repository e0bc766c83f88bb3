// Calls to the user's functions, which get the context and a ref for each pointer, image and sampler.
import { builtIns } from '../language/built-ins/table';
import type { Declaration, ExpressionOf, FunctionSyntax } from '../source/ast';
import { exactOverload } from '../source/check/calls';
import { findFunction, resolveType, type UnitModel } from '../source/model';
import type { Rewriter } from './rewriter';
import { NotFollowed } from './table';

type Call = ExpressionOf<'call'>;

export function refKindOf(unit: UnitModel, { type }: Declaration): 'pointer' | 'image' | 'sampler' | undefined {
  const resolved = resolveType(unit, type);
  if (resolved.kind === 'pointer' || resolved.kind === 'array') return 'pointer';
  if (resolved.kind !== 'named') return undefined;
  return resolved.name === 'sampler_t' ? 'sampler' : /^image\w+_t$/.test(resolved.name) ? 'image' : undefined;
}

/** The name of a kernel's copy that other kernels call. */
export const calledName = ({ name, isKernel }: FunctionSyntax) => (isKernel ? `clpad_called_${name}` : name);

/** The declaration that a call means, if it is the user's own. */
export function calleeOf({ unit, program }: Rewriter, call: Call): FunctionSyntax | undefined {
  const declared = unit.functionsNamed(call.callee);
  const isBuiltIn = builtIns().has(call.callee);
  if (declared.length === 0 || (isBuiltIn && !findFunction(program.model, call.callee))) return undefined;
  if (!findFunction(program.model, call.callee))
    throw new NotFollowed(`${call.callee}, whose source it does not have`, call.position);
  if (!declared.some(({ attributes }) => attributes.some(({ name }) => name === 'overloadable'))) return declared[0];
  const exact = exactOverload(unit, call);
  return exact ?? (isBuiltIn ? undefined : declared.find(({ parameters }) => parameters.length === call.args.length));
}

export const isOwnCall = (out: Rewriter, call: Call) => calleeOf(out, call) !== undefined;
