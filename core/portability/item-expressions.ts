import { isFloat } from '../data/scalar';
import type { FunctionCode } from '../run/kernel-code';
import type { BinaryOperator, Declaration, Expression, ExpressionOf, TypeSyntax } from '../source/ast';
import { applyOperator, commonScalar, converted, isTrue, truth } from '../source/check/numbers';
import { numericOf, swizzleLanes } from '../source/check/types';
import { resolveType, variableOf } from '../source/model';
import { childExpressions } from '../source/walk';
import { type Call, isWait } from './calls';
import { integer, integerIn, listOf, numberIn, partsIn, type Value } from './item-values';
import { type Region, type Regions, rootVariable } from './regions';

/** Thrown where a work-item's next step is not certain. It is made once, since a stack trace costs more than a path. */
export const lostTrack = new Error('The way of a work-item is not certain');

export interface Follower {
  regions: Regions;
  spendStep(): void;
  call(frame: Frame, call: Call, args: Value[]): Value;
}

/** One call of a function: its variables, and the values of its expressions. Floats are never known. */
export class Frame {
  private readonly variables = new Map<Declaration, Value>();
  private readonly plain: Set<Declaration>;

  constructor(
    private readonly follower: Follower,
    readonly inside: FunctionCode,
  ) {
    this.plain = follower.regions.plainVariablesOf(inside);
  }

  set(variable: Declaration, value: Value): void {
    if (this.plain.has(variable)) this.variables.set(variable, this.convert(value, variable.type));
  }

  /** Goes past code without knowing the way through it. */
  skip({ assigned, matters }: Region): undefined {
    if (matters) throw lostTrack;
    for (const variable of assigned) this.variables.delete(variable);
  }

  truthOf(expression: Expression): boolean | undefined {
    const number = numberIn(this.evaluate(expression));
    return number && isTrue(number);
  }

  convert(value: Value, written: TypeSyntax | undefined): Value {
    if (!value || !written) return undefined;
    const { unit } = this.inside;
    const type = resolveType(unit, written);
    const numeric = numericOf(unit, type);
    if (!numeric) return 'scalar' in value && !(type.kind === 'named' && type.name === 'event_t') ? undefined : value;
    const lane = (part: Value) => {
      const number = numberIn(part);
      if (!number || isFloat(numeric.scalar)) return undefined;
      return type.kind === 'named' && type.name === 'bool' ? truth(isTrue(number)) : converted(number, numeric.scalar);
    };
    if (numeric.width === 1) return lane(value);
    return listOf(
      Array.from({ length: numeric.width }, (_, at) => lane('parts' in value ? value.parts.get(at) : value)),
    );
  }

  evaluate(expression: Expression): Value {
    this.follower.spendStep();
    const { unit } = this.inside;
    switch (expression.kind) {
      case 'name':
      case 'number':
      case 'sizeof': {
        const variable = expression.kind === 'name' && variableOf(expression);
        if (variable && this.plain.has(variable)) return this.variables.get(variable);
        const constant = unit.constantOf(expression);
        return typeof constant?.value === 'bigint' ? constant : undefined;
      }
      case 'unary': {
        const operand = numberIn(this.evaluate(expression.operand));
        return applyOperator(
          expression,
          () => operand,
          () => undefined,
        );
      }
      case 'binary':
        return this.binary(expression);
      case 'conditional':
        return this.conditional(expression);
      case 'assign': {
        const { operator, target } = expression;
        const value = this.evaluate(expression.value);
        const before = this.evaluate(target);
        return this.store(target, operator ? operate(expression, operator, before, value) : value);
      }
      case 'update': {
        const before = this.evaluate(expression.target);
        const after = this.store(
          expression.target,
          operate(expression, expression.operator === '++' ? '+' : '-', before, integer(1, 'int')),
        );
        return expression.isPrefix ? after : before;
      }
      case 'comma':
        this.evaluate(expression.left);
        return this.evaluate(expression.right);
      case 'cast':
        return this.convert(this.evaluate(expression.operand), expression.type);
      case 'vector': {
        const parts = expression.parts.map((part) => this.evaluate(part));
        const isFlat = numericOf(unit, unit.typeOf(expression))?.width === parts.length;
        return isFlat ? this.convert(listOf(parts), expression.type) : undefined;
      }
      case 'member':
      case 'index': {
        const base = partsIn(this.evaluate(expression.base));
        const key =
          expression.kind === 'index' ? integerIn(this.evaluate(expression.index)) : base && this.keyOf(expression);
        return key === undefined ? undefined : base?.get(key);
      }
      case 'call': {
        const args = expression.args.map((arg, at) =>
          at === 1 && isWait(expression) ? this.eventsAt(arg) : this.evaluate(arg),
        );
        return this.follower.call(this, expression, args);
      }
      case 'list':
        for (const child of childExpressions(expression)) this.evaluate(child);
        return undefined;
      default:
        return this.skip(this.follower.regions.ofExpression(this.inside, expression));
    }
  }

