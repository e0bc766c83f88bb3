import { parseNumericType } from '../types/cl-type';
import type { Expression, TypeSyntax, UnaryOperator } from './ast';
import { field, type Fragment } from './fragment';
import { integerLiteral, isBinaryOperator } from './integers';
import { positionOf, type Token } from './lex';
import type { CNode } from './skeleton';

/** Types hold expressions and expressions hold types, so the reader of types is passed in. */
export type ReadTypeName = (fragment: Fragment, node: CNode | undefined) => TypeSyntax;

const namedConstants = new Map([
  ['true', 1],
  ['false', 0],
  ['NULL', 0],
]);

function floatValue(text: string): number {
  const [, whole, fraction = '', exponent] = /^0x([\da-f]*)\.?([\da-f]*)p([+-]?\d+)/i.exec(text) ?? [];
  return exponent ? parseInt(whole + fraction, 16) * 2 ** (Number(exponent) - 4 * fraction.length) : parseFloat(text);
}

function leaf(token: Token): Expression {
  const { text } = token;
  const position = positionOf(token);
  if (token.kind === 'mark') return { kind: 'unknown', position };
  if (token.kind === 'string') return { kind: 'string', text, position };
  if (token.kind === 'name' && !namedConstants.has(text)) return { kind: 'name', name: text, position };
  const integer = integerLiteral(token.kind === 'name' ? String(namedConstants.get(text)) : text);
  const value = integer ? Number(integer.value) : floatValue(text);
  return { kind: 'number', value, isFloat: !integer, isUnsigned: integer?.isUnsigned ?? false, text, position };
}

const commaParts = (expression: Expression): Expression[] =>
  expression.kind === 'comma' ? [expression.left, ...commaParts(expression.right)] : [expression];

/** C reads `(float2)(a, b).x` as a cast of `(a, b).x`; OpenCL makes the vector first. */
function asVectorLiteral(type: TypeSyntax, operand: Expression): Expression | undefined {
  if (operand.kind === 'comma') return { kind: 'vector', type, parts: commaParts(operand), position: operand.position };
  if (operand.kind !== 'member' && operand.kind !== 'index') return undefined;
  const base = asVectorLiteral(type, operand.base);
  return base && { ...operand, base };
}

export function readExpression(fragment: Fragment, node: CNode | undefined, readType: ReadTypeName): Expression {
  const read = (child: CNode | undefined) => readExpression(fragment, child, readType);
  const part = (name: string) => read(field(node, name));
  const position = fragment.position(node);
  const operator = fragment.token(field(node, 'operator')).text;
  switch (node?.type) {
    case 'identifier':
    case 'number_literal':
    case 'string_literal':
      return leaf(fragment.token(node));
    case 'parenthesized_expression':
      return read(node.children.find((child) => child.type !== 'ERROR'));
    case 'unary_expression':
    case 'pointer_expression':
      return { kind: 'unary', operator: operator as UnaryOperator, operand: part('argument'), position };
    case 'update_expression': {
      const isPrefix = node.children[0]?.field === 'operator';
      return {
        kind: 'update',
        operator: operator === '--' ? '--' : '++',
        isPrefix,
        target: part('argument'),
        position,
      };
    }
    case 'binary_expression':
      if (!isBinaryOperator(operator)) break;
      return { kind: 'binary', operator, left: part('left'), right: part('right'), position };
    case 'assignment_expression': {
      const combined = operator.slice(0, -1);
      const [target, value] = [part('left'), part('right')];
      return { kind: 'assign', operator: isBinaryOperator(combined) ? combined : undefined, target, value, position };
    }
    case 'conditional_expression': {
      const condition = part('condition');
      const whenTrue = field(node, 'consequence') ? part('consequence') : condition;
      return { kind: 'conditional', condition, whenTrue, whenFalse: part('alternative'), position };
    }
    case 'comma_expression':
      return { kind: 'comma', left: part('left'), right: part('right'), position };
    case 'call_expression': {
      const callee = part('function');
      if (callee.kind !== 'name') break;
      return { kind: 'call', callee: callee.name, args: field(node, 'arguments')?.children.map(read) ?? [], position };
    }
    case 'subscript_expression':
      return { kind: 'index', base: part('argument'), index: part('index'), position };
    case 'field_expression': {
      const name = fragment.token(field(node, 'field')).text;
      return { kind: 'member', base: part('argument'), name, throughPointer: operator === '->', position };
    }
    case 'cast_expression': {
      const type = readType(fragment, field(node, 'type'));
      const operand = part('value');
      const mayBeVector = type.kind === 'named' && parseNumericType(type.name)?.width !== 1;
      return { ...((mayBeVector && asVectorLiteral(type, operand)) || { kind: 'cast', type, operand }), position };
    }
    case 'sizeof_expression':
      return field(node, 'type')
        ? { kind: 'sizeof', type: readType(fragment, field(node, 'type')), position }
        : { kind: 'sizeof', operand: part('value'), position };
    case 'compound_literal_expression': {
      const list = part('value');
      return list.kind === 'list' ? { ...list, type: readType(fragment, field(node, 'type')), position } : list;
    }
    case 'initializer_list': {
      const items = node.children.map((item) => {
        if (item.type !== 'initializer_pair') return { value: read(item) };
        const designator = field(item, 'designator');
        const value = read(field(item, 'value'));
        return designator?.type === 'field_designator'
          ? { field: fragment.token(designator.children[0]).text, value }
          : { index: read(designator?.children[0]), value };
      });
      return { kind: 'list', items, position };
    }
  }
  return { kind: 'unknown', position };
}
