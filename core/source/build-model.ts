import { lazy } from '../lazy';
import type { FunctionSyntax, Item, TypeSyntax } from './ast';
import { createChecker } from './check/checker';
import type { SourceInput } from './input';
import { inlineWords, kernelWords } from './keywords';
import { endOf, positionOf, type Token } from './lex';
import { type UnitModel, unqualified } from './model';
import { Binder, type Typedefs } from './parse/binder';
import { parseBody, parseDeclaration, parseExpression } from './parse/parser';
import { finish, functionName, type ItemTokens, nothingUnfinished, splitItems, type Unfinished } from './parse/split';
import { preprocess } from './preprocess';
import { attributesOf, baseTypeOf, declarationsIn } from './walk';

function readFunction(typedefs: Typedefs, { head, body }: ItemTokens, name: Token): FunctionSyntax {
  const parsedHead = lazy(() => parseDeclaration(head, typedefs));
  const signature = lazy(() => {
    const [declaration] = declarationsIn(parsedHead());
    if (declaration?.type.kind === 'function') return { ...declaration.type, attributes: attributesOf(declaration) };
    return { returns: { kind: 'named', name: '' } as const, parameters: [], attributes: [] };
  });
  const block = lazy(() => body && parseBody(body, typedefs, signature().parameters));
  const inline = head.find((token) => inlineWords.has(token.text));
  return {
    kind: 'function',
    name: name.text,
    position: positionOf(name),
    start: positionOf(head[0] ?? name),
    end: endOf((body ?? head).at(-1) ?? name),
    origin: name.origin,
    isKernel: head.some((token) => kernelWords.has(token.text)),
    isDefinition: !!body,
    isStatic: head.some((token) => token.text === 'static'),
    inlineAt: inline && positionOf(inline),
    get head() {
      return parsedHead();
    },
    get returns() {
      return signature().returns;
    },
    get parameters() {
      return signature().parameters;
    },
    get attributes() {
      return signature().attributes;
    },
    get body() {
      return block();
    },
  };
}

interface ReadItem {
  item: Item;
  tokens: Token[];
}

function readItem(typedefs: Typedefs, tokens: ItemTokens): ReadItem {
  const name = functionName(tokens.head);
  const item = name ? readFunction(typedefs, tokens, name) : parseDeclaration(tokens.head, typedefs);
  return { item, tokens: tokens.head };
}

/** Enters the tags and enumerators that a type defines. */
function addDefinedTypes(unit: UnitModel, declared: TypeSyntax, tokens: Token[]): void {
  const type = baseTypeOf(declared);
  if (type.kind !== 'record' && type.kind !== 'enum') return;
  if (type.tag) {
    unit.tags.set(type.tag, unqualified(type));
    unit.sources.set(type.tag, tokens);
  }
  if (type.kind === 'record') {
    let last: TypeSyntax | undefined;
    // Fields that are declared together share one definition.
    for (const field of type.fields) if (last !== (last = baseTypeOf(field.type))) addDefinedTypes(unit, last, tokens);
    return;
  }
  for (const enumerator of type.enumerators) {
    unit.enumerators.set(enumerator.name, enumerator);
    unit.sources.set(enumerator.name, tokens);
  }
}

/** Folds a typedef into a number that tells whether code after it would parse the same way. */
function hashed(hash: number, name: string, isVector: boolean): number {
  for (let at = 0; at < name.length; at++) hash = Math.imul(hash ^ name.charCodeAt(at), 16_777_619);
  return Math.imul(hash ^ Number(isVector), 16_777_619);
}

/** The preprocessor gives the same array for an unchanged header, so its items are found here again. */
const readSegments = new WeakMap<
  Token[],
  { from: Unfinished; typedefsHash: number; items: ReadItem[]; rest: Unfinished }
>();

/** What has not changed since an earlier call is neither lexed nor parsed again. */
export function buildUnit(input: SourceInput): UnitModel {
  const typedefs = new Map<string, boolean>();
  const binder = new Binder(typedefs);
  let typedefsHash = 0;
  const functionsByName = new Map<string, FunctionSyntax[]>();
  const unit: UnitModel = {
    preprocessed: preprocess(input),
    items: [],
    functions: [],
    variables: new Map(),
    typedefs: new Map(),
    tags: new Map(),
    enumerators: new Map(),
    sources: new Map(),
    functionsNamed(name) {
      const found = functionsByName.get(name) ?? unit.functions.filter((entry) => entry.name === name);
      functionsByName.set(name, found);
      return found;
    },
    parseExpression: (tokens, locals) => parseExpression(tokens, typedefs, locals),
    ...createChecker(() => unit),
  };

  function add(read: ReadItem): ReadItem {
    const { item, tokens } = read;
    unit.items.push(item);
    if (item.kind === 'function') {
      unit.functions.push(item);
      return read;
    }
    const declarations = declarationsIn(item);
    if (declarations[0]) addDefinedTypes(unit, declarations[0].type, tokens);
    for (const declaration of declarations) {
      const { name, isTypedef } = declaration;
      if (!name) continue;
      (isTypedef ? unit.typedefs : unit.variables).set(name, declaration);
      unit.sources.set(name, tokens);
      if (!isTypedef) continue;
      const isVector = binder.declaresVector(declaration);
      typedefs.set(name, isVector);
      typedefsHash = hashed(typedefsHash, name, isVector);
    }
    return read;
  }

  let from = nothingUnfinished;
  for (const segment of unit.preprocessed.segments) {
    let read = readSegments.get(segment);
    if (read?.from === from && read.typedefsHash === typedefsHash) read.items.forEach(add);
    else {
      const { items, rest } = splitItems(segment, from);
      read = { from, typedefsHash, rest, items: items.map((item) => add(readItem(typedefs, item))) };
      readSegments.set(segment, read);
    }
    from = read.rest;
  }
  if (from !== nothingUnfinished) add(readItem(typedefs, finish(from)));
  return unit;
}
