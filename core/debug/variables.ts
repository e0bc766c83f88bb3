// The variables at one step, worked out by replaying the changes before it.
import type { Variable } from './program';
import { type Step, type Trace, variablesIn } from './trace';
import { isPointerType, recordedPointerBytes, type Value } from './values';

export interface VariableState extends Value {
  variable: Variable;
  known: Uint8Array;
}

/** Those in scope at `step`, in the order of their declarations, as they are when `moment` is about to run. */
export function variablesAt(
  { program, changes }: Trace,
  step: Step,
  moment: Pick<Step, 'changeCount'> = step,
): VariableState[] {
  const states = new Map<number, VariableState>();
  const names = new Set<string>();
  for (const number of variablesIn(program, step.point.scope)) {
    const variable = program.variables[number];
    if (!variable || names.has(variable.name)) continue;
    names.add(variable.name);
    const { type, isShared } = variable;
    const size = isShared ? 0 : isPointerType(type) ? recordedPointerBytes : type.sizeBytes;
    states.set(number, { variable, type, bytes: new Uint8Array(size), known: new Uint8Array(size) });
  }
  for (const { variable, offset, length, bytes } of changes.slice(0, moment.changeCount)) {
    const state = states.get(variable);
    if (!state || offset < 0 || offset >= state.bytes.length) continue;
    if (bytes) state.bytes.set(bytes.subarray(0, state.bytes.length - offset), offset);
    state.known.fill(bytes ? 1 : 0, offset, offset + length);
  }
  return [...states.values()].reverse();
}

/** The innermost call first. Each is at the step that it is making. */
export function callStack(step: Step): Step[] {
  return step.frame.caller ? [step, ...callStack(step.frame.caller)] : [step];
}
