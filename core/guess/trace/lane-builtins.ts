import { isFloat } from '../../data/scalar';
import { commonScalar } from '../../source/check/numbers';
import { extreme, operate } from './arithmetic';
import { compare, type Comparison, truthOf } from './compare';
import { derived, rounded } from './conversions';
import { anyValue, type Form, type Range, subtract, within } from './form';
import type { Machine } from './machine';
import { asForm, either } from './values';

type LaneFunction = (machine: Machine, a: Form, b: Form, c: Form) => Form;

const rising =
  (apply: (value: number) => number, from = -Infinity): LaneFunction =>
  (machine, a) => {
    const [low, high] = machine.range(a);
    return derived([apply(Math.max(from, low)), apply(Math.max(from, high))], a);
  };

const bounded =
  (range: Range): LaneFunction =>
  (_, a) =>
    within(range, a.scalar, a.sources);

const rounding =
  (round: (value: number) => number): LaneFunction =>
  (machine, a) =>
    rounded(machine, a, round);

const comparing =
  (operator: Comparison): LaneFunction =>
  (machine, a, b) =>
    compare(machine, operator, a, b);

const min: LaneFunction = (machine, a, b) => extreme(machine, a, b, 1);
const max: LaneFunction = (machine, a, b) => extreme(machine, a, b, -1);
const multiplyAdd: LaneFunction = (machine, a, b, c) => operate(machine, '+', operate(machine, '*', a, b), c);

function magnitude(machine: Machine, a: Form): Form {
  const [low, high] = machine.range(a);
  return low >= 0 ? a : within([Math.max(0, -high), Math.max(-low, high)], a.scalar, a.sources);
}

const power: LaneFunction = (machine, a, b) => {
  const [bases, exponents] = [machine.range(a), machine.range(b)];
  if (bases[0] < 0) return anyValue(a.scalar, a.sources | b.sources);
  const corners = bases.flatMap((base) => exponents.map((exponent) => base ** exponent));
  return within([Math.min(...corners), Math.max(...corners)], a.scalar, a.sources | b.sources);
};

/** Built-ins that work lane by lane, without their `native_` or `half_` prefix. */
export const laneFunctions: Record<string, LaneFunction> = {
  min,
  max,
  fmin: min,
  fmax: max,
  clamp: (machine, a, b, c) => extreme(machine, extreme(machine, a, b, -1), c, 1),
  abs: magnitude,
  fabs: magnitude,
  abs_diff: (machine, a, b) => magnitude(machine, subtract(a, b)),
  mul24: (machine, a, b) => operate(machine, '*', a, b),
  mad24: multiplyAdd,
  mad: multiplyAdd,
  fma: multiplyAdd,
  add_sat: (machine, a, b) => operate(machine, '+', a, b),
  divide: (machine, a, b) => operate(machine, '/', a, b),
  fmod: (machine, a, b) => {
    const most = machine.range(magnitude(machine, b))[1] * (1 - 1e-7);
    return within([machine.range(a)[0] < 0 ? -most : 0, most], a.scalar, a.sources | b.sources);
  },
  floor: rounding(Math.floor),
  ceil: rounding(Math.ceil),
  trunc: rounding(Math.trunc),
  round: rounding(Math.round),
  rint: rounding(Math.round),
  sqrt: rising(Math.sqrt, 0),
  exp: rising(Math.exp),
  exp2: rising((value) => 2 ** value),
  log: rising(Math.log, 0),
  log2: rising(Math.log2, 0),
  log10: rising(Math.log10, 0),
  atan: rising(Math.atan),
  tanh: rising(Math.tanh),
  pow: power,
  pown: power,
  powr: power,
  sin: bounded([-1, 1]),
  cos: bounded([-1, 1]),
  sinpi: bounded([-1, 1]),
  cospi: bounded([-1, 1]),
  sign: bounded([-1, 1]),
  normalize: bounded([-1, 1]),
  atan2: bounded([-Math.PI, Math.PI]),
  acos: bounded([0, Math.PI]),
  asin: bounded([-Math.PI / 2, Math.PI / 2]),
  step: bounded([0, 1]),
  smoothstep: bounded([0, 1]),
  popcount: bounded([0, 32]),
  clz: (machine, a) => {
    const [low, high] = machine.range(a);
    return within(low < 0 || high >= 2 ** 32 ? [0, 32] : [Math.clz32(high), Math.clz32(low)], a.scalar, a.sources);
  },
  isless: comparing('<'),
  islessequal: comparing('<='),
  isgreater: comparing('>'),
  isgreaterequal: comparing('>='),
  isequal: comparing('=='),
  isnotequal: comparing('!='),
  select: (machine, a, b, c) => {
    const test = truthOf(machine, c);
    const [aFacts, bFacts] = [machine.factsIf(test, false), machine.factsIf(test, true)];
    return aFacts && bFacts ? asForm(either(a, aFacts, b, bFacts)) : aFacts ? a : b;
  },
  mix: (machine, a, b) => {
    const scalar = commonScalar(a.scalar, b.scalar);
    return isFloat(scalar) ? asForm(either({ ...a, scalar }, machine.facts, b, machine.facts)) : anyValue(scalar);
  },
};
