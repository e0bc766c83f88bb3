import type { Declaration, Expression, TypeSyntax } from '../source/ast';
import { expandWith } from '../source/expand';
import { syntaxWords } from '../source/keywords';
import type { Token } from '../source/lex';
import { membersOf, resolveType, type UnitModel } from '../source/model';
import { parseNumericType } from '../types/cl-type';
import { builtIns } from './built-ins/table';
import { openingIndex } from './cursor';

export type Member = Pick<Declaration, 'name' | 'type'> & Partial<Pick<Declaration, 'position'>>;

const isSelector = (token: Token | undefined) => token?.text === '.' || token?.text === '->';

const vectorOf = (type: TypeSyntax) => {
  const numeric = type.kind === 'named' ? parseNumericType(type.name) : undefined;
  return numeric && numeric.width > 1 ? numeric : undefined;
};

function swizzleWidth(name: string, width: number): number | undefined {
  if (/^(lo|hi|even|odd)$/.test(name)) return Math.ceil(width / 2);
  const numbered = /^s[\da-f]+$/i.test(name);
  const letters = numbered ? '0123456789abcdef' : /^[rgba]/.test(name) ? 'rgba' : 'xyzw';
  const lanes = Array.from(numbered ? name.slice(1).toLowerCase() : name, (letter) => letters.indexOf(letter));
  return lanes.every((lane) => lane >= 0 && lane < width) ? lanes.length : undefined;
}

/** A field, or any valid swizzle, of a type whose typedefs are resolved. */
export function memberOf(type: TypeSyntax, name: string): Member | undefined {
  if (type.kind === 'record') return membersOf(type.fields).find((field) => field.name === name);
  const vector = vectorOf(type);
  const width = vector && swizzleWidth(name, vector.width);
  return vector && width
    ? { name, type: { kind: 'named', name: vector.scalar + (width > 1 ? width : '') } }
    : undefined;
}

/** Every field, or the usual swizzles. */
export function listMembers(type: TypeSyntax): Member[] {
  if (type.kind === 'record') return membersOf(type.fields);
  const width = vectorOf(type)?.width ?? 0;
  const lettered = width <= 4 ? ['x', 'y', 'z', 'w', 'xy', 'zw', 'xyz', 'xyzw'] : [];
  const numbered = Array.from({ length: width }, (_, lane) => `s${lane.toString(16)}`);
  return [...lettered, ...numbered, 'lo', 'hi', 'even', 'odd'].flatMap((name) => memberOf(type, name) ?? []);
}

function pointee(unit: UnitModel, type: TypeSyntax | undefined): TypeSyntax | undefined {
  if (type?.kind === 'pointer') return resolveType(unit, type.to);
  return type?.kind === 'array' ? resolveType(unit, type.element) : undefined;
}

function typeOf(
  unit: UnitModel,
  locals: Map<string, Declaration>,
  expression: Expression | undefined,
): TypeSyntax | undefined {
  const of = (part: Expression | undefined) => typeOf(unit, locals, part);
  const resolved = (type: TypeSyntax | undefined) => type && resolveType(unit, type);
  switch (expression?.kind) {
    case 'name':
      return resolved((locals.get(expression.name) ?? unit.variables.get(expression.name))?.type);
    case 'index':
      return pointee(unit, of(expression.base));
    case 'member': {
      const base = expression.throughPointer ? pointee(unit, of(expression.base)) : of(expression.base);
      return resolved(base && memberOf(base, expression.name)?.type);
    }
    case 'unary': {
      const operand = of(expression.operand);
      if (expression.operator === '&') return operand && { kind: 'pointer', to: operand };
      return expression.operator === '*' ? pointee(unit, operand) : operand;
    }
    case 'binary': {
      const sides = [of(expression.left), of(expression.right)];
      return sides.find((side) => side && (side.kind !== 'named' || vectorOf(side))) ?? sides[0];
    }
    case 'update':
    case 'assign':
      return of(expression.target);
    case 'conditional':
      return of(expression.whenTrue);
    case 'cast':
    case 'vector':
    case 'list':
      return resolved(expression.type);
    case 'call': {
      const own = unit.functions.find(({ name }) => name === expression.callee);
      if (own) return resolved(own.returns);
      const [returns = ''] = builtIns().get(expression.callee)?.declarations[0]?.split(' ') ?? [];
      const loaded = /^gentype(\d+)$/.exec(returns)?.[1];
      const element = loaded ? pointee(unit, of(expression.args[1])) : undefined;
      if (element?.kind === 'named') return { kind: 'named', name: `${element.name}${loaded}` };
      return parseNumericType(returns) ? { kind: 'named', name: returns } : of(expression.args[0]);
    }
    default:
      return undefined;
  }
}

/** Where the chain of names, brackets and selectors that ends before `end` starts. */
function chainStart(tokens: readonly Token[], end: number): number {
  for (let start = end; ;) {
    const token = tokens[start - 1];
    if (token?.text === ')' || token?.text === ']') {
      const open = openingIndex(tokens, start - 1);
      if (open < 0 || /^(if|for|while)$/.test(tokens[open - 1]?.text ?? '')) return start;
      start = open;
    } else if (token?.kind !== 'name' || syntaxWords.has(token.text)) return start;
    else if (isSelector(tokens[start - 2])) start -= 2;
    else return start - 1;
  }
}

/** After `.` or `->`, the type whose members come next: `unknown` when it cannot be told. */
export function selectedType(
  unit: UnitModel,
  locals: Map<string, Declaration>,
  before: Token[],
): TypeSyntax | 'unknown' | undefined {
  if (!isSelector(before.at(-1))) return undefined;
  const chain = before.slice(chainStart(before, before.length - 1), -1);
  const type = typeOf(unit, locals, unit.parseExpression(expandWith(chain, unit.preprocessed.macros)));
  return (before.at(-1)?.text === '->' ? pointee(unit, type) : type) ?? 'unknown';
}
