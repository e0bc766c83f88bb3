import type { Block, Statement } from './ast';
import { field, Fragment, type Grammar } from './fragment';
import type { Token } from './lex';
import { declarationsOf, expressionOf, isDeclaration, optionalExpression } from './read-declaration';
import type { CNode } from './skeleton';

const isStatement = (node: CNode) => node.type.endsWith('_statement') || isDeclaration(node);

/** Whole statements are kept even where the parser could not place them. */
const statementNodes = (nodes: CNode[]): CNode[] =>
  nodes.flatMap((node) => (isStatement(node) ? [node] : node.type === 'ERROR' ? statementNodes(node.children) : []));

function statementOf(fragment: Fragment, node: CNode | undefined): Statement {
  const position = fragment.position(node);
  if (!node) return { kind: 'empty', position };
  if (isDeclaration(node)) return { kind: 'declare', declarations: declarationsOf(fragment, node), position };
  const read = (child: CNode | undefined) => statementOf(fragment, child);
  const all = (parent: CNode) => statementNodes(parent.children).map(read);
  const optional = (child: CNode | undefined) => optionalExpression(fragment, child);
  const condition = () => expressionOf(fragment, field(node, 'condition'));
  const body = () => read(field(node, 'body'));
  const label = () => fragment.token(field(node, 'label')).text;
  const operand = node.children.find((child) => child.type !== 'ERROR');
  switch (node.type) {
    case 'compound_statement':
      return { kind: 'block', statements: all(node), position, end: fragment.endPosition(node) };
    case 'expression_statement':
      return read(operand);
    case 'parenthesized_expression':
      // Macros wrap statements as `({ ... })`.
      return read(operand);
    case 'if_statement': {
      const otherwise = field(node, 'alternative')?.children.at(-1);
      const whenTrue = read(field(node, 'consequence'));
      return { kind: 'if', condition: condition(), whenTrue, whenFalse: otherwise && read(otherwise), position };
    }
    case 'for_statement': {
      const init = field(node, 'initializer');
      return {
        kind: 'for',
        init: init && read(init),
        condition: optional(field(node, 'condition')),
        step: optional(field(node, 'update')),
        body: body(),
        position,
        end: fragment.endPosition(node),
      };
    }
    case 'while_statement':
      return { kind: 'while', condition: condition(), body: body(), position };
    case 'do_statement':
      return { kind: 'do', condition: condition(), body: body(), position };
    case 'switch_statement': {
      const cases = (field(node, 'body')?.children ?? [])
        .filter((child) => child.type === 'case_statement')
        .map((child) => ({ value: optional(field(child, 'value')), statements: all(child) }));
      return { kind: 'switch', value: condition(), cases, position };
    }
    case 'return_statement':
      return { kind: 'return', value: optional(operand), position };
    case 'break_statement':
      return { kind: 'break', position };
    case 'continue_statement':
      return { kind: 'continue', position };
    case 'goto_statement':
      return { kind: 'goto', label: label(), position };
    case 'labeled_statement':
      return { kind: 'label', label: label(), statement: read(node.children.at(-1)), position };
    default:
      return { kind: 'expression', expression: expressionOf(fragment, node), position };
  }
}

/** Parses a function's body, from its opening brace. */
export function parseBody(grammar: Grammar, tokens: readonly Token[]): Block {
  const unclosed = tokens.reduce((depth, { text }) => depth + Number(text === '{') - Number(text === '}'), 0);
  const fragment = new Fragment(grammar, tokens, 'int x() ', unclosed > 0 ? `;${'}'.repeat(unclosed)}` : '');
  const nodes = fragment.root.children.flatMap((node) => field(node, 'body')?.children ?? [node]);
  const { file = '', line = 1, column = 1 } = tokens[0] ?? {};
  return {
    kind: 'block',
    statements: statementNodes(nodes).map((node) => statementOf(fragment, node)),
    position: { file, line, column },
    end: fragment.position(undefined),
  };
}
