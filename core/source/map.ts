// Copies of nodes with their parts replaced. The tree itself is shared, and never changes.
import type { Block, Expression, Statement } from './ast';

export interface Mapper {
  expression(this: void, expression: Expression): Expression;
  statement(this: void, statement: Statement): Statement;
  /** For those of a block or a case, which may become more or fewer. */
  statements?(this: void, statements: Statement[]): Statement[];
}

const mapList = (list: Statement[], { statement, statements }: Mapper) =>
  statements?.(list) ?? list.map((each) => statement(each));

export const mapBlock = (block: Block, mapper: Mapper): Block => ({
  ...block,
  statements: mapList(block.statements, mapper),
});

/** Replaces the operands, the one of `sizeof` included. */
export function mapExpression(node: Expression, mapper: Mapper): Expression {
  const map = (each: Expression) => mapper.expression(each);
  switch (node.kind) {
    case 'unary':
    case 'cast':
    case 'sizeof':
      return { ...node, operand: map(node.operand) };
    case 'update':
      return { ...node, target: map(node.target) };
    case 'binary':
    case 'comma':
      return { ...node, left: map(node.left), right: map(node.right) };
    case 'assign':
      return { ...node, target: map(node.target), value: map(node.value) };
    case 'conditional': {
      const { condition, whenTrue, whenFalse } = node;
      return { ...node, condition: map(condition), whenTrue: whenTrue && map(whenTrue), whenFalse: map(whenFalse) };
    }
    case 'call':
      return { ...node, args: node.args.map(map) };
    case 'index':
      return { ...node, base: map(node.base), index: map(node.index) };
    case 'member':
      return { ...node, base: map(node.base) };
    case 'vector':
      return { ...node, parts: node.parts.map(map) };
    case 'list':
      return { ...node, items: node.items.map((item) => ({ ...item, value: map(item.value) })) };
    case 'statements':
      return { ...node, body: mapBlock(node.body, mapper) };
    default:
      return node;
  }
}

/** Replaces a statement's own expressions and the statements inside it. The labels of cases stay. */
export function mapStatement(node: Statement, mapper: Mapper): Statement {
  const { expression, statement } = mapper;
  switch (node.kind) {
    case 'block':
      return mapBlock(node, mapper);
    case 'declare': {
      const declarations = node.declarations.map((each) =>
        each.init ? { ...each, init: expression(each.init) } : each,
      );
      return { ...node, declarations };
    }
    case 'expression':
      return { ...node, expression: expression(node.expression) };
    case 'if': {
      const condition = expression(node.condition);
      const whenTrue = statement(node.whenTrue);
      return { ...node, condition, whenTrue, whenFalse: node.whenFalse && statement(node.whenFalse) };
    }
    case 'for':
      return {
        ...node,
        init: node.init && statement(node.init),
        condition: node.condition && expression(node.condition),
        step: node.step && expression(node.step),
        body: statement(node.body),
      };
    case 'while':
    case 'do':
      return { ...node, condition: expression(node.condition), body: statement(node.body) };
    case 'switch': {
      const value = expression(node.value);
      const cases = node.cases.map((each) => ({ ...each, statements: mapList(each.statements, mapper) }));
      return { ...node, value, cases };
    }
    case 'return':
      return { ...node, value: node.value && expression(node.value) };
    case 'label':
      return { ...node, statement: statement(node.statement) };
    default:
      return node;
  }
}
