import { isFloat } from '../../data/scalar';
import type { BinaryOperator } from '../../source/ast';
import { commonScalar, operandScalar } from '../../source/check/numbers';
import { scalars } from '../../types/cl-type';
import { both, compare, isTest, oneOf, truthOf } from './compare';
import { convert, derived, wrapped } from './conversions';
import { roughRangeOf, withLimits } from './facts';
import {
  add,
  anyValue,
  constant,
  type Form,
  isConstant,
  keyOf,
  multiplyRanges,
  type Range,
  rangeOfType,
  scale,
  subtract,
  within,
} from './form';
import type { Machine } from './machine';
import { fromVague } from './sources';

const maxTerms = 12;

function multiply(machine: Machine, a: Form, b: Form): Form {
  const [varying, factor] = isConstant(b) ? [a, b] : [b, a];
  if (!isConstant(factor)) {
    const [low, high] = multiplyRanges(machine.range(a), machine.range(b));
    return within([a.terms === b.terms ? Math.max(0, low) : low, high], a.scalar, a.sources | b.sources);
  }
  if (!Number.isFinite(factor.constant)) return anyValue(a.scalar, a.sources | b.sources);
  const product = scale(varying, factor.constant, factor.sources);
  if (isConstant(varying))
    return {
      ...product,
      added: product.added | scale(factor, varying.constant).added,
      subtracted: product.subtracted | scale(factor, varying.constant).subtracted,
    };
  if (!isFloat(a.scalar)) machine.uses.scale |= factor.added;
  return product;
}

/** The range of an operand whose bits matter: a negative number is a huge one when unsigned. */
function bitRange(machine: Machine, form: Form): Range {
  const range = machine.range(wrapped(machine, form));
  return range[0] < 0 && scalars[form.scalar].family === 'unsigned' ? rangeOfType(form.scalar) : range;
}

function divideWhole(machine: Machine, a: Form, b: Form): { quotient: Form; remainder: Form } {
  const sources = a.sources | b.sources;
  const [low, high] = bitRange(machine, a);
  if (isConstant(a)) machine.uses.dividend |= a.added;
  const [least, most] = machine.range(b);
  if (least <= 0 && most >= 0 && least > -Infinity) machine.fault('division', b.sources);
  if (most <= 0 || least < 0) return { quotient: anyValue(a.scalar, sources), remainder: anyValue(a.scalar, sources) };
  const [first, last] = multiplyRanges([low, high], [1 / most, 1 / Math.max(1, least)]);
  const quotients: Range =
    least === most ? [Math.trunc(low / most), Math.trunc(high / most)] : [Math.trunc(first), Math.trunc(last + 1e-9)];
  const remainders: Range = [Math.max(Math.min(low, 0), 1 - most), Math.min(Math.max(high, 0), most - 1)];
  const quotient = derived(quotients, a, sources);
  const isExact = least === most && machine.range(a).every((end, index) => end === (index ? high : low));
  if (isExact && isConstant(quotient))
    return { quotient, remainder: { ...a, sources, constant: a.constant - quotient.constant * most } };
  if (isExact && a.terms.every((term) => term.factor % most === 0) && (low >= 0 || a.constant % most === 0)) {
    const whole = Math.floor(a.constant / most);
    return {
      quotient: { ...scale(a, 1 / most), sources, constant: whole },
      remainder: constant(a.constant - whole * most, a.scalar, sources),
    };
  }
  const remainder = within(remainders, a.scalar, sources & ~(remainders[0] < 0 ? 0n : fromVague));
  if (!isExact || low < 0) return { quotient, remainder };
  const key = `${keyOf(a)}/${most} ${low} ${high}`;
  const rest = subtract(add(remainder, quotient, most), a);
  const division = machine.divisions.get(key) ?? { quotient, remainder, limits: [rest, scale(rest, -1)] };
  machine.divisions.set(key, division);
  machine.facts = withLimits(machine.facts, division.limits);
  return division;
}

function divideReal(machine: Machine, a: Form, b: Form): Form {
  const [least, most] = machine.range(b);
  if (least <= 0 && most >= 0) return anyValue(a.scalar, a.sources | b.sources);
  return multiply(machine, a, within([1 / most, 1 / least], a.scalar, b.sources));
}

const isPowerOfTwo = (value: number) => value >= 1 && Number.isInteger(Math.log2(value));

