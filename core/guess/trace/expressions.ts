import type { BinaryOperator, Expression, ExpressionOf } from '../../source/ast';
import { operate } from './arithmetic';
import { callBuiltin } from './builtins';
import { both, not, oneOf, truthOf } from './compare';
import { cast } from './conversions';
import { noteCount } from './counters';
import { type Facts, withLimits } from './facts';
import { anyValue, constant, type Form, plus, scale, subtract } from './form';
import type { Machine } from './machine';
import { advance, load, store } from './memory';
import { placeOf, pointee } from './places';
import { membersOf, type Type } from './types';
import { asForm, byLane, either, lanesIn, opaque, type Value, valueOfType, vectorOf } from './values';

function binary(machine: Machine, operator: BinaryOperator, left: Value, right: Value): Value {
  if (left.kind !== 'pointer' && right.kind !== 'pointer')
    return byLane([left, right], (a, b) => operate(machine, operator, a, b));
  if (left.kind === 'pointer' && right.kind === 'pointer') {
    if (left.to.kind !== 'memory' || right.to.kind !== 'memory') return opaque;
    if (left.to.regions[0] !== right.to.regions[0]) return opaque;
    if (operator === '-') return scale(subtract(left.to.offset, right.to.offset), 1 / left.to.type.sizeBytes);
    return operate(machine, operator, left.to.offset, right.to.offset);
  }
  const [pointer, count] = left.kind === 'pointer' ? [left, right] : [right, left];
  if (operator === '==' || operator === '!=') return constant(Number(operator === '!='));
  if (operator !== '+' && operator !== '-') return opaque;
  return { kind: 'pointer', to: advance(pointee(pointer), scale(asForm(count), operator === '+' ? 1 : -1)) };
}

/** Evaluates an operand that only some work-items reach. */
function evaluateIf(machine: Machine, test: Form, holds: boolean, operand: () => Value): [Value, Facts] | undefined {
  const before = machine.facts;
  const facts = machine.factsIf(test, holds);
  if (!facts) return undefined;
  machine.facts = facts;
  const result: [Value, Facts] = [operand(), machine.facts];
  machine.facts = before;
  return result;
}

function logical(machine: Machine, { operator, left, right }: ExpressionOf<'binary'>): Value {
  const value = machine.evaluate(left);
  if (value.kind === 'parts') return binary(machine, operator, value, machine.evaluate(right));
  const first = truthOf(machine, value);
  const second = evaluateIf(machine, first, operator === '&&', () => truthOf(machine, machine.evaluate(right)));
  if (!second) return constant(Number(operator === '||'), 'int', first.sources);
  return (operator === '&&' ? both : oneOf)(first, asForm(second[0]));
}

function conditional(machine: Machine, { condition, whenTrue, whenFalse }: ExpressionOf<'conditional'>): Value {
  const tested = machine.evaluate(condition);
  const test = truthOf(machine, tested);
  const first = evaluateIf(machine, test, true, () => (whenTrue ? machine.evaluate(whenTrue) : tested));
  const second = evaluateIf(machine, test, false, () => machine.evaluate(whenFalse));
  if (!first || !second) return (first ?? second)?.[0] ?? opaque;
  const limits: Form[] = [];
  const isSecondWider = second[0].kind === 'form' && second[0].scalar !== 'int';
  const value = isSecondWider ? either(...second, ...first, limits) : either(...first, ...second, limits);
  machine.facts = withLimits(machine.facts, limits);
  return value;
}

function unary(machine: Machine, { operator, operand }: ExpressionOf<'unary'>): Value {
  if (operator === '&') return { kind: 'pointer', to: placeOf(machine, operand) };
  const value = machine.evaluate(operand);
  if (operator === '*') return load(machine, pointee(value));
  if (operator === '!') return vectorOf(lanesIn(value).map((lane) => not(truthOf(machine, lane))));
  return operator === '+' ? value : byLane([value], (lane) => plus(scale(lane, -1), operator === '~' ? -1 : 0));
}

