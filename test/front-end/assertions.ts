// Puts the front end's types and constants to a compiler, as assertions among the statements that they are about.
import type { Expression, Item, Statement, TypeSyntax } from '../../core/source/ast';
import { isLvalue } from '../../core/source/check/typer';
import { numericOf, spaceOf, valueType } from '../../core/source/check/types';
import { resolveType, type UnitModel } from '../../core/source/model';
import { expressionText, typeText } from '../../core/source/print/print';
import { baseTypeOf, childExpressions, ownExpressions, walkExpression } from '../../core/source/walk';

export interface Counts {
  typed: number;
  constants: number;
  /** Expressions that the typer has no answer for, and code that the tree does not represent. */
  untyped: Expression[];
  unknown: { what: string; position: Expression['position'] }[];
}

/** A type as a cast can name it. A definition would be a new type, so it goes by its tag or a typedef. */
function nameable(unit: UnitModel, type: TypeSyntax): TypeSyntax | undefined {
  const key = type.kind === 'pointer' ? 'to' : type.kind === 'array' ? 'element' : undefined;
  if (key) {
    const inner = nameable(unit, type[key]);
    return inner && { ...type, [key]: inner };
  }
  if (type.kind !== 'record' && type.kind !== 'enum') return { ...type, attributes: undefined };
  const members = (each) => each.fields ?? each.enumerators;
  const typedef = [...unit.typedefs.values()].find((each) => members(each.type) === members(type));
  const name = type.tag ?? typedef?.name;
  return name ? { ...type, kind: 'named', name, attributes: undefined } : undefined;
}

const hasAddress = (unit: UnitModel, expression: Expression) =>
  isLvalue(unit, expression) &&
  !!spaceOf(unit, unit.typeOf(expression)) &&
  !('base' in expression && numericOf(unit, unit.typeOf(expression.base)));

/** Compilers restrict what may be done with these, even inside `typeof`. */
const isOpaque = (unit: UnitModel, type: TypeSyntax) => {
  const base = resolveType(unit, type);
  return base.kind === 'named' && /^(image\w+|sampler|event)_t$|^(void|half|atomic_\w+)$/.test(base.name);
};

function claimsAbout(unit: UnitModel, expression: Expression, counts: Counts): string[] {
  const type = unit.typeOf(expression);
  if (expression.kind === 'list' || expression.kind === 'type') return [];
  if (!type) counts.untyped.push(expression);
  if (!type || isOpaque(unit, type)) return [];
  let definesNames = false;
  walkExpression(expression, { statement: () => (definesNames = true) });
  const text = expressionText(expression);
  // A pointer to an lvalue shows its address space and qualifiers too.
  const [operand, wanted] = hasAddress(unit, expression)
    ? [`&(${text})`, nameable(unit, { kind: 'pointer', to: type })]
    : [`(void)0, ${text}`, nameable(unit, valueType(type))];
  if (!wanted || definesNames || baseTypeOf(wanted).kind === 'typeof') return [];
  counts.typed++;
  const message = (what: string) => JSON.stringify(`${text.slice(0, 200)} is not ${what}`);
  const same = `__builtin_types_compatible_p(__typeof__(${operand}), ${typeText(wanted)})`;
  const claims = [`_Static_assert(${same}, ${message(typeText(wanted))})`];
  const value = unit.constantOf(expression)?.value;
  if (typeof value === 'bigint' && type.kind !== 'pointer' && expression.kind !== 'number') {
    counts.constants++;
    // Unlike `_Static_assert`, an enumerator takes whatever the compiler can fold, such as a `const` variable.
    const equal = `enum { isEqual = (ulong)(${text}) == ${BigInt.asUintN(64, value)}UL }`;
    claims.push(`{ ${equal}; _Static_assert(isEqual, ${message(String(value))}); }`);
  }
  return claims;
}

function assertionsAbout(unit: UnitModel, expression: Expression, counts: Counts): Statement[] {
  const { position, end } = expression;
  if (expression.kind === 'unknown') counts.unknown.push(expression);
  const own = claimsAbout(unit, expression, counts).map((name): Statement => ({
    kind: 'expression',
    expression: { kind: 'name', name, position, end },
    position,
    end,
  }));
  return [...own, ...childExpressions(expression).flatMap((child) => assertionsAbout(unit, child, counts))];
}

/** A unit's items, with assertions about every expression of every function. */
export function withAssertions(unit: UnitModel, counts: Counts): Item[] {
  const about = (statement: Statement) =>
    ownExpressions(statement).flatMap((expression) => assertionsAbout(unit, expression, counts));
  const block = (at: Statement, statements: Statement[]): Statement & { kind: 'block' } => ({
    kind: 'block',
    statements,
    position: at.position,
    end: at.end,
  });
  const one = (statement: Statement) => block(statement, asserted(statement));

  function asserted(statement: Statement): Statement[] {
    switch (statement.kind) {
      case 'block':
        return [{ ...statement, statements: statement.statements.flatMap(asserted) }];
      case 'for': {
        const own = [...(statement.init ? about(statement.init) : []), ...about(statement)];
        return [{ ...statement, body: block(statement, [...own, one(statement.body)]) }];
      }
      case 'while':
      case 'do':
        return [{ ...statement, body: one(statement.body) }, ...about(statement)];
      case 'if': {
        const whenFalse = statement.whenFalse && one(statement.whenFalse);
        return [{ ...statement, whenTrue: one(statement.whenTrue), whenFalse }, ...about(statement)];
      }
      case 'switch': {
        const cases = statement.cases.map((each) => ({ ...each, statements: each.statements.flatMap(asserted) }));
        return [{ ...statement, cases }, ...about(statement)];
      }
      case 'label':
        return [{ ...statement, statement: one(statement.statement) }];
      default:
        if (statement.kind === 'unknown') counts.unknown.push(statement);
        return [statement, ...about(statement)];
    }
  }

  return unit.items.map((item) => {
    const head = item.kind === 'function' ? item.head : item;
    if (head.kind === 'unknown') counts.unknown.push(head);
    return item.kind === 'function' && item.body
      ? { ...item, body: block(item.body, item.body.statements.flatMap(asserted)) }
      : item;
  });
}
