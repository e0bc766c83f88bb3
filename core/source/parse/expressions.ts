import type { Expression, ListItem, TypeSyntax, UnaryOperator } from '../ast';
import { isKeyword } from '../keywords';
import { closingIndex } from '../lex';
import { literalOf } from '../literal';
import { isBinaryOperator, isTestOperator, precedence } from '../operators';
import { notOpenClC, type Reader } from './reader';

const namedNumbers = new Map([
  ['true', '1'],
  ['false', '0'],
  ['NULL', '0'],
]);
const unaryOperators = new Set(['+', '-', '!', '~', '*', '&']);
const bracketCost = 3;

/** The nodes of a longer table would take hundreds of megabytes. */
const maxListTokens = 2 ** 18;

function missing(reader: Reader): Expression {
  reader.fail();
  return reader.unknown(notOpenClC, reader.index);
}

/** Whether a bracket starts a cast. Only a type fits in `(T)x` and `(T *)`, even if nothing declares it. */
function startsCast(reader: Reader): boolean {
  if (reader.text() !== '(') return false;
  if (reader.startsType(1)) return true;
  const name = reader.peek(1);
  if (name.kind !== 'name' || reader.binder.lookUp(name.text)) return false;
  const after = reader.peek(3);
  if (reader.text(2) === '*') return after.text === ')';
  return reader.text(2) === ')' && after.kind !== 'mark' && after.kind !== 'pragma' && !isKeyword(after.text);
}

function typeOrValue(reader: Reader, readValue: (reader: Reader) => Expression): Expression {
  const start = reader.index;
  if (!reader.startsType(0)) return readValue(reader);
  return reader.locate({ kind: 'type', type: reader.typeName() }, start);
}

/** What stands between round brackets and commas, from the opening bracket. */
export function readArguments(reader: Reader): Expression[] {
  const args: Expression[] = [];
  reader.expect('(');
  if (reader.accept(')')) return args;
  do args.push(reader.nested(() => typeOrValue(reader, readAssignment), bracketCost));
  while (reader.accept(','));
  reader.expect(')');
  return args;
}

/** The operand of `typeof` or `sizeof`, from its opening bracket. */
export function readBracketedOperand(reader: Reader): Expression {
  reader.expect('(');
  const operand = reader.nested(() => typeOrValue(reader, readExpression), bracketCost);
  reader.expect(')');
  return operand;
}

function readListItem(reader: Reader): ListItem {
  const designators: ListItem['designators'] = [];
  for (;;) {
    if (reader.text() === '.' && reader.peek(1).kind === 'name') {
      reader.next();
      designators.push({ field: reader.next().text });
    } else if (reader.accept('[')) {
      designators.push({ index: readConditional(reader) });
      reader.expect(']');
    } else break;
  }
  if (designators.length === 0) return { value: readInitializer(reader) };
  reader.expect('=');
  return { designators, value: readInitializer(reader) };
}

function readList(reader: Reader, start: number, type?: TypeSyntax): Expression {
  const items: ListItem[] = [];
  reader.expect('{');
  while (reader.text() !== '}') {
    items.push(reader.nested(readListItem, bracketCost));
    if (!reader.accept(',')) break;
  }
  reader.expect('}');
  return reader.locate(type ? { kind: 'list', type, items } : { kind: 'list', items }, start);
}

/** A value, or a list in braces. */
export function readInitializer(reader: Reader): Expression {
  const { tokens, index: start } = reader;
  if (reader.text() !== '{') return readAssignment(reader);
  if (tokens.length - start <= maxListTokens || closingIndex(tokens, start) - start <= maxListTokens)
    return readList(reader, start);
  reader.skipBrackets();
  return reader.unknown('a very long table', start);
}

function readBracketed(reader: Reader): Expression {
  const start = reader.index;
  if (reader.text(1) === '{') {
    reader.next();
    const body = reader.nested(() => reader.block(), bracketCost);
    reader.expect(')');
    return reader.locate({ kind: 'statements', body }, start);
  }
  reader.next();
  const inner = reader.nested(readExpression, bracketCost);
  reader.expect(')');
  return inner;
}

function readPrimary(reader: Reader): Expression {
  const start = reader.index;
  const { kind, text } = reader.peek();
  if (text === '(') return readBracketed(reader);
  if (kind === 'string') {
    const pieces: string[] = [];
    while (reader.peek().kind === 'string') pieces.push(reader.next().text);
    return reader.locate({ kind: 'string', text: pieces.join(' ') }, start);
  }
  if (text === '^') reader.fail('a block');
  if (kind === 'mark' || kind === 'pragma' || isKeyword(text)) return missing(reader);
  reader.next();
  const local = kind === 'name' ? reader.binder.lookUp(text) : undefined;
  if (local) return reader.locate({ kind: 'name', name: text, local }, start);
  if (kind === 'name' && !namedNumbers.has(text)) return reader.locate({ kind: 'name', name: text }, start);
  const literal = literalOf(namedNumbers.get(text) ?? text);
  if (!literal) return reader.unknown(`the number ${text}`, start);
  const { scalar, value } = literal;
  const isFloat = typeof value === 'number';
  return reader.locate({ kind: 'number', value: Number(value), scalar, isFloat, text }, start);
}

