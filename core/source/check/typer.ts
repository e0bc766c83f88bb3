import { builtIns } from '../../language/built-ins/table';
import type { Declaration, Expression, ExpressionOf, TypeSyntax } from '../ast';
import { builtInConstant } from '../built-in-constants';
import { bytesOf } from '../literal';
import { bindingOf, integerOf, qualified, resolveType, type UnitModel } from '../model';
import { isShift, isTestOperator } from '../operators';
import { hasSinglePrecisionLiterals } from '../predefined';
import { callType } from './calls';
import { enumeratorValue } from './constant';
import { commonScalar, operandScalar } from './numbers';
import { memberOf, named, numericOf, partType, pointeeOf, spaceOf, truthType, valueType, vectorType } from './types';

const int = named('int');

function withLength(type: TypeSyntax & { kind: 'array' }, length: number, { position, end }: Expression): TypeSyntax {
  const text = String(length);
  return { ...type, length: { kind: 'number', value: length, scalar: 'int', isFloat: false, text, position, end } };
}

/** An array declared as `a[]` takes its length from its initialiser. */
function completed(unit: UnitModel, type: TypeSyntax, init: Expression | undefined): TypeSyntax {
  if (type.kind !== 'array' || type.length || !init) return type;
  if (init.kind === 'string') return withLength(type, bytesOf(init.text).length + 1, init);
  if (init.kind !== 'list') return type;
  const element = resolveType(unit, type.element);
  const numeric = numericOf(unit, element);
  const isScalar = numeric?.width === 1 || element.kind === 'pointer';
  let [next, length] = [0, 0];
  for (const { designators: [first] = [], value } of init.items) {
    const index = first && 'index' in first ? integerOf(unit, first.index) : next;
    // With its braces left out, one element takes several items.
    const isWhole = isScalar || value.kind === 'list' || (numericOf(unit, unit.typeOf(value))?.width ?? 2) > 1;
    if (index === undefined || !isWhole) return type;
    length = Math.max(length, (next = index + 1));
  }
  return withLength(type, length, init);
}

function variableType(unit: UnitModel, variable: Declaration, isLocal: boolean): TypeSyntax {
  let type = resolveType(unit, variable.type);
  if (type.kind === 'array' && variable.isParameter) {
    const to = qualified(type.element, { space: spaceOf(unit, type.element) ?? 'private' });
    type = qualified({ kind: 'pointer', to }, type);
  }
  if (type.kind === 'array' && !type.length) type = completed(unit, type, variable.init);
  const isOpaque = type.kind === 'named' && /^(image\w+|sampler)_t$/.test(type.name);
  if (isOpaque || type.kind === 'function' || spaceOf(unit, type)) return type;
  return qualified(type, { space: isLocal && !variable.specifiers?.includes('static') ? 'private' : 'global' });
}

function nameType(unit: UnitModel, name: ExpressionOf<'name'>): TypeSyntax | undefined {
  const binding = bindingOf(unit, name);
  if (binding)
    return 'type' in binding
      ? variableType(unit, binding, !!name.local)
      : named(enumeratorValue(unit, binding)?.scalar ?? 'int');
  const constant = builtInConstant(name.name);
  if (constant) return unit.typeOf(constant);
  return name.name.startsWith('CLK_') && builtIns().has(name.name) ? int : undefined;
}

function literalType(unit: UnitModel, { text, scalar }: ExpressionOf<'number'>): TypeSyntax {
  if (text === 'NULL') return { kind: 'pointer', to: named('void') };
  if (text === 'true' || text === 'false') return named('bool');
  return named(scalar === 'double' && hasSinglePrecisionLiterals(unit.preprocessed.macros) ? 'float' : scalar);
}

function unaryType(unit: UnitModel, { operator, operand }: ExpressionOf<'unary'>): TypeSyntax | undefined {
  const type = unit.typeOf(operand);
  if (operator === '&') return type && { kind: 'pointer', to: type };
  if (operator === '*') return pointeeOf(unit, type);
  const numeric = numericOf(unit, type);
  if (operator === '!') return numeric ? truthType(numeric) : type && int;
  return numeric && named(numeric.width > 1 ? numeric.name : commonScalar(numeric.scalar));
}

