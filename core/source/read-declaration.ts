import type { Declaration, Expression, Qualifiers, TypeSyntax } from './ast';
import { field, Fragment, type Grammar } from './fragment';
import { lazy } from '../lazy';
import { qualifierWords } from './keywords';
import type { Token } from './lex';
import { readExpression } from './read-expression';
import type { CNode } from './skeleton';

export function expressionOf(fragment: Fragment, node: CNode | undefined): Expression {
  return readExpression(fragment, node, (within, name) => declarationsOf(within, name)[0]?.type ?? unknownType);
}

export const optionalExpression = (fragment: Fragment, node: CNode | undefined) => node && expressionOf(fragment, node);

export const unknownType: TypeSyntax = { kind: 'named', name: '' };

/** Parses an expression, or a list in braces. */
export function parseInitializer(grammar: Grammar, tokens: readonly Token[], brackets = ['', '']): Expression {
  const fragment = new Fragment(grammar, tokens, `int x = ${brackets[0]}`, `${brackets[1]};`);
  return expressionOf(fragment, field(field(fragment.root.children[0], 'declarator'), 'value'));
}

function qualifiersOf(fragment: Fragment, node: CNode): Qualifiers {
  const qualifiers: Qualifiers = {};
  for (const child of node.children) {
    if (child.type === 'type_qualifier') Object.assign(qualifiers, qualifierWords.get(fragment.token(child).text));
  }
  return qualifiers;
}

function specifierOf(fragment: Fragment, node: CNode | undefined): TypeSyntax {
  const keyword = /^(struct|union|enum)_specifier$/.exec(node?.type ?? '')?.[1];
  if (!keyword) return { kind: 'named', name: fragment.token(node).text };
  const name = field(node, 'name');
  const tag = name && `${keyword} ${fragment.token(name).text}`;
  const members = field(node, 'body')?.children.filter((child) => child.type !== 'ERROR');
  const position = fragment.position(name ?? node);
  if (!members) return { kind: 'named', name: tag ?? '' };
  if (keyword !== 'enum') {
    const fields = members.flatMap((member) => declarationsOf(fragment, member));
    return { kind: 'record', isUnion: keyword === 'union', tag, fields, position };
  }
  const enumerators = members.map((member) => ({
    name: fragment.token(member).text,
    value: optionalExpression(fragment, field(member, 'value')),
    position: fragment.position(member),
  }));
  return { kind: 'enum', tag, enumerators, position };
}

function declare(fragment: Fragment, node: CNode | undefined, type: TypeSyntax, owner: CNode): Declaration {
  const inner = (wrapped: TypeSyntax) => declare(fragment, field(node, 'declarator'), wrapped, owner);
  switch (node?.type.replace('abstract_', '')) {
    case undefined:
      return { name: '', type, position: fragment.position(owner) };
    case 'pointer_declarator':
      return inner({ kind: 'pointer', to: type, ...qualifiersOf(fragment, node ?? owner) });
    case 'array_declarator':
      return inner({ kind: 'array', element: type, length: optionalExpression(fragment, field(node, 'size')) });
    case 'function_declarator': {
      const parameters = (field(node, 'parameters')?.children ?? [])
        .filter((child) => child.type === 'parameter_declaration')
        .flatMap((child) => declarationsOf(fragment, child))
        .filter((parameter) => parameter.type.kind !== 'named' || parameter.type.name !== 'void');
      return inner({ kind: 'function', returns: type, parameters });
    }
    case 'parenthesized_declarator':
      return declare(fragment, node?.children[0], type, owner);
    case 'init_declarator': {
      const value = field(node, 'value');
      const deferred = value && fragment.deferredTokens(value);
      if (!deferred) return { ...inner(type), init: optionalExpression(fragment, value) };
      const { grammar } = fragment;
      return Object.defineProperty(inner(type), 'init', { get: lazy(() => parseInitializer(grammar, deferred)) });
    }
    default:
      return { name: fragment.token(node).text, type, position: fragment.position(node) };
  }
}

/** What a declaration, parameter, field or type name declares. With no declarator it is one entry without a name. */
export function declarationsOf(fragment: Fragment, node: CNode | undefined): Declaration[] {
  if (!node) return [];
  const specifier = node.type.endsWith('_specifier') ? node : field(node, 'type');
  const base = { ...specifierOf(fragment, specifier), ...qualifiersOf(fragment, node) };
  const declarators = node.children.filter((child) => child.field === 'declarator');
  return (declarators.length > 0 ? declarators : [undefined]).map((declarator) => {
    const declaration = declare(fragment, declarator, base, node);
    if (node.type === 'type_definition') declaration.isTypedef = true;
    if (node.children.some((child) => child.type === 'bitfield_clause')) declaration.isBitField = true;
    return declaration;
  });
}

export const isDeclaration = (node: CNode) =>
  /^(declaration|type_definition|(struct|union|enum)_specifier)$/.test(node.type);