function readSuffix(reader: Reader, base: Expression, start: number): Expression | undefined {
  const [own, text] = [reader.index, reader.text()];
  switch (text) {
    case '[': {
      reader.next();
      const index = reader.nested(readExpression, bracketCost);
      reader.expect(']');
      return reader.locate({ kind: 'index', base, index }, start, own);
    }
    case '(': {
      const args = readArguments(reader);
      if (base.kind === 'name') return reader.locate({ kind: 'call', callee: base.name, args }, start);
      return missing(reader);
    }
    case '.':
    case '->': {
      reader.next();
      const isNamed = reader.peek().kind === 'name' && !isKeyword(reader.text());
      if (!isNamed) reader.fail();
      const name = isNamed ? reader.next().text : '';
      return reader.locate({ kind: 'member', base, name, throughPointer: text === '->' }, start, own);
    }
    case '++':
    case '--':
      reader.next();
      return reader.locate({ kind: 'update', operator: text, isPrefix: false, target: base }, start, own);
    default:
      return undefined;
  }
}

/** A cast, a compound literal or a vector literal. */
function readCast(reader: Reader): Expression {
  const start = reader.index;
  const withSuffixes = (read: () => Expression) => reader.chain(read, (base) => readSuffix(reader, base, start));
  reader.next();
  const type = reader.nested(() => reader.typeName(), bracketCost);
  reader.expect(')');
  if (reader.text() === '{') return withSuffixes(() => readList(reader, start, type));
  const mayBeVector = reader.binder.isVector(type) || type.kind === 'typeof';
  if (!mayBeVector || reader.text() !== '(' || reader.text(1) === '{' || startsCast(reader))
    return reader.locate({ kind: 'cast', type, operand: reader.nested(readUnary) }, start);
  // C would read `(float2)(a, b).x` as a cast of `(a, b).x`. OpenCL makes the vector first.
  return withSuffixes(() => {
    const parts = readArguments(reader);
    if (parts.length > 1) return reader.locate({ kind: 'vector', type, parts }, start);
    return reader.locate({ kind: 'cast', type, operand: parts[0] ?? missing(reader) }, start);
  });
}

function readUnary(reader: Reader): Expression {
  while (reader.accept('__extension__'));
  const [start, text] = [reader.index, reader.text()];
  if (unaryOperators.has(text)) {
    reader.next();
    return reader.locate({ kind: 'unary', operator: text as UnaryOperator, operand: reader.nested(readUnary) }, start);
  }
  if (text === '++' || text === '--') {
    reader.next();
    return reader.locate({ kind: 'update', operator: text, isPrefix: true, target: reader.nested(readUnary) }, start);
  }
  if (reader.accept('sizeof')) {
    const isType = startsCast(reader) && reader.tokens[closingIndex(reader.tokens, reader.index) + 1]?.text !== '{';
    const operand = isType ? readBracketedOperand(reader) : reader.nested(readUnary);
    return reader.locate({ kind: 'sizeof', operand }, start);
  }
  return startsCast(reader) ? readCast(reader) : reader.chain(readPrimary, (base) => readSuffix(reader, base, start));
}

function readBinary(reader: Reader, lowest: number): Expression {
  return reader.chain(readUnary, (left, start) => {
    const [own, operator] = [reader.index, reader.text()];
    if (!isBinaryOperator(operator) || precedence[operator] < lowest) return undefined;
    reader.next();
    const right = reader.nested(() => readBinary(reader, precedence[operator] + 1));
    return reader.locate({ kind: 'binary', operator, left, right }, start, own);
  });
}

export function readConditional(reader: Reader): Expression {
  const start = reader.index;
  const condition = readBinary(reader, 1);
  const own = reader.index;
  if (!reader.accept('?')) return condition;
  const whenTrue = reader.text() === ':' ? undefined : reader.nested(readExpression, bracketCost);
  reader.expect(':');
  const whenFalse = reader.nested(readConditional);
  return reader.locate({ kind: 'conditional', condition, whenTrue, whenFalse }, start, own);
}

function readAssignment(reader: Reader): Expression {
  const start = reader.index;
  const target = readConditional(reader);
  const [own, text] = [reader.index, reader.text()];
  if (!text.endsWith('=')) return target;
  const combined = text.slice(0, -1);
  const operator = isBinaryOperator(combined) && !isTestOperator(combined) ? combined : undefined;
  if (!operator && text !== '=') return target;
  reader.next();
  return reader.locate({ kind: 'assign', operator, target, value: reader.nested(readAssignment) }, start, own);
}

export function readExpression(reader: Reader): Expression {
  return reader.chain(readAssignment, (left, start) => {
    const own = reader.index;
    if (!reader.accept(',')) return undefined;
    return reader.locate({ kind: 'comma', left, right: reader.nested(readAssignment) }, start, own);
  });
}
