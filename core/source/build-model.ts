import type { Attribute, Declaration, FunctionSyntax, TypeSyntax } from './ast';
import { constantValue } from './constant';
import { Fragment, type Grammar } from './fragment';
import { lazy } from '../lazy';
import type { SourceInput } from './input';
import { attributeWords, inlineWords, kernelWords } from './keywords';
import { closingIndex, positionOf, type Token } from './lex';
import type { UnitModel } from './model';
import { preprocess } from './preprocess';
import { declarationsOf, isDeclaration, parseInitializer, unknownType } from './read-declaration';
import { parseBody } from './read-statement';
import type { ParseC } from './skeleton';
import { finish, functionName, type Item, nothingUnfinished, splitItems, type Unfinished } from './split';

type ReadItem = FunctionSyntax | { tokens: Token[]; declarations: Declaration[] };

function attributesIn(grammar: Grammar, head: Token[]): Attribute[] {
  return head.flatMap((token, index) => {
    if (!attributeWords.has(token.text) || head[index + 2]?.text !== '(') return [];
    const list = parseInitializer(grammar, head.slice(index + 3, closingIndex(head, index + 2)), ['{ ', '}']);
    return (list.kind === 'list' ? list.items : []).flatMap(({ value }) => {
      const name = value.kind === 'call' ? value.callee : value.kind === 'name' ? value.name : '';
      return name ? [{ name: name.replace(/^__|__$/g, ''), args: value.kind === 'call' ? value.args : [] }] : [];
    });
  });
}

function parseDeclarations(grammar: Grammar, tokens: Token[]): Declaration[] {
  const fragment = new Fragment(grammar, tokens, '', ';');
  return fragment.root.children.filter(isDeclaration).flatMap((node) => declarationsOf(fragment, node));
}

function readFunction(grammar: Grammar, { head, body }: Item, name: Token): FunctionSyntax {
  const type = lazy(() => {
    const found = parseDeclarations(grammar, head).find((declaration) => declaration.type.kind === 'function')?.type;
    return found?.kind === 'function' ? found : { returns: unknownType, parameters: [] };
  });
  const attributes = lazy(() => attributesIn(grammar, head));
  const block = lazy(() => body && parseBody(grammar, body));
  const inline = head.find((token) => inlineWords.has(token.text));
  return {
    name: name.text,
    position: positionOf(name),
    start: positionOf(head[0] ?? name),
    end: positionOf((body ?? head).at(-1) ?? name),
    isKernel: head.some((token) => kernelWords.has(token.text)),
    isDefinition: !!body,
    isStatic: head.some((token) => token.text === 'static'),
    inlineAt: inline && positionOf(inline),
    get returns() {
      return type().returns;
    },
    get parameters() {
      return type().parameters;
    },
    get attributes() {
      return attributes();
    },
    get body() {
      return block();
    },
  };
}

function readItem(grammar: Grammar, item: Item): ReadItem {
  const name = functionName(item.head);
  if (name) return readFunction(grammar, item, name);
  const declarations = parseDeclarations(grammar, item.head);
  const [first] = declarations;
  if (first?.isTypedef && first.type.kind === 'named') {
    first.vectorWidth = attributesIn(grammar, item.head).find(({ name }) => name === 'ext_vector_type')?.args[0];
  }
  return { tokens: item.head, declarations };
}

/** Enters the tags and enumerators that a type defines. */
function addDefinedTypes(unit: UnitModel, type: TypeSyntax, tokens: Token[]): void {
  if (type.kind === 'pointer') addDefinedTypes(unit, type.to, tokens);
  if (type.kind === 'array') addDefinedTypes(unit, type.element, tokens);
  if (type.kind !== 'record' && type.kind !== 'enum') return;
  if (type.tag) {
    unit.tags.set(type.tag, type);
    unit.sources.set(type.tag, tokens);
  }
  if (type.kind === 'record') return type.fields.forEach((member) => addDefinedTypes(unit, member.type, tokens));
  let next: number | undefined = 0;
  for (const { name, value: written, position } of type.enumerators) {
    const value: number | undefined = written ? constantValue(written, unit.enumerators) : next;
    unit.enumerators.set(name, { value, position });
    unit.sources.set(name, tokens);
    next = value === undefined ? undefined : value + 1;
  }
}

/** The preprocessor gives the same array for an unchanged header, so its items are found here again. */
const readSegments = new WeakMap<Token[], { from: Unfinished; items: ReadItem[]; rest: Unfinished }>();

export function buildUnit(input: SourceInput, parse: ParseC): UnitModel {
  const unit: UnitModel = {
    preprocessed: preprocess(input),
    functions: [],
    variables: new Map(),
    typedefs: new Map(),
    tags: new Map(),
    enumerators: new Map(),
    sources: new Map(),
    parseExpression: (tokens) => parseInitializer(grammar, tokens),
  };
  const typedefs = new Set<string>();
  const grammar: Grammar = { parse, typedefs };

  function add(item: ReadItem): ReadItem {
    if (!('declarations' in item)) unit.functions.push(item);
    else {
      for (const declaration of item.declarations) {
        const { name, type, isTypedef } = declaration;
        addDefinedTypes(unit, type, item.tokens);
        if (name) (isTypedef ? unit.typedefs : unit.variables).set(name, declaration);
        if (isTypedef) typedefs.add(name);
        if (name) unit.sources.set(name, item.tokens);
      }
    }
    return item;
  }

  let from = nothingUnfinished;
  for (const segment of unit.preprocessed.segments) {
    let read = readSegments.get(segment);
    if (read?.from === from) read.items.forEach(add);
    else {
      const { items, rest } = splitItems(segment, from);
      readSegments.set(segment, (read = { from, rest, items: items.map((item) => add(readItem(grammar, item))) }));
    }
    from = read.rest;
  }
  if (from !== nothingUnfinished) add(readItem(grammar, finish(from)));
  return unit;
}
