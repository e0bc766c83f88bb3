import type {
  Attribute,
  Declaration,
  Enumerator,
  EnumSyntax,
  Expression,
  Qualifiers,
  RecordSyntax,
  TypeSyntax,
} from '../ast';
import {
  attributeWords,
  builtInTypeNames,
  integerWords,
  isKeyword,
  newerQualifierWords,
  qualifierWords,
  specifierWords,
  tagWords,
  typeofWords,
} from '../keywords';
import { positionOf } from '../lex';
import { isDeclaration } from './binder';
import { readArguments, readBracketedOperand, readConditional } from './expressions';
import type { Reader } from './reader';

/** The words that come before a declaration's first declarator. */
interface Specifiers {
  type: TypeSyntax;
  isTypedef?: boolean;
  specifiers?: string[];
}

const nestingCost = 4;

const isPlainName = (reader: Reader, ahead = 0) => reader.peek(ahead).kind === 'name' && !isKeyword(reader.text(ahead));

function qualifierAt(reader: Reader, ahead: number): Qualifiers | undefined {
  const text = reader.text(ahead);
  const newer = newerQualifierWords.get(text);
  return newer && reader.peek(ahead + 1).kind === 'name' ? newer : qualifierWords.get(text);
}

const isTypeof = (reader: Reader, ahead: number) =>
  typeofWords.has(reader.text(ahead)) && reader.text(ahead + 1) === '(';

export function startsType(reader: Reader, ahead: number): boolean {
  const { kind, text } = reader.peek(ahead);
  return (
    kind === 'name' &&
    (integerWords.has(text) ||
      tagWords.has(text) ||
      attributeWords.has(text) ||
      isTypeof(reader, ahead) ||
      !!qualifierAt(reader, ahead) ||
      reader.binder.isTypeName(text))
  );
}

export function readAttributes(reader: Reader): Attribute[] {
  const attributes: Attribute[] = [];
  while (attributeWords.has(reader.text())) {
    if (reader.next().text === '_Alignas') {
      attributes.push({ name: 'aligned', args: readArguments(reader) });
      continue;
    }
    reader.expect('(');
    reader.expect('(');
    do {
      if (reader.peek().kind !== 'name') continue;
      const name = reader.next().text.replace(/^__(.+)__$/, '$1');
      attributes.push({ name, args: reader.text() === '(' ? readArguments(reader) : [] });
    } while (reader.accept(','));
    reader.expect(')');
    reader.expect(')');
  }
  return attributes;
}

/** Adds the next qualifier or attributes, and says whether there were any. */
function readQualifier(reader: Reader, into: Qualifiers): boolean {
  if (attributeWords.has(reader.text())) {
    into.attributes ??= [];
    for (const attribute of readAttributes(reader)) into.attributes.push(attribute);
    return true;
  }
  const qualifier = qualifierAt(reader, 0);
  if (qualifier?.space && into.space && qualifier.space !== into.space) reader.fail();
  if (qualifier) reader.next();
  Object.assign(into, qualifier);
  return !!qualifier;
}

function readFields(reader: Reader, fields: Declaration[]): void {
  while (!reader.isDone && reader.text() !== '}') {
    const start = reader.index;
    if (reader.accept(';')) continue;
    const specifiers = readSpecifiers(reader);
    do {
      const field = readDeclared(reader, specifiers, start);
      if (reader.accept(':')) field.bitWidth = readConditional(reader);
      if (reader.index > start) fields.push(field);
    } while (reader.accept(','));
    if (reader.text() !== '}') reader.expect(';');
    if (reader.index === start) reader.next();
  }
}

function readEnumerators(reader: Reader, enumerators: Enumerator[]): void {
  let counted: Enumerator['counted'] = { offset: -1 };
  while (isPlainName(reader)) {
    const [start, name] = [reader.index, reader.next().text];
    const value: Expression | undefined = reader.accept('=') ? readConditional(reader) : undefined;
    counted = value ? { from: value, offset: 0 } : { from: counted.from, offset: counted.offset + 1 };
    const enumerator = reader.locate({ name, value, counted }, start);
    enumerators.push(enumerator);
    reader.binder.declare(enumerator);
    if (!reader.accept(',')) break;
  }
}

