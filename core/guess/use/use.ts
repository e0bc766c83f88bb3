import type { ArgUse } from '../../plan/guess';
import type { Declaration, FunctionSyntax } from '../../source/ast';
import { findFunction, type ProgramModel } from '../../source/model';
import { flowOf, read, untouched, updated, written, type Flow, type Origins, type PointerUse } from './flow';

/** What a built-in does through the pointer or image at one position. */
function builtinUse(name: string, index: number): PointerUse | undefined {
  if (/^(vloada?(_half)?\d*|read_image[a-z]+|atomic_load(_explicit)?)$/.test(name)) return read;
  if (/^(vstorea?(_half)?\d*(_rt[enpz])?|write_image[a-z]+|atomic_(init|store(_explicit)?))$/.test(name))
    return written;
  if (/^(fract|frexp|lgamma_r|modf|remquo|sincos)$/.test(name)) return written;
  if (/^atom(ic)?_/.test(name) && index === 0) return updated;
  if (/^async_work_group_(strided_)?copy$/.test(name)) return index === 0 ? written : read;
  return /^(prefetch|get_image_\w+)$/.test(name) ? untouched : undefined;
}

/** The parameters, and any other origin, that can reach these variables through assignments. */
function sourcesOf(flow: Flow, parameters: Declaration[], origins: Origins): Origins {
  const reached = new Set(origins);
  for (const variable of reached)
    for (const origin of (variable && flow.assigned.get(variable)) ?? []) reached.add(origin);
  return [...reached].filter((variable) => !variable || parameters.includes(variable));
}

function parameterUse(flow: Flow, parameters: Declaration[], parameter: Declaration): PointerUse | undefined {
  const [certain, possible] = [{ ...untouched }, { ...untouched }];
  for (const { origins, use, isOptional } of flow.uses) {
    const sources = sourcesOf(flow, parameters, origins);
    if (!sources.includes(parameter)) continue;
    // A pointer that goes where it cannot be followed may be both read and written.
    for (const total of use && !isOptional && sources.length === 1 ? [certain, possible] : [possible]) {
      total.reads ||= use?.reads ?? true;
      total.writes ||= use?.writes ?? true;
    }
  }
  const isSettled = certain.reads === possible.reads && certain.writes === possible.writes;
  return isSettled && flow.isUnderstood ? certain : undefined;
}

/** Says which kernels have a load or a store through which arguments. One under a flag is not certain. */
export function createArgUse(model: ProgramModel): ArgUse {
  const flows = new Map<FunctionSyntax, Flow | undefined>();

  function follow(name: string, callerUnit: number, pick: (parameters: Declaration[]) => Declaration | undefined) {
    const found = findFunction(model, name, callerUnit);
    const unit = found && model.units[found.unit];
    if (!found || !unit) return undefined;
    const { definition } = found;
    if (unit.functions.filter((other) => other.name === name && other.isDefinition).length > 1) return undefined;
    if (!flows.has(definition)) {
      flows.set(definition, undefined);
      const calleeUse = (callee: string, index: number): PointerUse | undefined =>
        findFunction(model, callee, found.unit)
          ? follow(callee, found.unit, (parameters) => parameters[index])
          : builtinUse(callee, index);
      flows.set(definition, flowOf(unit, definition, calleeUse));
    }
    const [flow, parameter] = [flows.get(definition), pick(definition.parameters)];
    return flow && parameter && parameterUse(flow, definition.parameters, parameter);
  }

  return (kernel, arg) => follow(kernel, 0, (parameters) => parameters.find(({ name }) => name === arg));
}
