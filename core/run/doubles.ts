// A compiler that has no doubles, or has not been asked for them, may read `0.1` as `0.1f` and say nothing.
import type { Diagnostic } from '../build/report';
import type { DeviceTraits } from '../device/device';
import type { Position } from '../outcome';
import type { Plan } from '../plan/plan';
import type { TypeSyntax } from '../source/ast';
import { type ProgramModel, resolveType, type UnitModel } from '../source/model';
import { codeOf, type FunctionCode } from './kernel-code';

export const hasDoubles = ({ extensions }: DeviceTraits) => extensions.some((name) => /^cl_(khr|amd)_fp64$/.test(name));

/** Clang's warning. */
export const isAboutCutLiteral = ({ message }: Diagnostic) => message.includes('casting to single precision');

/** Before OpenCL C 1.2, doubles need a pragma. Compilers differ in what they do without it. */
export function lacksDoublePragma(model: ProgramModel, flags: readonly string[]): boolean {
  if (!/^-cl-std=CL1\.[01]$/i.test(flags.findLast((flag) => flag.startsWith('-cl-std=')) ?? '')) return false;
  const enables = /^OPENCL EXTENSION cl_(khr|amd)_fp64 ?: ?enable/;
  return model.units.some(({ preprocessed }) => !preprocessed.pragmas.some(({ text }) => enables.test(text)));
}

function holdsDouble(unit: UnitModel, written: TypeSyntax, seen = new Set<unknown>()): boolean {
  const type = resolveType(unit, written);
  if (type.kind === 'pointer') return holdsDouble(unit, type.to, seen);
  if (type.kind === 'array') return holdsDouble(unit, type.element, seen);
  if (type.kind !== 'record') return type.kind === 'named' && /^double\d*$/.test(type.name);
  return !seen.has(type.fields) && type.fields.some((field) => holdsDouble(unit, field.type, seen.add(type.fields)));
}

/** Where a function first asks for a double by name. */
function doubleIn({ unit, definition, declarations, expressions }: FunctionCode): Position | undefined {
  const casts = expressions.filter((each) => each.kind === 'cast' || each.kind === 'vector');
  const typed = [
    { type: definition.returns, position: definition.position },
    ...definition.parameters,
    ...declarations,
  ];
  return [...typed, ...casts].find(({ type }) => holdsDouble(unit, type))?.position;
}

/**
 * For a compiler that cuts double literals to float. Code that asks for doubles and does not get them has failed.
 * Code in floats only rounds sooner, and gets a note.
 */
export function cutDoubles(
  model: ProgramModel,
  kernels: Iterable<string>,
  device: DeviceTraits,
): Pick<Plan, 'findings' | 'notes'> {
  const remedy = hasDoubles(device)
    ? 'Put "#pragma OPENCL EXTENSION cl_khr_fp64 : enable" at the top of the file.'
    : 'This device has no doubles (cl_khr_fp64): write floats, such as 0.5f, or use another device.';
  const code = codeOf(model, kernels);
  const expressions = code.flatMap((each) => [...each.expressions, ...each.constants]);
  const literals = expressions.filter((each) => each.kind === 'number').filter((each) => each.scalar === 'double');
  const literal = literals.find(({ value }) => Math.fround(value) !== value) ?? literals[0];
  const asked = code.map(doubleIn).find(Boolean);
  const { file, line, column } = literal?.position ?? asked ?? {};
  if (asked && (literal || !hasDoubles(device))) {
    const what = literal ? `${literal.text} and every other double literal` : 'every double';
    const message = `The kernel asks for doubles, but the compiler cut ${what} to a float. ${remedy}`;
    return { findings: [{ kind: 'doubles-cut', file, line, column, message }], notes: [] };
  }
  if (!literal) return { findings: [], notes: [] };
  const message = `The results may be wrong, although the program built: ${literal.text} is a double, and was cut to a float like every literal without an f. ${remedy}`;
  return { findings: [], notes: [{ kind: 'build-error', file, line, column, message }] };
}