/** The value of an initialiser, which may be a list in braces. */
export function initialValue(machine: Machine, init: Expression, type: Type): Value {
  if (init.kind !== 'list') return cast(machine, machine.evaluate(init), type);
  const value = valueOfType(type, (scalar) => constant(0, scalar));
  const members = membersOf(type);
  if (value.kind !== 'parts') return init.items[0] ? initialValue(machine, init.items[0].value, type) : value;
  let index = 0;
  for (const { designators: [first, ...inner] = [], value: item } of init.items) {
    if (first && 'field' in first) index = members.findIndex((member) => member.name === first.field);
    const member = members[index];
    if (member) value.parts[index++] = inner.length > 0 ? opaque : initialValue(machine, item, member.type);
  }
  return value;
}

/** An enumerator, or a constant such as `M_PI_F`. Ranges cannot hold an infinity or a NaN. */
export function knownValue(machine: Machine, expression: Expression): Value {
  const known = machine.unit.constantOf(expression);
  if (!known || Number.isNaN(known.value)) return opaque;
  return constant(Math.min(Number(known.value), Number.MAX_VALUE), known.scalar);
}

function sizeOf({ unit }: Machine, { operand }: ExpressionOf<'sizeof'>): Form {
  const type = unit.typeOf(operand);
  const layout = type && unit.layoutOf(type);
  // Signed, as ids are here, so that a difference may be followed below zero.
  return layout ? constant(layout.sizeBytes, 'long') : anyValue('ulong');
}

function lastValue(machine: Machine, { body: { statements } }: ExpressionOf<'statements'>): Value {
  let value = opaque;
  for (const statement of statements) {
    if (statement.kind !== 'expression') machine.execute(statement);
    value = statement.kind === 'expression' && machine.isReached ? machine.evaluate(statement.expression) : opaque;
  }
  return value;
}

export function evaluate(machine: Machine, expression: Expression): Value {
  machine.step();
  switch (expression.kind) {
    case 'number':
      return constant(expression.value, expression.scalar);
    case 'name': {
      const value = machine.lookUp(expression);
      return value.kind === 'stored' || value.kind === 'opaque' ? load(machine, placeOf(machine, expression)) : value;
    }
    case 'index':
    case 'member':
      return load(machine, placeOf(machine, expression));
    case 'unary':
      return unary(machine, expression);
    case 'binary':
      if (expression.operator === '&&' || expression.operator === '||') return logical(machine, expression);
      return binary(
        machine,
        expression.operator,
        machine.evaluate(expression.left),
        machine.evaluate(expression.right),
      );
    case 'update': {
      const place = placeOf(machine, expression.target);
      const before = load(machine, place);
      const operator = expression.operator === '++' ? '+' : '-';
      noteCount(machine, place, operator, constant(1));
      const after = store(machine, place, binary(machine, operator, before, constant(1)));
      return expression.isPrefix ? after : before;
    }
    case 'assign': {
      const value = machine.evaluate(expression.value);
      const place = placeOf(machine, expression.target);
      const { operator } = expression;
      if (operator) noteCount(machine, place, operator, value);
      return store(machine, place, operator ? binary(machine, operator, load(machine, place), value) : value);
    }
    case 'conditional':
      return conditional(machine, expression);
    case 'comma':
      machine.evaluate(expression.left);
      return machine.evaluate(expression.right);
    case 'call': {
      const args = expression.args.map((arg) => machine.evaluate(arg));
      return machine.call(expression.callee, args) ?? callBuiltin(machine, expression.callee, args);
    }
    case 'cast':
      return cast(machine, machine.evaluate(expression.operand), machine.typeOf(expression.type));
    case 'vector': {
      const lanes = expression.parts.flatMap((part) => lanesIn(machine.evaluate(part)));
      return cast(machine, vectorOf(lanes), machine.typeOf(expression.type));
    }
    case 'sizeof':
      return sizeOf(machine, expression);
    case 'list':
      return expression.type ? initialValue(machine, expression, machine.typeOf(expression.type)) : opaque;
    case 'statements':
      return lastValue(machine, expression);
    case 'string':
    case 'type':
    case 'unknown':
      return opaque;
  }
}
