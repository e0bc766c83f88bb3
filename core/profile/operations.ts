// The arithmetic that an expression asks for, as it is written.
import type { Expression } from '../source/ast';
import { numericOf } from '../source/check/types';
import type { UnitModel } from '../source/model';
import { scalars } from '../types/cl-type';

export interface Operations {
  flops: number;
  integerOps: number;
}

export const noOperations = (): Operations => ({ flops: 0, integerOps: 0 });

/** They move or reinterpret values. */
const isFree = /^(as_|convert_|vload|vstore|read_image|write_image|shuffle|select$|bitselect$|get_|nan$)/;

/** For operands of `n` lanes. Any other function counts once for each lane of its result. */
const flopsOfCall: Record<string, (n: number) => number> = {
  fma: (n) => 2 * n,
  mad: (n) => 2 * n,
  mix: (n) => 3 * n,
  dot: (n) => 2 * n - 1,
  length: (n) => 2 * n,
  distance: (n) => 3 * n,
  normalize: (n) => 3 * n,
  cross: () => 9,
};

/** Those of the node itself, without its operands'. */
export function ownOperations(unit: UnitModel, node: Expression): Operations {
  const like = (each: Expression, isArithmetic = true): Operations => {
    const { scalar = 'int', width = 1 } = numericOf(unit, unit.typeOf(each)) ?? {};
    return isArithmetic && scalars[scalar].family === 'float'
      ? { flops: width, integerOps: 0 }
      : { flops: 0, integerOps: width };
  };
  switch (node.kind) {
    case 'binary':
    case 'update':
      return like(node);
    case 'assign':
      return node.operator ? like(node) : noOperations();
    case 'conditional':
      return like(node, false);
    case 'index':
      return { flops: 0, integerOps: 1 };
    case 'unary':
      return '+-&'.includes(node.operator) ? noOperations() : { flops: 0, integerOps: 1 };
    case 'call': {
      const name = node.callee.replace(/^fast_/, '');
      if (unit.functionsNamed(node.callee).some(({ isDefinition }) => isDefinition)) return noOperations();
      if (isFree.test(name)) return { flops: 0, integerOps: /^v|_image/.test(name) ? 1 : 0 };
      const flopsOf = Object.hasOwn(flopsOfCall, name) ? flopsOfCall[name] : undefined;
      return flopsOf ? { flops: flopsOf(like(node.args[0] ?? node).flops), integerOps: 0 } : like(node);
    }
    default:
      return noOperations();
  }
}
