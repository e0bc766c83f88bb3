import type { Declaration, Expression, TypeSyntax } from '../../source/ast';
import { resolveType, type UnitModel } from '../../source/model';
import { childExpressions } from '../syntax';

/** The type of a place or a pointer, as far as it matters: an array is not read when it is named. */
export function typeOfPlace(
  unit: UnitModel,
  names: Map<string, Declaration>,
  expression: Expression,
): TypeSyntax | undefined {
  const typeOf = (part: Expression) => typeOfPlace(unit, names, part);
  const inside = (type?: TypeSyntax) => {
    const inner = type?.kind === 'pointer' ? type.to : type?.kind === 'array' ? type.element : type;
    return inner && resolveType(unit, inner);
  };
  switch (expression.kind) {
    case 'name': {
      const variable = names.get(expression.name);
      return variable && resolveType(unit, variable.type);
    }
    case 'cast':
      return resolveType(unit, expression.type);
    case 'index':
      return inside(typeOf(expression.base));
    case 'member': {
      const base = expression.throughPointer ? inside(typeOf(expression.base)) : typeOf(expression.base);
      if (base?.kind === 'named') return /^[a-z]+\d+$/.test(base.name) ? base : undefined;
      const field = base?.kind === 'record' ? base.fields.find(({ name }) => name === expression.name) : undefined;
      return field && resolveType(unit, field.type);
    }
    case 'unary': {
      const operand = typeOf(expression.operand);
      return expression.operator === '*'
        ? inside(operand)
        : expression.operator === '&' && operand
          ? { kind: 'pointer', to: operand }
          : undefined;
    }
    default: {
      const parts =
        expression.kind === 'call'
          ? []
          : expression.kind === 'comma'
            ? [expression.right]
            : childExpressions(expression);
      return parts
        .slice(Number(expression.kind === 'conditional'))
        .map(typeOf)
        .find((type) => type?.kind === 'pointer' || type?.kind === 'array');
    }
  }
}
