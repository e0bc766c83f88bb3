import type { Declaration, Expression, FunctionSyntax, Statement } from '../../source/ast';
import { isTrue } from '../../source/check/numbers';
import { resolveType, type UnitModel, variableOf } from '../../source/model';
import { childExpressions, childStatements, ownExpressions } from '../../source/walk';

export interface PointerUse {
  reads: boolean;
  writes: boolean;
}

export const untouched = { reads: false, writes: false };
export const read = { reads: true, writes: false };
export const written = { reads: false, writes: true };
export const updated = { reads: true, writes: true };

/** The variables that a pointer may have been computed from. `undefined` among them stands for any other origin. */
export type Origins = (Declaration | undefined)[];

/** What one function does with its pointers. */
export interface Flow {
  /** From each pointer variable to all that is assigned to it. */
  assigned: Map<Declaration, Origins>;
  /** A use is missing where the pointer goes somewhere that cannot be followed, and optional under a flag. */
  uses: { origins: Origins; use?: PointerUse; isOptional: boolean }[];
  isUnderstood: boolean;
}

type CalleeUse = (name: string, index: number) => PointerUse | undefined;

export function flowOf(unit: UnitModel, definition: FunctionSyntax, calleeUse: CalleeUse): Flow {
  const flow: Flow = { assigned: new Map(), uses: [], isUnderstood: definition.body !== undefined };
  let isOptional = false;
  const note = (origins: Origins, use?: PointerUse) => {
    if (origins.some(Boolean)) flow.uses.push({ origins, use, isOptional });
  };
  const holdsPointer = (variable: Declaration) => {
    const type = resolveType(unit, variable.type);
    return (
      type.kind === 'pointer' ||
      (!!variable.isParameter && (type.kind === 'array' || (type.kind === 'named' && type.name.startsWith('image'))))
    );
  };

  const { typeOf } = unit;

  /** The pointers that lead to a place. Undefined for an expression that is no place in memory. */
  function placeOf(expression: Expression): Origins | undefined {
    if (expression.kind === 'index') {
      const isLane = typeOf(expression.base)?.kind === 'named';
      return [
        ...(isLane ? (placeOf(expression.base) ?? valueOf(expression.base)) : valueOf(expression.base)),
        ...valueOf(expression.index).filter(Boolean),
      ];
    }
    if (expression.kind === 'unary' && expression.operator === '*') return valueOf(expression.operand);
    if (expression.kind !== 'member') return undefined;
    return expression.throughPointer
      ? valueOf(expression.base)
      : (placeOf(expression.base) ?? valueOf(expression.base));
  }

  function assign(variable: Declaration | undefined, origins: Origins): void {
    if (variable && holdsPointer(variable))
      flow.assigned.set(variable, [...(flow.assigned.get(variable) ?? []), ...origins]);
    else note(origins);
  }

  /** Notes what evaluating an expression does, and gives the origins of its value. */
  function valueOf(expression: Expression): Origins {
    const place = placeOf(expression);
    if (place) {
      const type = typeOf(expression);
      if (type?.kind === 'array') return place;
      note(place, type ? read : undefined);
      return [undefined];
    }
    switch (expression.kind) {
      case 'name': {
        const variable = variableOf(expression);
        return [variable && holdsPointer(variable) ? variable : undefined];
      }
      case 'assign':
      case 'update': {
        const { target } = expression;
        const value = expression.kind === 'assign' ? valueOf(expression.value) : [];
        const isPlain = expression.kind === 'assign' && !expression.operator;
        const origins = placeOf(target);
        note(origins ?? [], isPlain ? written : updated);
        assign(isPlain && target.kind === 'name' ? variableOf(target) : undefined, value);
        return origins ? value : valueOf(target);
      }
      case 'unary': {
        const address = expression.operator === '&' ? placeOf(expression.operand) : undefined;
        if (address) return address;
        const operand = valueOf(expression.operand);
        if (expression.operator !== '!') note(operand);
        return [undefined];
      }
      case 'binary': {
        const { operator } = expression;
        const sides = [valueOf(expression.left), valueOf(expression.right)].filter((side) => side.some(Boolean));
        if (sides.length === 1 && (operator === '+' || operator === '-')) return sides.flat();
        if (!/^([<>!=]=|[<>]|&&|\|\|)$/.test(operator)) note(sides.flat());
        return [undefined];
      }
      case 'conditional': {
        const { condition, whenTrue, whenFalse } = expression;
        const tested = valueOf(condition);
        return [...(whenTrue ? valueOf(whenTrue) : tested), ...valueOf(whenFalse)];
      }
      case 'statements': {
        const { statements } = expression.body;
        const last = statements.at(-1);
        (last?.kind === 'expression' ? statements.slice(0, -1) : statements).forEach(visit);
        return last?.kind === 'expression' ? valueOf(last.expression) : [undefined];
      }
      case 'comma':
        valueOf(expression.left);
        return valueOf(expression.right);
      case 'cast': {
        const origins = valueOf(expression.operand);
        if (resolveType(unit, expression.type).kind === 'pointer') return origins;
        if (expression.type.kind !== 'named' || expression.type.name !== 'void') note(origins);
        return [undefined];
      }
      case 'call':
        expression.args.forEach((arg, index) => {
          const origins = valueOf(arg);
          if (origins.some(Boolean)) note(origins, calleeUse(expression.callee, index));
        });
        return [undefined];
      default:
        if (expression.kind === 'unknown') flow.isUnderstood = false;
        for (const part of childExpressions(expression)) note(valueOf(part));
        return [undefined];
    }
  }

  /** Whether a test depends on the arguments alone, so that a whole launch may skip what it guards. */
  function isFlagTest(test: Expression): boolean {
    if (test.kind === 'name') {
      const variable = variableOf(test);
      return !variable || (!!variable.isParameter && !holdsPointer(variable));
    }
    // A helper is handed positions as arguments, and compares them with limits.
    if (test.kind === 'binary' && /^[<>]/.test(test.operator) && !definition.isKernel) return false;
    return test.kind !== 'call' && childExpressions(test).every(isFlagTest);
  }

  function visit(statement: Statement): void {
    const wasOptional = isOptional;
    if (statement.kind === 'unknown') flow.isUnderstood = false;
    if (statement.kind === 'declare') {
      for (const variable of statement.declarations) {
        if (variable.init) assign(variable, valueOf(variable.init));
      }
      return;
    }
    const settled = statement.kind === 'if' ? unit.constantOf(statement.condition) : undefined;
    if (statement.kind === 'if' && settled === undefined) isOptional ||= isFlagTest(statement.condition);
    childStatements(statement).forEach((child, index) => {
      if (settled === undefined || isTrue(settled) === (index === 0)) visit(child);
    });
    isOptional = wasOptional;
    for (const expression of ownExpressions(statement)) {
      const origins = valueOf(expression);
      if (statement.kind === 'return') note(origins);
    }
  }

  if (definition.body) visit(definition.body);
  return flow;
}
