import type { Expression } from './ast';
import { integerOf, type UnitModel } from './model';

export const unitsByEnumerators = new WeakMap<UnitModel['enumerators'], UnitModel>();

export function constantValue(expression: Expression, enumerators: UnitModel['enumerators']): number | undefined {
  const unit = unitsByEnumerators.get(enumerators);
  return unit && integerOf(unit, expression);
}
