// A function's statements in order, each with what is in scope there and the loops around it.
import type { Binding, Expression, FunctionSyntax, Statement } from '../../source/ast';
import { integerOf, type UnitModel } from '../../source/model';
import {
  baseTypeOf,
  childExpressions,
  childStatements,
  declarationsIn,
  isLoop,
  type LoopStatement,
  ownExpressions,
} from '../../source/walk';

/** The last name declared, and those before it. */
export interface Scope {
  binding: Binding;
  outer?: Scope;
}

export interface Surrounding {
  scope?: Scope;
  /** With what the statement declares, or what the first clause of a `for` does. */
  inner?: Scope;
  /** Outermost first. */
  loops: LoopStatement[];
}

export interface Outline {
  statements: Map<Statement, Surrounding>;
  parameters?: Scope;
  /** At the closing brace. */
  last?: Scope;
}

/** Innermost first, without the names that others hide. */
export function visibleIn(scope: Scope | undefined): Binding[] {
  const names = new Map<string, Binding>();
  for (let at = scope; at; at = at.outer) if (!names.has(at.binding.name)) names.set(at.binding.name, at.binding);
  return [...names.values()];
}

/** The `do … while (0)` of a macro is none. */
export const mayRepeat = (unit: UnitModel, node: Statement): node is LoopStatement =>
  isLoop(node) && (node.kind !== 'do' || integerOf(unit, node.condition) !== 0);

const extended = (scope: Scope | undefined, bindings: Binding[]) =>
  bindings.reduce<Scope | undefined>((outer, binding) => (binding.name ? { binding, outer } : outer), scope);

const declaredBy = (node: Statement): Binding[] =>
  declarationsIn(node).flatMap((declaration) => {
    const base = baseTypeOf(declaration.type);
    return [...(base.kind === 'enum' ? base.enumerators : []), declaration];
  });

export function outlineOf(unit: UnitModel, { parameters, body }: FunctionSyntax): Outline {
  const statements = new Map<Statement, Surrounding>();

  function visitExpression(node: Expression, around: Surrounding): void {
    if (node.kind === 'statements') visitAll(node.body.statements, around);
    for (const child of childExpressions(node)) visitExpression(child, around);
  }

  const visitAll = (nodes: Statement[], { scope, loops }: Surrounding) =>
    nodes.reduce((before, node) => visit(node, { scope: before, loops }), scope);

  /** Gives the scope after the statement. */
  function visit(node: Statement, around: Surrounding): Scope | undefined {
    const init = node.kind === 'for' ? node.init : undefined;
    const scope = init ? extended(around.scope, declaredBy(init)) : around.scope;
    const inside = { scope, loops: mayRepeat(unit, node) ? [...around.loops, node] : around.loops };
    const after = extended(around.scope, declaredBy(node));
    statements.set(node, { ...around, inner: init ? scope : after });
    for (const each of init ? ownExpressions(init) : []) visitExpression(each, around);
    for (const each of ownExpressions(node)) visitExpression(each, inside);
    const children = childStatements(node).filter((child) => child !== init);
    if (node.kind === 'block' || node.kind === 'switch') visitAll(children, inside);
    else for (const child of children) visit(child, inside);
    return after;
  }

  const first = extended(undefined, parameters);
  return { statements, parameters: first, last: visitAll(body?.statements ?? [], { scope: first, loops: [] }) };
}