/** A struct, union or enum: its definition, or a mention of its tag. */
function readTagged(reader: Reader): TypeSyntax {
  let start = reader.index;
  const keyword = reader.next().text;
  const ownAttributes = readAttributes(reader);
  if (isPlainName(reader)) start = reader.index;
  const tag = isPlainName(reader) ? `${keyword} ${reader.next().text}` : undefined;
  const isDefinition = reader.accept('{');
  const local = tag ? reader.binder.tag(tag, isDefinition) : undefined;
  if (!isDefinition) {
    if (!tag) reader.fail();
    return { kind: 'named', name: tag ?? '', ...(local && { local }) };
  }
  const common = reader.locate({ tag, ownAttributes }, start);
  const type: RecordSyntax | EnumSyntax =
    keyword === 'enum'
      ? { kind: 'enum', enumerators: [], ...common }
      : { kind: 'record', isUnion: keyword === 'union', fields: [], ...common };
  if (local) local.definition = type;
  reader.nested(
    () => (type.kind === 'enum' ? readEnumerators(reader, type.enumerators) : readFields(reader, type.fields)),
    nestingCost,
  );
  reader.expect('}');
  type.end = reader.locate({}, start).end;
  ownAttributes.push(...readAttributes(reader));
  // A copy, because this declaration's qualifiers must not reach later uses of the tag.
  return { ...type };
}

function integerType(words: string[]): TypeSyntax {
  const size = ['char', 'short', 'long'].find((word) => words.includes(word)) ?? 'int';
  const name = words.includes('unsigned') ? `u${size}` : size;
  const spelling = words.join(' ');
  return spelling === name ? { kind: 'named', name } : { kind: 'named', name, spelling };
}

/** Whether an undeclared name is followed by the real type, as `API` is in `API float f()` and `API real f()`. */
function isStrayWord(reader: Reader): boolean {
  let ahead = 1;
  while (ahead < 8 && qualifierWords.has(reader.text(ahead))) ahead++;
  const next = reader.text(ahead);
  if (reader.peek(ahead).kind !== 'name' || attributeWords.has(next)) return false;
  if (specifierWords.has(next) || startsType(reader, ahead)) return true;
  return isPlainName(reader, ahead + 1) || reader.text(ahead + 1) === '*';
}

const skipStrayWord = (reader: Reader) => reader.strayWords.push(reader.next());

