// The built-ins that assets/kernels/emulator-tracking.cl replaces, and how they show in the emulator's output.

const images = '(?:read|write|get)_image\\w*';
const others = 'sincos|modf|fract|frexp|lgamma_r|remquo|async_work_group_strided_copy';

/** Functions of float vectors that work lane by lane, by their arguments: how many, or which may be scalars. */
const laneForms = {
  1: '(?:native_|half_)?(?:sqrt|rsqrt|exp|exp2|exp10|log|log2|log10|sin|cos|tan)|(?:native_|half_)recip|a?(?:sin|cos|tan)h|a(?:sin|cos|tan)|cbrt|expm1|log1p|fabs|floor|ceil|round|rint|trunc|sign',
  2: '(?:native_|half_)?powr|(?:native_|half_)divide|pow|atan2|copysign|fdim|fmod|hypot',
  3: 'fma|mad',
  vs: 'f?max|f?min',
  vss: 'clamp',
  vvs: 'mix',
};

/** Compiler options that switch on the replacements which these texts may need. */
export function trackingOptions(texts: readonly string[]): string {
  const named = (pattern: string) => [
    ...new Set(texts.flatMap((text) => text.match(new RegExp(`\\b(?:${pattern})\\b`, 'g')) ?? [])),
  ];
  const groups = [...named(others), ...(named(images).length > 0 ? ['images'] : [])];
  const lanes = Object.entries(laneForms).flatMap(([form, pattern]) =>
    named(pattern).map((name) => `CLPAD_LANES(${form},${name},${name.length})`),
  );
  return [`-DCLPAD_TRACKS_LANES=${lanes.join('')}`, ...groups.map((name) => `-DCLPAD_TRACKS_${name}`)].join(' ');
}

/** A program may not switch fusing back on. A compiler is always free to leave it off. */
export const withoutFusing = (text: string) => text.replace(/(\bFP_CONTRACT\s+)(?:ON|DEFAULT)\b/g, '$1OFF');

/** `_Z4sqrtf` is `sqrt`. */
export function functionNameOf(symbol: string): string {
  const [, length, rest] = /^_Z(\d+)(.*)/.exec(symbol) ?? [];
  return rest?.slice(0, Number(length)) ?? symbol;
}

/** The original was called although the tracker is wrong about it, as in a saved binary or in OpenCL C 1.1. */
export const isMistracked = (symbol: string) =>
  new RegExp(`^(?:${images}|${others}|llvm\\.fmuladd\\.v.*)$`).test(functionNameOf(symbol)) &&
  !symbol.includes('_clpad');

/** A call whose unset lanes are passed on to its result. */
export const passesLanesOn = (instruction: string) => instruction.includes('_clpad_lanes');

/** What a call that only has the tracker look at a value is for. Undefined for any other instruction. */
export const inspectedBy = (instruction: string) =>
  /_Z8prefetch_clpad_(pixel|channels|coordinate)/.exec(instruction)?.[1] as
    'pixel' | 'channels' | 'coordinate' | undefined;
