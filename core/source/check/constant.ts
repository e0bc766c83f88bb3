import type { Enumerator, Expression, ExpressionOf, TypeSyntax } from '../ast';
import { builtInConstant } from '../built-in-constants';
import { type Constant, literalOf } from '../literal';
import { bindingOf, resolveType, type UnitModel } from '../model';
import { applyOperator, converted, isTrue } from './numbers';
import { numericOf } from './types';

function convertedTo(unit: UnitModel, constant: Constant | undefined, type?: TypeSyntax): Constant | undefined {
  const numeric = numericOf(unit, type);
  if (!constant || numeric?.width !== 1) return undefined;
  const isBool = type?.kind === 'named' && type.name === 'bool';
  return isBool ? { scalar: numeric.scalar, value: BigInt(isTrue(constant)) } : converted(constant, numeric.scalar);
}

export function enumeratorValue(unit: UnitModel, { counted: { from, offset } }: Enumerator): Constant | undefined {
  const base = from ? unit.constantOf(from)?.value : 0n;
  if (typeof base !== 'bigint') return undefined;
  const value = base + BigInt(offset);
  const scalar =
    BigInt.asIntN(32, value) === value ? 'int' : value < 0n ? 'long' : value < 2n ** 32n ? 'uint' : 'ulong';
  return { scalar, value };
}

/** Compilers also fold a `const` or `constant` variable whose initialiser is constant. */
function nameValue(unit: UnitModel, name: ExpressionOf<'name'>): Constant | undefined {
  const binding = bindingOf(unit, name);
  if (!binding) {
    const builtIn = builtInConstant(name.name);
    return builtIn && unit.constantOf(builtIn);
  }
  if (!('type' in binding)) return enumeratorValue(unit, binding);
  const type = resolveType(unit, binding.type);
  const isFixed = (type.isConst || type.space === 'constant') && !type.isVolatile && numericOf(unit, type);
  return isFixed && binding.init ? convertedTo(unit, unit.constantOf(binding.init), type) : undefined;
}

function measure(unit: UnitModel, operand: Expression, what: 'sizeBytes' | 'alignBytes'): Constant | undefined {
  const type = operand.kind === 'type' ? operand.type : unit.typeOf(operand);
  const layout = type && unit.layoutOf(type);
  const isKnown = layout && !layout.isAssumed && Number.isSafeInteger(layout[what]);
  return isKnown ? { scalar: 'ulong', value: BigInt(layout[what]) } : undefined;
}

function callValue(unit: UnitModel, { callee, args: [operand] }: ExpressionOf<'call'>): Constant | undefined {
  if (operand?.kind === 'type' && /^(__alignof(__)?|_Alignof)$/.test(callee))
    return measure(unit, operand, 'alignBytes');
  const width = callee === 'vec_step' && operand ? numericOf(unit, unit.typeOf(operand))?.width : undefined;
  return width ? { scalar: 'ulong', value: BigInt(width === 3 ? 4 : width) } : undefined;
}

/** One step of evaluating a scalar constant. Ask `unit.constantOf`, which remembers. */
export function constantOf(unit: UnitModel, expression: Expression): Constant | undefined {
  switch (expression.kind) {
    case 'number': {
      const { text, scalar, value } = expression;
      return convertedTo(unit, literalOf(text) ?? { scalar, value: BigInt(value) }, unit.typeOf(expression));
    }
    case 'name':
      return nameValue(unit, expression);
    case 'cast':
      return convertedTo(unit, unit.constantOf(expression.operand), unit.typeOf(expression));
    case 'sizeof':
      return measure(unit, expression.operand, 'sizeBytes');
    case 'call':
      return callValue(unit, expression);
    default:
      return applyOperator(expression, unit.constantOf, (operand) => {
        const numeric = numericOf(unit, unit.typeOf(operand));
        return numeric?.width === 1 ? numeric.scalar : undefined;
      });
  }
}