export function readSpecifiers(reader: Reader): Specifiers {
  const result: Omit<Specifiers, 'type'> = {};
  const qualifiers: Qualifiers = {};
  const words: string[] = [];
  const start = reader.index;
  let type: TypeSyntax | undefined;
  for (let token = reader.peek(); token.kind === 'name'; token = reader.peek()) {
    const { text } = token;
    if (readQualifier(reader, qualifiers) || reader.accept('__extension__')) continue;
    if (reader.accept('typedef')) result.isTypedef = true;
    else if (specifierWords.has(text)) (result.specifiers ??= []).push(reader.next().text);
    else if (integerWords.has(text) && !type) words.push(reader.next().text);
    else if (type || words.length > 0) break;
    else if (tagWords.has(text)) type = readTagged(reader);
    else if (isTypeof(reader, 0)) {
      reader.next();
      type = { kind: 'typeof', operand: readBracketedOperand(reader) };
    } else if (reader.binder.isTypeName(text)) {
      const local = reader.binder.lookUp(reader.next().text);
      type = { kind: 'named', name: text === '_Bool' ? 'bool' : text };
      if (local && isDeclaration(local)) type.local = local;
      else if (!builtInTypeNames.has(text)) type.position = positionOf(token);
    } else if (isKeyword(text)) break;
    else if (isStrayWord(reader)) skipStrayWord(reader);
    // `const n = 4` is an `int`, as old C has it.
    else if (reader.index > start && /^[=(;[]$/.test(reader.text(1))) break;
    else type = { kind: 'named', name: reader.next().text, position: positionOf(token) };
  }
  if (reader.index === start) reader.fail();
  return { ...result, type: Object.assign(type ?? integerType(words), qualifiers) };
}

function readParameters(reader: Reader, returns: TypeSyntax): TypeSyntax {
  const type: TypeSyntax = { kind: 'function', returns, parameters: [] };
  reader.next();
  if (reader.text() === 'void' && reader.text(1) === ')') reader.next();
  if (reader.accept(')')) return type;
  do {
    const start = reader.index;
    if (reader.accept('...')) type.isVariadic = true;
    else {
      const parameter = { ...readDeclared(reader, readSpecifiers(reader), start), isParameter: true };
      if (reader.index > start) type.parameters.push(parameter);
      reader.binder.declare(parameter);
    }
  } while (reader.accept(','));
  reader.expect(')');
  return type;
}

/** Array lengths and parameter lists. The first one is the outermost type. */
function readSuffixes(reader: Reader, base: TypeSyntax): TypeSyntax {
  if (reader.text() === '(')
    return reader.nested(() => reader.binder.within(() => readParameters(reader, base)), nestingCost);
  if (!reader.accept('[')) return base;
  const qualifiers: Qualifiers = {};
  while (readQualifier(reader, qualifiers));
  const length = reader.text() === ']' ? undefined : reader.nested(readConditional, nestingCost);
  reader.expect(']');
  return { kind: 'array', element: reader.nested(() => readSuffixes(reader, base)), length, ...qualifiers };
}

/** Gives the declared type, and the index of the name if there is one. */
function readDeclarator(reader: Reader, base: TypeSyntax): { type: TypeSyntax; nameIndex?: number } {
  if (reader.accept('*')) {
    const pointer: TypeSyntax = { kind: 'pointer', to: base };
    while (readQualifier(reader, pointer));
    return reader.nested(() => readDeclarator(reader, pointer));
  }
  const isGrouped = reader.text(1) === '*' || (isPlainName(reader, 1) && !startsType(reader, 1));
  if (reader.text() === '(' && reader.text(1) === '^') reader.fail('a block');
  if (reader.text() === '(' && isGrouped) {
    // In `(*rows)[4]`, what follows the brackets applies first.
    const inside = reader.index + 1;
    reader.skipBrackets();
    const outer = readSuffixes(reader, base);
    const end = reader.index;
    reader.index = inside;
    const declarator = reader.nested(() => readDeclarator(reader, outer), nestingCost);
    reader.expect(')');
    reader.index = Math.max(end, reader.index);
    return declarator;
  }
  while (isPlainName(reader) && isPlainName(reader, 1) && !startsType(reader, 1) && reader.text(2) !== '=')
    if (reader.peek().line === reader.peek(1).line) skipStrayWord(reader);
    else break;
  const nameIndex = isPlainName(reader) ? reader.index++ : undefined;
  return { type: readSuffixes(reader, base), nameIndex };
}

/** One declarator and its attributes. `start` is where the specifiers began. */
export function readDeclared(reader: Reader, specifiers: Specifiers, start: number): Declaration {
  const { type, nameIndex } = readDeclarator(reader, specifiers.type);
  const attributes = readAttributes(reader);
  const name = nameIndex === undefined ? undefined : reader.tokens[nameIndex];
  const range = reader.locate({}, start, nameIndex);
  return {
    name: name?.text ?? '',
    ...specifiers,
    type,
    ...(attributes.length > 0 && { attributes }),
    ...range,
    start: range.position,
    position: name ? positionOf(name) : range.position,
  };
}

export function readTypeName(reader: Reader): TypeSyntax {
  const { type: base, isTypedef, specifiers } = readSpecifiers(reader);
  const { type, nameIndex } = readDeclarator(reader, base);
  if (isTypedef || specifiers || nameIndex !== undefined) reader.fail();
  return type;
}