  /** The events from where a pointer points. */
  private eventsAt(pointer: Expression): Value {
    if (pointer.kind !== 'unary' || pointer.operator !== '&') return this.evaluate(pointer);
    const { operand } = pointer;
    if (operand.kind !== 'index') return listOf([this.evaluate(operand)]);
    const [all, first] = [partsIn(this.evaluate(operand.base)), integerIn(this.evaluate(operand.index))];
    if (!all || first === undefined) return undefined;
    return { parts: new Map([...all].map(([at, event]) => [Number(at) - first, event])) };
  }

  /** A field's name, or the one lane that a swizzle picks. */
  private keyOf({ base, name, throughPointer }: ExpressionOf<'member'>): string | number | undefined {
    const { unit } = this.inside;
    const type = throughPointer ? undefined : unit.typeOf(base);
    if (type?.kind === 'record') return type.isUnion ? undefined : name;
    const lanes = swizzleLanes(name, numericOf(unit, type)?.width ?? 1);
    return lanes?.length === 1 ? lanes[0] : undefined;
  }

  private store(target: Expression, value: Value): Value {
    const { unit } = this.inside;
    const variable = rootVariable(target);
    if (!variable || !this.plain.has(variable)) return undefined;
    const stored = this.convert(value, unit.typeOf(target));
    if (target.kind === 'name') this.variables.set(variable, stored);
    else {
      const key = this.partKeyOf(target);
      const others = partsIn(this.variables.get(variable)) ?? [];
      this.set(variable, key === undefined ? undefined : { parts: new Map([...others, [key, stored]]) });
    }
    return stored;
  }

  /** Which part of its variable a place is. Only lanes and events are kept, since the parts of a struct may overlap. */
  private partKeyOf(place: Expression): number | undefined {
    if ((place.kind !== 'member' && place.kind !== 'index') || place.base.kind !== 'name') return undefined;
    if (place.kind === 'member') {
      const key = this.keyOf(place);
      return typeof key === 'number' ? key : undefined;
    }
    const type = this.inside.unit.typeOf(place.base);
    const isEvents = type?.kind === 'array' && type.element.kind === 'named' && type.element.name === 'event_t';
    const hasEffects = this.follower.regions.ofExpression(this.inside, place.index).assigned.size > 0;
    return isEvents && !hasEffects ? integerIn(this.evaluate(place.index)) : undefined;
  }

  private binary(expression: ExpressionOf<'binary'>): Value {
    const { operator, left, right } = expression;
    if (operator !== '&&' && operator !== '||') {
      const [a, b] = [this.evaluate(left), this.evaluate(right)];
      return (partsIn(a) ?? partsIn(b)) ? this.byLane(expression, a, b) : operate(expression, operator, a, b);
    }
    const settles = operator === '||';
    const first = this.truthOf(left);
    if (first === settles) return truth(settles);
    if (first === undefined) return this.skip(this.follower.regions.ofExpression(this.inside, right));
    const second = this.truthOf(right);
    return second === undefined ? undefined : truth(second);
  }

  /** Only for lanes of `int` or wider, which C would not promote. A comparison that holds gives -1. */
  private byLane(expression: ExpressionOf<'binary'>, a: Value, b: Value): Value {
    const { unit } = this.inside;
    const type = unit.typeOf(expression);
    const { scalar = 'char', width = 0 } = numericOf(unit, type) ?? {};
    if (scalar !== commonScalar(scalar)) return undefined;
    const isComparison = /^([<>]=?|[=!]=)$/.test(expression.operator);
    const lanes = Array.from({ length: width }, (_, at) => {
      const [x, y] = [a, b].map((value) => (partsIn(value) ? partsIn(value)?.get(at) : value));
      const result = operate(expression, expression.operator, x, y);
      return isComparison && result ? integer(-Number(integerIn(result)), 'int') : result;
    });
    return this.convert(listOf(lanes), type);
  }

  private conditional(expression: ExpressionOf<'conditional'>): Value {
    const { condition, whenTrue, whenFalse } = expression;
    const holds = this.truthOf(condition);
    if (holds === undefined || !whenTrue) return this.skip(this.follower.regions.ofExpression(this.inside, expression));
    const value = this.evaluate(holds ? whenTrue : whenFalse);
    return value && this.convert(value, this.inside.unit.typeOf(expression));
  }
}

function operate(at: Expression, operator: BinaryOperator, a: Value, b: Value): Value {
  const [first, second] = [numberIn(a), numberIn(b)];
  if (!first || !second) return undefined;
  const [left, right] = [at, { ...at }];
  const binary: Expression = { kind: 'binary', operator, left, right, position: at.position, end: at.end };
  return applyOperator(
    binary,
    (operand) => (operand === left ? first : second),
    () => undefined,
  );
}