function binaryType(unit: UnitModel, { operator, ...sides }: ExpressionOf<'binary'>): TypeSyntax | undefined {
  const [left, right] = [valueType(unit.typeOf(sides.left)), valueType(unit.typeOf(sides.right))];
  if (left?.kind === 'pointer' || right?.kind === 'pointer') {
    if (isTestOperator(operator)) return int;
    if (left?.kind === right?.kind) return named('ptrdiff_t');
    return left?.kind === 'pointer' ? left : right;
  }
  const [a, b] = [numericOf(unit, left), numericOf(unit, right)];
  // A scalar is widened to the vector beside it, whatever its own type.
  const vector = a && a.width > 1 ? a : b && b.width > 1 && !isShift(operator) ? b : undefined;
  if (vector) return isTestOperator(operator) ? truthType(vector) : named(vector.name);
  if (!a || !b) return undefined;
  return isTestOperator(operator) ? int : named(operandScalar(operator, a.scalar, b.scalar));
}

function conditionalType(unit: UnitModel, expression: ExpressionOf<'conditional'>): TypeSyntax | undefined {
  const { condition, whenTrue = condition, whenFalse } = expression;
  const [first, second] = [valueType(unit.typeOf(whenTrue)), valueType(unit.typeOf(whenFalse))];
  if (first?.kind === 'pointer' && second?.kind === 'pointer') {
    if (whenTrue.kind === 'number' || whenFalse.kind === 'number') return whenTrue.kind === 'number' ? second : first;
    const { isConst, isVolatile } = resolveType(unit, second.to);
    return { kind: 'pointer', to: qualified(first.to, { isConst, isVolatile }) };
  }
  const [a, b] = [numericOf(unit, first), numericOf(unit, second)];
  if (!a || !b) return [first, second].find((type) => type && !numericOf(unit, type));
  if (a.width > 1 || b.width > 1) return named((a.width > 1 ? a : b).name);
  // A vector's lanes each choose for themselves, and narrow integers stay narrow.
  const width = numericOf(unit, unit.typeOf(condition))?.width ?? 1;
  return vectorType(width > 1 && a.scalar === b.scalar ? a.scalar : commonScalar(a.scalar, b.scalar), width);
}

function elementType(unit: UnitModel, { base, index }: ExpressionOf<'index'>): TypeSyntax | undefined {
  const type = unit.typeOf(base);
  const vector = numericOf(unit, type);
  if (type && vector && vector.width > 1) return partType(unit, named(vector.scalar), type);
  return pointeeOf(unit, vector ? unit.typeOf(index) : type);
}

/** One step of typing. Ask `unit.typeOf`, which remembers. */
export function typeOf(unit: UnitModel, expression: Expression): TypeSyntax | undefined {
  switch (expression.kind) {
    case 'name':
      return nameType(unit, expression);
    case 'number':
      return literalType(unit, expression);
    case 'string':
      return completed(unit, { kind: 'array', element: { ...named('char'), space: 'constant' } }, expression);
    case 'unary':
      return unaryType(unit, expression);
    case 'update':
    case 'assign':
      return valueType(unit.typeOf(expression.target));
    case 'binary':
      return binaryType(unit, expression);
    case 'conditional':
      return conditionalType(unit, expression);
    case 'comma':
      return valueType(unit.typeOf(expression.right));
    case 'call':
      return callType(unit, expression);
    case 'index':
      return elementType(unit, expression);
    case 'member': {
      const base = unit.typeOf(expression.base);
      const whole = expression.throughPointer ? pointeeOf(unit, base) : base;
      const member = whole && memberOf(whole, expression.name);
      return whole && member && partType(unit, member.type, whole);
    }
    case 'cast':
    case 'vector':
      return valueType(resolveType(unit, expression.type));
    case 'type':
      return resolveType(unit, expression.type);
    case 'list':
      return expression.type && completed(unit, resolveType(unit, expression.type), expression);
    case 'sizeof':
      return named('size_t');
    case 'statements': {
      const last = expression.body.statements.at(-1);
      return last?.kind === 'expression' ? valueType(unit.typeOf(last.expression)) : named('void');
    }
    case 'unknown':
      return undefined;
  }
}

/** Whether an expression names an object. Lanes of a vector do, though C gives them no address. */
export function isLvalue(unit: UnitModel, expression: Expression): boolean {
  switch (expression.kind) {
    case 'name': {
      const binding = bindingOf(unit, expression);
      return !!binding && 'type' in binding;
    }
    case 'unary':
      return expression.operator === '*';
    case 'index':
      return (numericOf(unit, unit.typeOf(expression.base))?.width ?? 1) === 1 || isLvalue(unit, expression.base);
    case 'member':
      return expression.throughPointer || isLvalue(unit, expression.base);
    case 'list':
      return !!expression.type;
    default:
      return expression.kind === 'string';
  }
}
