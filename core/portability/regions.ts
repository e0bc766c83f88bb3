// What a stretch of code may do, for following a work-item past code that it cannot, or need not, go through.
import type { FunctionCode } from '../run/kernel-code';
import type { Declaration, Expression, Statement } from '../source/ast';
import { resolveType, variableOf } from '../source/model';
import { storageOf } from '../run/kernel-code';
import { childStatements, declarationsIn, isLoop, type Visitor, walk, walkExpression } from '../source/walk';
import { type Call, isBuiltIn, isWait, type KernelCode } from './calls';

/** The variable that holds a place such as `a[i].x`. */
export function rootVariable(place: Expression): Declaration | undefined {
  if (place.kind === 'name') return variableOf(place);
  const isPart = place.kind === 'index' || (place.kind === 'member' && !place.throughPointer);
  return isPart ? rootVariable(place.base) : undefined;
}

/** Whether a jump may leave a statement. */
function mayJumpOut(statement: Statement, caught: readonly string[] = []): boolean {
  const { kind } = statement;
  if (kind === 'return' || kind === 'goto' || kind === 'break' || kind === 'continue') return !caught.includes(kind);
  const inner = isLoop(statement) ? ['break', 'continue'] : kind === 'switch' ? [...caught, 'break'] : caught;
  return childStatements(statement).some((child) => mayJumpOut(child, inner));
}

export interface Region {
  assigned: Set<Declaration>;
  /** It may make a watched call, or jump out, so what follows depends on the way through it. */
  matters: boolean;
}

export class Regions {
  private readonly regions = new Map<Statement | Expression, Region>();
  private readonly helpers = new Map<FunctionCode, boolean>();
  private readonly variables = new Map<FunctionCode, Set<Declaration>>();

  constructor(
    private readonly code: KernelCode,
    readonly isWatched: (call: Call) => boolean,
  ) {}

  ofStatement(inside: FunctionCode, statement: Statement): Region {
    return this.regionOf(
      inside,
      statement,
      (visitor) => walk(statement, visitor),
      () => mayJumpOut(statement),
    );
  }

  ofExpression(inside: FunctionCode, expression: Expression): Region {
    return this.regionOf(
      inside,
      expression,
      (visitor) => walkExpression(expression, visitor),
      () => false,
    );
  }

  /** Whether a helper may make a watched call, or has code that cannot be followed. */
  helperMatters(helper: FunctionCode): boolean {
    const matters =
      this.helpers.get(helper) ??
      [...this.code.reachedFrom(helper)].some(
        (each) =>
          this.code.hasUnknownCode(each) ||
          each.expressions.some((part) => part.kind === 'call' && this.isWatched(part)),
      );
    this.helpers.set(helper, matters);
    return matters;
  }

  /** The private variables that change only where they are named, since no pointer to them is made. */
  plainVariablesOf(inside: FunctionCode): Set<Declaration> {
    const known = this.variables.get(inside);
    if (known) return known;
    const { unit, definition, declarations, expressions } = inside;
    const isArray = (variable: Declaration) => resolveType(unit, variable.type).kind === 'array';
    const plain = new Set([
      ...definition.parameters.filter((each) => !isArray(each)),
      ...declarations.filter(
        (each) => (storageOf(unit, each).space ?? 'private') === 'private' && !each.specifiers?.includes('static'),
      ),
    ]);
    // The walk comes to an expression before its parts.
    const harmless = new Set<Expression | undefined>();
    for (const each of expressions) {
      if (each.kind === 'index') harmless.add(each.base);
      if (each.kind === 'call' && isWait(each)) harmless.add(each.args[1]);
      const variable = harmless.has(each)
        ? undefined
        : rootVariable(each.kind === 'unary' && each.operator === '&' ? each.operand : each);
      if (variable && (each.kind === 'unary' || (each.kind === 'name' && isArray(variable)))) plain.delete(variable);
    }
    this.variables.set(inside, plain);
    return plain;
  }

  private regionOf(
    inside: FunctionCode,
    node: Statement | Expression,
    visit: (visitor: Visitor) => void,
    jumps: () => boolean,
  ): Region {
    const known = this.regions.get(node);
    if (known) return known;
    const region: Region = { assigned: new Set(), matters: jumps() };
    visit({
      statement(statement) {
        region.matters ||= statement.kind === 'unknown';
        for (const declaration of declarationsIn(statement)) region.assigned.add(declaration);
      },
      expression: (each) => {
        const variable = (each.kind === 'assign' || each.kind === 'update') && rootVariable(each.target);
        if (variable) region.assigned.add(variable);
        region.matters ||=
          each.kind === 'unknown' ||
          (each.kind === 'statements' && mayJumpOut(each.body)) ||
          (each.kind === 'call' && this.callMatters(inside, each));
      },
    });
    this.regions.set(node, region);
    return region;
  }

  private callMatters({ unit }: FunctionCode, call: Call): boolean {
    if (isBuiltIn(unit, call)) return this.isWatched(call);
    const helper = this.code.helperOf(unit, call);
    return !helper || this.helperMatters(helper);
  }
}
