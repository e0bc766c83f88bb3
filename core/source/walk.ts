import type { Attribute, Declaration, Expression, Statement, TypeSyntax } from './ast';

const present = <Node>(...nodes: (Node | undefined)[]) => nodes.filter((node) => node !== undefined);

export type LoopStatement = Extract<Statement, { kind: 'for' | 'while' | 'do' }>;

export const isLoop = (node: { kind: string }): node is LoopStatement =>
  node.kind === 'for' || node.kind === 'while' || node.kind === 'do';

/** The operands that evaluating an expression may evaluate, so not that of `sizeof`. */
export function childExpressions(expression: Expression): Expression[] {
  switch (expression.kind) {
    case 'unary':
    case 'cast':
      return [expression.operand];
    case 'update':
      return [expression.target];
    case 'binary':
    case 'comma':
      return [expression.left, expression.right];
    case 'assign':
      return [expression.target, expression.value];
    case 'conditional':
      return present(expression.condition, expression.whenTrue, expression.whenFalse);
    case 'call':
      return expression.args;
    case 'index':
      return [expression.base, expression.index];
    case 'member':
      return [expression.base];
    case 'vector':
      return expression.parts;
    case 'list':
      return expression.items.map((item) => item.value);
    default:
      return [];
  }
}

/** The expressions that a statement holds itself, without those of the statements inside it. */
export function ownExpressions(statement: Statement): Expression[] {
  switch (statement.kind) {
    case 'declare':
      return statement.declarations.flatMap((declaration) => declaration.init ?? []);
    case 'expression':
      return [statement.expression];
    case 'for':
      return present(statement.condition, statement.step);
    case 'if':
    case 'while':
    case 'do':
      return [statement.condition];
    case 'switch':
      return present(statement.value, ...statement.cases.map(({ value }) => value));
    case 'return':
      return present(statement.value);
    default:
      return [];
  }
}

export function childStatements(statement: Statement): Statement[] {
  switch (statement.kind) {
    case 'block':
      return statement.statements;
    case 'if':
      return present(statement.whenTrue, statement.whenFalse);
    case 'for':
      return present(statement.init, statement.body);
    case 'while':
    case 'do':
      return [statement.body];
    case 'switch':
      return statement.cases.flatMap((branch) => branch.statements);
    case 'label':
      return [statement.statement];
    case 'unknown':
      return present(statement.partial);
    default:
      return [];
  }
}

export interface Visitor {
  statement?(statement: Statement): void;
  expression?(expression: Expression): void;
  /** With this, the walk also enters types, attributes and the operand of `sizeof`, which are never run. */
  type?(type: TypeSyntax): void;
}

function walkAttributes(attributes: Attribute[] = [], visitor: Visitor): void {
  for (const { args } of attributes) for (const arg of args) walkExpression(arg, visitor);
}

function walkDeclarations(declarations: Declaration[], visitor: Visitor): void {
  const base = declarations[0] && baseTypeOf(declarations[0].type);
  declarations.forEach(({ type, attributes }, index) => {
    walkType(type, visitor, index > 0 ? base : undefined);
    walkAttributes(attributes, visitor);
  });
}

/** `walked` is a type that an earlier declarator shares. */
function walkType(type: TypeSyntax, visitor: Visitor, walked?: TypeSyntax): void {
  if (type === walked) return;
  visitor.type?.(type);
  walkAttributes(type.attributes, visitor);
  const inner = innerTypeOf(type);
  if (inner) walkType(inner, visitor, walked);
  if (type.kind === 'array' && type.length) walkExpression(type.length, visitor);
  if (type.kind === 'typeof') walkExpression(type.operand, visitor);
  if (type.kind === 'function') for (const parameter of type.parameters) walkDeclarations([parameter], visitor);
  if (type.kind === 'record') for (const group of groupsOf(type.fields)) walkDeclarations(group, visitor);
  if (type.kind === 'enum') for (const { value } of type.enumerators) if (value) walkExpression(value, visitor);
}

export function walkExpression(expression: Expression, visitor: Visitor): void {
  visitor.expression?.(expression);
  if (expression.kind === 'statements') walk(expression.body, visitor);
  if (visitor.type && 'type' in expression && expression.type) walkType(expression.type, visitor);
  if (visitor.type && expression.kind === 'sizeof') walkExpression(expression.operand, visitor);
  for (const child of childExpressions(expression)) walkExpression(child, visitor);
}

/** Visits a statement and every node inside it, each before its parts. */
export function walk(statement: Statement, visitor: Visitor): void {
  visitor.statement?.(statement);
  if (visitor.type && statement.kind === 'declare') walkDeclarations(statement.declarations, visitor);
  for (const expression of ownExpressions(statement)) walkExpression(expression, visitor);
  for (const child of childStatements(statement)) walk(child, visitor);
}

/** What a declarator's `*`, `[]` or `()` applies to. */
export function innerTypeOf(type: TypeSyntax): TypeSyntax | undefined {
  if (type.kind === 'pointer') return type.to;
  if (type.kind === 'array') return type.element;
  return type.kind === 'function' ? type.returns : undefined;
}

/** The type that is written before the declarator: `float` in `float *rows[4]`. */
export function baseTypeOf(type: TypeSyntax): TypeSyntax {
  const inner = innerTypeOf(type);
  return inner ? baseTypeOf(inner) : type;
}

/** Declarations as they were written: `a` and `b` of `int a, *b;` are one group. */
export function groupsOf(declarations: readonly Declaration[]): Declaration[][] {
  const groups: Declaration[][] = [];
  let base: TypeSyntax | undefined;
  for (const declaration of declarations) {
    if (base !== (base = baseTypeOf(declaration.type))) groups.push([]);
    groups.at(-1)?.push(declaration);
  }
  return groups;
}

/** A declaration's attributes, whether they come before or after its name. */
export function attributesOf({ type, attributes = [] }: Declaration): Attribute[] {
  return [...(baseTypeOf(type).attributes ?? []), ...attributes];
}

/** What a statement declares, even if it is half typed. */
export function declarationsIn(statement: Statement): Declaration[] {
  if (statement.kind === 'unknown' && statement.partial) return declarationsIn(statement.partial);
  return statement.kind === 'declare' ? statement.declarations : [];
}
