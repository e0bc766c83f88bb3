import type { Expression } from './ast';
import { tokensOf } from './lex';
import { parseExpression } from './parse/parser';

/** Limits that conditionals compare against, as in `#if INT_MAX > 65535`. */
export const integerLimits = {
  CHAR_BIT: '8',
  CHAR_MAX: '127',
  CHAR_MIN: '(-128)',
  SCHAR_MAX: '127',
  SCHAR_MIN: '(-128)',
  UCHAR_MAX: '255',
  SHRT_MAX: '32767',
  SHRT_MIN: '(-32768)',
  USHRT_MAX: '65535',
  INT_MAX: '2147483647',
  INT_MIN: '(-2147483647 - 1)',
  UINT_MAX: '0xffffffff',
  LONG_MAX: '0x7fffffffffffffffL',
  LONG_MIN: '(-0x7fffffffffffffffL - 1)',
  ULONG_MAX: '0xffffffffffffffffUL',
};

const mathematical = Object.entries({
  M_E: Math.E,
  M_LOG2E: Math.LOG2E,
  M_LOG10E: Math.LOG10E,
  M_LN2: Math.LN2,
  M_LN10: Math.LN10,
  M_PI: Math.PI,
  M_PI_2: Math.PI / 2,
  M_PI_4: Math.PI / 4,
  M_1_PI: 1 / Math.PI,
  M_2_PI: 2 / Math.PI,
  M_2_SQRTPI: 2 / Math.sqrt(Math.PI),
  M_SQRT2: Math.SQRT2,
  M_SQRT1_2: Math.SQRT1_2,
});

const texts = new Map<string, string>([
  ...Object.entries(integerLimits),
  ...mathematical.map(([name, value]) => [name, `${value}`] as const),
  ...mathematical.map(([name, value]) => [`${name}_F`, `${value}f`] as const),
  ...Object.entries({
    MAXFLOAT: '0x1.fffffep127f',
    FLT_MAX: '0x1.fffffep127f',
    FLT_MIN: '0x1p-126f',
    FLT_EPSILON: '0x1p-23f',
    FLT_DIG: '6',
    FLT_MANT_DIG: '24',
    FLT_MAX_EXP: '128',
    FLT_MIN_EXP: '(-125)',
    FLT_MAX_10_EXP: '38',
    FLT_MIN_10_EXP: '(-37)',
    FLT_RADIX: '2',
    DBL_MAX: '0x1.fffffffffffffp1023',
    DBL_MIN: '0x1p-1022',
    DBL_EPSILON: '0x1p-52',
    DBL_DIG: '15',
    DBL_MANT_DIG: '53',
    DBL_MAX_EXP: '1024',
    DBL_MIN_EXP: '(-1021)',
    DBL_MAX_10_EXP: '308',
    DBL_MIN_10_EXP: '(-307)',
    INFINITY: '(1.0f / 0.0f)',
    HUGE_VALF: '(1.0f / 0.0f)',
    HUGE_VAL: '(1.0 / 0.0)',
    NAN: '(0.0f / 0.0f)',
  }),
]);

/** Whether every compiler has a name as a macro, so that `#ifdef` finds it. Those of `double` need its extension. */
export const isBuiltInConstant = (name: string, hasDoubles: () => boolean) =>
  texts.has(name) && (!/^(DBL_|HUGE_VAL$|M_(?!.*_F$))/.test(name) || hasDoubles());

const parsed = new Map<string, Expression>();

/** What the specification defines a constant such as `M_PI_F` as. */
export function builtInConstant(name: string): Expression | undefined {
  const text = texts.get(name);
  if (text && !parsed.has(name)) parsed.set(name, parseExpression(tokensOf(text), new Map()));
  return parsed.get(name);
}
