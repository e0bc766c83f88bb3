import { builtIns } from '../../language/built-ins/table';
import { type NumericType, numericType, parseNumericType, type ScalarName, scalars } from '../../types/cl-type';
import type { ExpressionOf, FunctionSyntax, TypeSyntax } from '../ast';
import { builtInTypeNames } from '../keywords';
import { qualified, resolveType, type UnitModel, unqualified } from '../model';
import { commonScalar } from './numbers';
import { named, numericOf, pointeeOf, truthType, valueType, vectorType, withoutAtomic } from './types';

type Args = (TypeSyntax | undefined)[];

/** Whether two types are the same, apart from their own qualifiers. */
function isSameType(unit: UnitModel, a?: TypeSyntax, b?: TypeSyntax, depth = 0): boolean {
  if (a?.kind === 'pointer' && b?.kind === 'pointer') {
    const [x, y] = [resolveType(unit, a.to), resolveType(unit, b.to)];
    return depth < 16 && (x.space ?? 'private') === (y.space ?? 'private') && isSameType(unit, x, y, depth + 1);
  }
  if (a?.kind === 'record') return b?.kind === 'record' && a.fields === b.fields;
  const nameOf = (type?: TypeSyntax) => numericOf(unit, type)?.name ?? (type?.kind === 'named' ? type.name : undefined);
  return nameOf(a) !== undefined && nameOf(a) === nameOf(b);
}

const takesExactly = (unit: UnitModel, { parameters }: FunctionSyntax, types: Args) =>
  parameters.length === types.length &&
  parameters.every(({ type }, index) => isSameType(unit, valueType(resolveType(unit, type)), types[index]));

/** The user's function whose parameters are the types of a call's arguments. */
export function exactOverload(unit: UnitModel, { callee, args }: ExpressionOf<'call'>): FunctionSyntax | undefined {
  const types = args.map((arg) => valueType(unit.typeOf(arg)));
  return unit.functionsNamed(callee).find((overload) => takesExactly(unit, overload, types));
}

/** Of overloads, the one whose parameters are the arguments' own types, unless all give the same type anyway. */
function ownResult(unit: UnitModel, overloads: readonly FunctionSyntax[], args: () => Args): TypeSyntax | undefined {
  const resultOf = (overload: FunctionSyntax) => unqualified(resolveType(unit, overload.returns));
  const overloadable = overloads.filter(({ attributes }) => attributes.some(({ name }) => name === 'overloadable'));
  if (overloadable.length === 0) return overloads[0] && resultOf(overloads[0]);
  const types = args();
  const fitting = overloadable.filter(({ parameters }) => parameters.length === types.length);
  const exact = fitting.find((overload) => takesExactly(unit, overload, types));
  const [first, ...others] = (exact ? [exact] : fitting).map(resultOf);
  return others.every((other) => isSameType(unit, first, other)) ? first : undefined;
}

/** The words of the built-ins' declarations that stand for any fitting type. */
const genericWord = /\b(gentype|floatn|(atomic_)?T)\b/;

/** No built-in takes these, so they are promoted. To a compiler, `signed char` is not `char`. */
const hasNoOverloads = (type?: TypeSyntax) =>
  type?.kind === 'named' && (type.name === 'bool' || (type.name === 'char' && !!type.spelling));

/** The type that a built-in's `gentype` stands for in one call. */
function genericType(unit: UnitModel, name: string, parameters: string[], args: Args): NumericType | undefined {
  const isAtomic = /^atom(ic)?_/.test(name);
  const given = args.filter((_, index) => isAtomic || genericWord.test(parameters[index] ?? ''));
  const pointee = pointeeOf(unit, given[0]);
  if (pointee) return numericOf(unit, withoutAtomic(pointee));
  const numerics = given
    .filter((type) => type?.kind !== 'pointer')
    .map((type) => (hasNoOverloads(type) ? numericType('int') : numericOf(unit, type)));
  const vector = numerics.find((type) => type && type.width > 1);
  if (vector || numerics.includes(undefined)) return vector;
  const all = numerics.flatMap((type) => type?.scalar ?? []);
  const candidates = /^(mul|mad)24$/.test(name) ? all.map((each) => commonScalar(each)).filter(isWord) : all;
  const [first] = candidates;
  if (!first) return undefined;
  return numericType(
    candidates.every((each) => each === first) ? first : candidates.reduce((a, b) => commonScalar(a, b)),
  );
}

