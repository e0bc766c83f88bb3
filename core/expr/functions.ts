import { add, type Binary, floorDivide, multiply, remainder, subtract, type Unary } from './operators';
import { canonical, isExactInteger, type Value } from './value';

const real =
  (compute: (a: number) => number): Unary =>
  (a) =>
    compute(Number(a));

const rounding =
  (compute: (a: number) => number): Unary =>
  (a) =>
    typeof a === 'bigint' ? a : compute(a);

const abs: Unary = (a) => (typeof a === 'number' ? Math.abs(a) : a < 0n ? -a : a);
const ceilDiv: Binary = (a, b) => subtract(0, floorDivide(-a, b));
const min: Binary = (a, b) => (b < a || Number.isNaN(a) ? b : a);
const max: Binary = (a, b) => (b > a || Number.isNaN(a) ? b : a);

function pow(a: Value, b: Value): Value {
  const rounded = Number(a) ** Number(b);
  const size = Math.abs(rounded);
  const needsDigits = size > Number.MAX_SAFE_INTEGER && size < 2 ** 256 && isExactInteger(a) && isExactInteger(b);
  return needsDigits ? canonical(BigInt(a) ** BigInt(b)) : rounded;
}

// prettier-ignore
const mathNames = ['sqrt', 'cbrt', 'exp', 'expm1', 'log', 'log1p', 'log2', 'log10', 'sign',
  'sin', 'cos', 'tan', 'asin', 'acos', 'atan', 'sinh', 'cosh', 'tanh', 'asinh', 'acosh', 'atanh'] as const;

/** A function's `length` is the number of arguments it takes. */
export const functions = new Map<string, (a: Value, b: Value, c: Value) => Value>([
  ...mathNames.map((name) => [name, real(Math[name])] as const),
  ['exp2', (a) => pow(2, a)],
  ['exp10', (a) => pow(10, a)],
  ['rsqrt', real((a) => 1 / Math.sqrt(a))],
  ['abs', abs],
  ['fabs', abs],
  ['floor', rounding(Math.floor)],
  ['ceil', rounding(Math.ceil)],
  ['trunc', rounding(Math.trunc)],
  ['round', rounding((a) => Math.sign(a) * Math.round(Math.abs(a)))],
  ['min', min],
  ['max', max],
  ['fmin', min],
  ['fmax', max],
  ['pow', pow],
  ['fmod', remainder],
  ['atan2', (a, b) => Math.atan2(Number(a), Number(b))],
  ['hypot', (a, b) => Math.hypot(Number(a), Number(b))],
  ['floorDiv', floorDivide],
  ['ceilDiv', ceilDiv],
  ['roundUp', (a, b) => multiply(ceilDiv(a, b), b)],
  ['clamp', (a, low, high) => min(max(a, low), high)],
  ['mix', (a, b, share) => add(a, multiply(subtract(b, a), share))],
]);

/** These take two arguments or more. */
export const foldingFunctions = ['min', 'max'];

/** A var of the same name comes first. */
export const constants = new Map<string, Value>([
  ...['nan', 'NaN', 'NAN'].map((name) => [name, NaN] as const),
  ...['inf', 'Infinity', 'INFINITY'].map((name) => [name, Infinity] as const),
  ['true', 1],
  ['false', 0],
  ['pi', Math.PI],
  ['M_PI', Math.PI],
  ['M_PI_F', Math.fround(Math.PI)],
  ['M_E', Math.E],
  ['FLT_MAX', (2 - 2 ** -23) * 2 ** 127],
  ['FLT_MIN', 2 ** -126],
  ['FLT_EPSILON', 2 ** -23],
  ['DBL_MAX', Number.MAX_VALUE],
  ['DBL_EPSILON', Number.EPSILON],
  ['INT_MIN', -(2 ** 31)],
  ['INT_MAX', 2 ** 31 - 1],
  ['UINT_MAX', 2 ** 32 - 1],
  ['LONG_MIN', -(2n ** 63n)],
  ['LONG_MAX', 2n ** 63n - 1n],
  ['ULONG_MAX', 2n ** 64n - 1n],
]);