function bitwise(machine: Machine, operator: '&' | '|' | '^', a: Form, b: Form): Form {
  const sources = a.sources | b.sources;
  if (isConstant(a) && isConstant(b) && Number.isInteger(a.constant) && Number.isInteger(b.constant)) {
    const [x, y] = [BigInt(a.constant), BigInt(b.constant)];
    const value = Number(operator === '&' ? x & y : operator === '|' ? x | y : x ^ y);
    return { ...constant(value, a.scalar, sources), added: a.added | b.added };
  }
  if (operator !== '^' && isTest(a) && isTest(b)) return operator === '&' ? both(a, b) : oneOf(a, b);
  if (isConstant(a) && !isConstant(b)) return bitwise(machine, operator, b, a);
  const [first, second] = [bitRange(machine, a), bitRange(machine, b)];
  if (operator === '&') {
    const mask = b.constant >= 2 ** 31 && b.constant < 2 ** 32 ? b.constant - 2 ** 32 : b.constant;
    const divisor = constant(mask < 0 ? -mask : mask + 1, a.scalar, b.sources);
    if (isConstant(b) && first[0] >= 0 && isPowerOfTwo(divisor.constant)) {
      machine.uses.divisor |= b.added;
      const { quotient, remainder } = divideWhole(machine, a, divisor);
      return mask < 0 ? scale(quotient, -mask) : remainder;
    }
    const high = Math.min(...[first, second].map((range) => (range[0] < 0 ? Infinity : range[1])));
    return high < Infinity ? within([0, high], a.scalar, sources) : anyValue(a.scalar, sources);
  }
  if (first[0] < 0 || second[0] < 0) return anyValue(a.scalar, sources);
  const allBits = 2 ** Math.ceil(Math.log2(Math.max(first[1], second[1]) + 1)) - 1;
  const low = operator === '|' ? Math.max(first[0], second[0]) : 0;
  return within([low, Math.min(allBits, first[1] + second[1])], a.scalar, sources);
}

function shift(machine: Machine, operator: '<<' | '>>', a: Form, count: Form): Form {
  machine.uses.shift |= count.added | count.subtracted;
  const bits = Math.max(32, 8 * scalars[a.scalar].bytes);
  const [least, most] = machine.range(count);
  const counts: Range =
    least >= 0 && most < bits
      ? [least, most]
      : least === most
        ? [least & (bits - 1), least & (bits - 1)]
        : [0, bits - 1];
  const power = within([2 ** counts[0], 2 ** counts[1]], a.scalar, count.sources);
  if (operator === '<<') return multiply(machine, a, power);
  const [low, high] = bitRange(machine, a);
  if (low >= 0) return divideWhole(machine, a, power).quotient;
  const range: Range = [Math.floor(low / 2 ** counts[0]), Math.floor(high / 2 ** counts[high < 0 ? 1 : 0])];
  return derived(range, a, a.sources | count.sources);
}

export function operate(machine: Machine, operator: BinaryOperator, left: Form, right: Form): Form {
  const scalar = operandScalar(operator, left.scalar, right.scalar);
  const promote = (form: Form): Form =>
    form.scalar === scalar ? form : isFloat(scalar) ? convert(machine, form, scalar) : { ...form, scalar };
  const [a, b] = [promote(left), promote(right)];

  if (isFloat(scalar) && '+-*/'.includes(operator)) machine.countFlops(1);
  switch (operator) {
    case '+':
    case '-': {
      const sum = add(a, b, operator === '+' ? 1 : -1);
      if (Number.isNaN(sum.constant)) return anyValue(scalar, sum.sources);
      return sum.terms.length > maxTerms ? derived(roughRangeOf(machine.facts, sum), sum) : sum;
    }
    case '*':
      return multiply(machine, a, b);
    case '/':
    case '%':
      if (isFloat(scalar)) return divideReal(machine, a, b);
      machine.uses.divisor |= b.added;
      return divideWhole(machine, a, b)[operator === '/' ? 'quotient' : 'remainder'];
    case '<<':
    case '>>':
      return shift(machine, operator, a, right);
    case '&':
    case '|':
    case '^':
      return bitwise(machine, operator, a, b);
    case '&&':
      return both(truthOf(machine, a), truthOf(machine, b));
    case '||':
      return oneOf(truthOf(machine, a), truthOf(machine, b));
    case '==':
    case '!=': {
      // Beside an unsigned number -1 is the largest one, unless that number is itself followed below zero.
      const beside = (form: Form, other: Form) =>
        isConstant(form) && form.constant < 0 && (isConstant(other) || machine.range(other)[0] >= 0)
          ? convert(machine, form, scalar)
          : form;
      return compare(machine, operator, beside(a, b), beside(b, a));
    }
    default:
      return compare(machine, operator, a, b);
  }
}

/** The smaller of two numbers, or with a sign of -1 the larger. */
export function extreme(machine: Machine, a: Form, b: Form, sign: 1 | -1): Form {
  const gap = scale(add(a, b, -1, commonScalar(a.scalar, b.scalar)), sign);
  const origins = { scalar: gap.scalar, sources: gap.sources, added: a.added | b.added };
  if (machine.mode === 'survey' && isConstant(a) !== isConstant(b) && sign > 0) compare(machine, '<', a, b);
  const [least, most] = machine.range(gap);
  if (most <= 0 || least >= 0) return { ...(most <= 0 ? a : b), ...origins };
  const [first, second] = [machine.range(a), machine.range(b)];
  const pick = sign > 0 ? Math.min : Math.max;
  const result = within([pick(first[0], second[0]), pick(first[1], second[1])], gap.scalar, gap.sources);
  if (!isFloat(gap.scalar))
    machine.facts = withLimits(machine.facts, [scale(subtract(result, a), sign), scale(subtract(result, b), sign)]);
  return { ...result, ...origins };
}
