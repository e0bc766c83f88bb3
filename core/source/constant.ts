import type { Expression } from './ast';
import { applyBinary, applyUnary, integerLiteral } from './integers';
import type { UnitModel } from './model';

type Enumerators = UnitModel['enumerators'];

function exactValue(expression: Expression, enumerators: Enumerators): bigint | undefined {
  const valueOf = (part: Expression) => exactValue(part, enumerators);
  switch (expression.kind) {
    case 'number':
      return expression.isFloat ? undefined : (integerLiteral(expression.text)?.value ?? BigInt(expression.value));
    case 'name': {
      const value = enumerators.get(expression.name)?.value;
      return value === undefined ? undefined : BigInt(value);
    }
    case 'cast':
      return valueOf(expression.operand);
    case 'unary': {
      const operand = valueOf(expression.operand);
      return operand === undefined ? undefined : applyUnary(expression.operator, operand);
    }
    case 'binary': {
      const [left, right] = [valueOf(expression.left), valueOf(expression.right)];
      if (left === undefined || right === undefined) return undefined;
      return BigInt.asIntN(64, BigInt(applyBinary(expression.operator, left, right)));
    }
    case 'conditional': {
      const condition = valueOf(expression.condition);
      return condition === undefined ? undefined : valueOf(condition ? expression.whenTrue : expression.whenFalse);
    }
    default:
      return undefined;
  }
}

/** The value of an integer constant expression, unless it depends on the device. */
export function constantValue(expression: Expression, enumerators: Enumerators): number | undefined {
  const value = exactValue(expression, enumerators);
  return value === undefined ? undefined : Number(BigInt.asIntN(64, value));
}