const isWord = (scalar: ScalarName) => scalars[scalar].bytes === 4;

const unsignedOf = (scalar: ScalarName) => parseNumericType(`u${scalar}`)?.scalar ?? scalar;
const doubleWidth: Partial<Record<ScalarName, ScalarName>> = {
  char: 'short',
  uchar: 'ushort',
  short: 'int',
  ushort: 'uint',
  int: 'long',
  uint: 'ulong',
};
const floatOfSize: Record<number, ScalarName> = { 2: 'half', 4: 'float', 8: 'double' };

/** Results that follow from the first argument in a way that the table's notation cannot say. */
function specialResult(name: string, { scalar, width }: NumericType, second?: NumericType): TypeSyntax | undefined {
  if (name === 'upsample') return vectorType(doubleWidth[scalar] ?? scalar, width);
  if (name === 'nan') return vectorType(floatOfSize[scalars[scalar].bytes] ?? 'float', width);
  if (name === 'ilogb') return vectorType('int', width);
  if (name === 'cross' || name === 'select') return vectorType(scalar, Math.max(width, second?.width ?? 1));
  if (/^shuffle2?$/.test(name)) return second && vectorType(scalar, second.width);
  return /^(dot|(fast_)?(length|distance))$/.test(name) ? named(commonScalar(scalar)) : undefined;
}

function builtInResult(unit: UnitModel, name: string, args: Args): TypeSyntax | undefined {
  const signatures = (builtIns().get(name)?.declarations ?? []).flatMap((declaration) => {
    const [, returns, list] = new RegExp(String.raw`^(.+?) ?${name}\((.*)\)$`).exec(declaration) ?? [];
    return returns ? [{ returns, parameters: list ? list.split(', ') : [] }] : [];
  });
  const first = args[0]?.kind === 'named' ? args[0].name : '';
  const counted = signatures.filter(({ parameters }) => parameters.length === args.length);
  const signature =
    counted.find(({ parameters }) => parameters[0]?.startsWith(`${first} `)) ?? counted[0] ?? signatures[0];
  if (!signature) return undefined;
  const { returns, parameters } = signature;

  const leading = numericOf(unit, args[0]);
  const special = leading && specialResult(name, leading, numericOf(unit, args.at(-1)));
  if (special) return special;
  if (/^read_imagef$/.test(name) && first.includes('depth')) return named('float');
  const space = /^to_(global|local|private)$/.exec(name)?.[1] as TypeSyntax['space'];
  if (space) return args[0]?.kind === 'pointer' ? { kind: 'pointer', to: qualified(args[0].to, { space }) } : undefined;
  const isLegacyAtomic = returns === 'int' && name.startsWith('atomic_');
  if (builtInTypeNames.has(returns) && !isLegacyAtomic) return named(returns);

  const generic = genericType(unit, name, parameters, args);
  if (!generic) return undefined;
  if (returns === 'intn') return truthType(generic);
  if (returns === 'ugentype') return vectorType(unsignedOf(generic.scalar), generic.width);
  return vectorType(generic.scalar, Number(/\d+$/.exec(returns)?.[0] ?? generic.width));
}

const compilerResults = new Map([
  ['vec_step', 'size_t'],
  ['__builtin_types_compatible_p', 'int'],
  ['__builtin_offsetof', 'size_t'],
  ['__alignof__', 'size_t'],
  ['__alignof', 'size_t'],
  ['_Alignof', 'size_t'],
]);

export function callType(unit: UnitModel, { callee, args }: ExpressionOf<'call'>): TypeSyntax | undefined {
  const types = () => args.map((arg) => valueType(unit.typeOf(arg)));
  const own = unit.functionsNamed(callee);
  if (own.length > 0) return ownResult(unit, own, types);
  const declared = unit.variables.get(callee)?.type;
  if (declared?.kind === 'function') return valueType(resolveType(unit, declared.returns));
  const result = compilerResults.get(callee);
  if (result) return named(result);
  if (callee === '__builtin_astype' || callee === '__builtin_convertvector') return types()[1];
  return builtIns().has(callee) ? builtInResult(unit, callee, types()) : undefined;
}
