import type { BinaryOperator } from './ast';

// prettier-ignore
export const precedence: Record<BinaryOperator, number> = {
  '||': 1, '&&': 2, '|': 3, '^': 4, '&': 5, '==': 6, '!=': 6, '<': 7, '<=': 7, '>': 7, '>=': 7,
  '<<': 8, '>>': 8, '+': 9, '-': 9, '*': 10, '/': 10, '%': 10,
};

export function isBinaryOperator(text: string): text is BinaryOperator {
  return Object.hasOwn(precedence, text);
}

const tests = new Set(['||', '&&', '==', '!=', '<', '<=', '>', '>=']);

/** Whether an operator gives a truth value. */
export const isTestOperator = (operator: BinaryOperator) => tests.has(operator);

export const isShift = (operator: BinaryOperator) => operator === '<<' || operator === '>>';
