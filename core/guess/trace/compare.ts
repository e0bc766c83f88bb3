import { isFloat } from '../../data/scalar';
import { scalars } from '../../types/cl-type';
import { constant, type Form, isConstant, plus, scale, subtract, within } from './form';
import type { Machine } from './machine';
import { axes, fromAnyAxis, fromAnyInput, fromAxis, overlaps, type Sources } from './sources';
import { asForm, type Value } from './values';

export type Comparison = '<' | '<=' | '>' | '>=' | '==' | '!=';

function outcome(whenFalse: Form[], whenTrue: Form[], sources: Sources): Form {
  return within([0, 1], 'int', sources, { implies: [whenFalse, whenTrue] });
}

function impliedBy(test: Form): [Form[], Form[]] | undefined {
  const [term] = test.terms;
  return test.terms.length === 1 && test.constant === 0 && term?.factor === 1 ? term.unknown.implies : undefined;
}

export const isTest = (form: Form): boolean => impliedBy(form) !== undefined;

export function not(test: Form): Form {
  const implies = impliedBy(test);
  return implies
    ? outcome(implies[1], implies[0], test.sources)
    : constant(Number(!test.constant), 'int', test.sources);
}

export function both(a: Form, b: Form): Form {
  const [first, second] = [impliedBy(a), impliedBy(b)];
  const sources = a.sources | b.sources;
  if (first && second) return outcome([], [...first[1], ...second[1]], sources);
  const [settled, other] = first ? [b, a] : [a, b];
  return { ...(settled.constant ? other : settled), sources };
}

export const oneOf = (a: Form, b: Form): Form => not(both(not(a), not(b)));

/** Notes which inputs limit a count: those on the other side of the comparison from it. */
function noteLimits({ uses }: Machine, gap: Form): void {
  const counter =
    gap.terms.find((term) => term.unknown.meaning === 'trip') ??
    gap.terms.find((term) => term.unknown.meaning || overlaps(term.unknown.sources, fromAnyAxis));
  if (!counter) return;
  const [limits, margins] = counter.factor > 0 ? [gap.subtracted, gap.added] : [gap.added, gap.subtracted];
  uses.limit |= limits;
  uses.margin |= margins;
  for (const { unknown, factor, scaledBy } of gap.terms) {
    if (unknown.meaning === 'trip' || factor * counter.factor < 0) continue;
    uses.stepSize |= scaledBy;
    for (const axis of axes)
      if (overlaps(unknown.sources, fromAxis(axis))) uses.axisLimit[axis] = (uses.axisLimit[axis] ?? 0n) | limits;
  }
}

const isWideUnsigned = ({ scalar }: Form) => scalar === 'uint' || scalar === 'ulong';

function less(machine: Machine, left: Form, right: Form): Form {
  const real = isFloat(left.scalar) || isFloat(right.scalar);
  const gap: Form = { ...subtract(left, right), scalar: real ? 'float' : 'long' };
  const whenTrue = plus(gap, real ? 1e-7 : 1);
  if (machine.mode === 'survey') noteLimits(machine, gap);
  if (isConstant(left) !== isConstant(right)) machine.uses.threshold |= (isConstant(left) ? left : right).added;
  // As an unsigned number a negative one is huge, so one test checks both ends.
  const wraps = !real && isWideUnsigned(left) && scalars[right.scalar].bytes <= scalars[left.scalar].bytes;
  if (!real && isWideUnsigned(right) && machine.range(right)[0] < 0) machine.fault('negative', right.sources);
  if (wraps && machine.range(left)[0] < 0) return outcome([], [scale(left, -1), whenTrue], gap.sources);
  const [low, high] = machine.range(gap);
  if (high < 0 || low >= 0) return constant(Number(high < 0), 'int', gap.sources);
  return outcome([scale(gap, -1)], [whenTrue], gap.sources);
}

function equal(machine: Machine, left: Form, right: Form): Form {
  if (isTest(left) && right.terms.length === 0) return right.constant ? left : not(left);
  const real = isFloat(left.scalar) || isFloat(right.scalar);
  const gap: Form = { ...subtract(left, right), scalar: real ? 'float' : 'long' };
  machine.uses.matched |= gap.sources & fromAnyInput;
  if (right.sources === 0n && isConstant(right) && overlaps(left.sources, fromAnyInput))
    machine.trace.matchedValues.add(right.constant);
  const [low, high] = machine.range(gap);
  if (low > 0 || high < 0 || low === high) return constant(Number(low === 0 && high === 0), 'int', gap.sources);
  // A loop that runs until its counter meets a value stays on the side where it started.
  const trip =
    gap.terms.find(({ unknown }) => unknown.meaning === 'trip' && unknown.range[1] === Infinity)?.factor ?? 0;
  const isBelow = high === 0 || (trip > 0 && low < 0 && low > -Infinity);
  const isAbove = low === 0 || (trip < 0 && high < Infinity);
  const whenFalse = real ? [] : isBelow ? [plus(gap, 1)] : isAbove ? [plus(scale(gap, -1), 1)] : [];
  return outcome(whenFalse, [gap, scale(gap, -1)], gap.sources);
}

export function compare(machine: Machine, operator: Comparison, left: Form, right: Form): Form {
  machine.uses.tested |= left.sources | right.sources;
  machine.trace.hasGuards ||= overlaps(left.sources | right.sources, fromAnyAxis);
  switch (operator) {
    case '<':
      return less(machine, left, right);
    case '>':
      return less(machine, right, left);
    case '<=':
      return not(less(machine, right, left));
    case '>=':
      return not(less(machine, left, right));
    case '==':
      return equal(machine, left, right);
    case '!=':
      return not(equal(machine, left, right));
  }
}

/** A value as a test: 0, 1, or an unknown that says what each outcome implies. */
export function truthOf(machine: Machine, value: Value): Form {
  if (value.kind === 'pointer') return constant(1);
  const form = asForm(value);
  if (isTest(form)) return form;
  const isSettledTest = form.terms.length === 0 && form.added === 0n;
  return isSettledTest
    ? constant(Number(form.constant !== 0), 'int', form.sources)
    : compare(machine, '!=', form, constant(0));
}
