import type { Declaration } from '../source/ast';
import type { ProgramModel, UnitModel } from '../source/model';
import { codeOf, storageOf } from './kernel-code';

function isChangeable(unit: UnitModel, declaration: Declaration): boolean {
  const type = storageOf(unit, declaration);
  const isSampler = type.kind === 'named' && type.name === 'sampler_t';
  return type.kind !== 'function' && type.space !== 'constant' && !type.isConst && !isSampler;
}

/** Whether these kernels may keep values from one launch to the next, in program-scope or static variables. */
export function usesProgramVariables(model: ProgramModel, kernels: Iterable<string>): boolean {
  const code = codeOf(model, kernels);
  const units = new Set(code.map(({ unit }) => unit));
  return (
    [...units].some((unit) => [...unit.variables.values()].some((each) => isChangeable(unit, each))) ||
    code.some(({ unit, declarations }) =>
      declarations.some((each) => each.specifiers?.includes('static') && isChangeable(unit, each)),
    )
  );
}
