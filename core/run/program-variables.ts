import type { Declaration, TypeSyntax } from '../source/ast';
import { type ProgramModel, resolveType, type UnitModel } from '../source/model';
import { codeOf } from './kernel-code';

/** An array is where its elements are. */
function storageOf(unit: UnitModel, { type }: Pick<Declaration, 'type'>): TypeSyntax {
  const resolved = resolveType(unit, type);
  return resolved.kind === 'array' ? storageOf(unit, { type: resolved.element }) : resolved;
}

function isChangeable(unit: UnitModel, declaration: Declaration): boolean {
  const type = storageOf(unit, declaration);
  const isSampler = type.kind === 'named' && type.name === 'sampler_t';
  return type.kind !== 'function' && type.space !== 'constant' && !type.isConst && !isSampler;
}

/** Whether these kernels may keep values from one launch to the next, in program-scope or static variables. */
export function usesProgramVariables(model: ProgramModel, kernels: Iterable<string>): boolean {
  return codeOf(model, kernels).some(
    ({ unit, declarations }) =>
      [...unit.variables.values()].some((each) => isChangeable(unit, each)) ||
      declarations.some((each) => storageOf(unit, each).space === 'global' && isChangeable(unit, each)),
  );
}
