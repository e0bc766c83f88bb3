import type { Block, Declaration, Expression, Statement, StatementOf } from '../ast';
import { asmWords, attributeWords, isKeyword, specifierWords, syntaxWords } from '../keywords';
import { readAttributes, readDeclared, readSpecifiers, startsType } from './declarations';
import { readConditional, readExpression, readInitializer } from './expressions';
import { type Reader, TooDeep, undefinedWord } from './reader';

const nestingCost = 2;

/** Pragmas that hold from where they stand. Any other belongs to the statement after it. */
const standingPragma = /^#pragma (OPENCL|STDC|pack|clang fp|(clang|GCC) diagnostic)\b/;

function startsDeclaration(reader: Reader): boolean {
  const text = reader.text();
  if (text === 'typedef' || specifierWords.has(text) || startsType(reader, 0)) return true;
  if (reader.peek().kind !== 'name' || syntaxWords.has(text) || reader.binder.lookUp(text)) return false;
  // Only a type fits in `T x` and `T *x =`, even if nothing declares it.
  const name = reader.peek(reader.text(1) === '*' ? 2 : 1);
  if (name.kind !== 'name' || syntaxWords.has(name.text) || text === '__extension__') return false;
  return reader.text(1) !== '*' || /^[=;,[]$/.test(reader.text(3));
}

type ReadInitializer = (reader: Reader, declaration: Declaration) => void;

const readInitializerNow: ReadInitializer = (reader, declaration) =>
  Object.assign(declaration, { init: reader.nested(readInitializer) });

/** Declarations up to their semicolon, which is left. */
export function readDeclarations(reader: Reader, readValue = readInitializerNow): Declaration[] {
  const start = reader.index;
  const specifiers = readSpecifiers(reader);
  const declarations: Declaration[] = [];
  do {
    const declaration = readDeclared(reader, specifiers, start);
    // A name is in scope in its own initialiser.
    reader.binder.declare(declaration);
    if (reader.accept('=')) {
      if (!declaration.name) reader.fail();
      readValue(reader, declaration);
      declaration.end = reader.locate({}, start).end;
    }
    declarations.push(declaration);
  } while (reader.accept(','));
  return declarations;
}

/** Passes over the rest of a statement. It stops where the next one seems to start, as the user may still be typing. */
function skipRest(reader: Reader): void {
  while (!reader.isDone && !reader.accept(';') && reader.text() !== '}') {
    const startsLine = reader.peek().line !== reader.peek(-1).line;
    if (startsLine && (isKeyword(reader.text()) || startsType(reader, 0))) return;
    if (reader.text() === '{') reader.skipBrackets();
    else reader.next();
  }
}

function endStatement(reader: Reader): void {
  if (reader.accept(';')) return;
  reader.fail();
  skipRest(reader);
}

function readSimple(reader: Reader): Statement {
  const start = reader.index;
  const content = startsDeclaration(reader)
    ? { kind: 'declare' as const, declarations: readDeclarations(reader) }
    : { kind: 'expression' as const, expression: readExpression(reader) };
  endStatement(reader);
  return reader.locate(content, start);
}

function readCondition(reader: Reader): Expression {
  reader.expect('(');
  const condition = readExpression(reader);
  reader.expect(')');
  return condition;
}

const readBody = (reader: Reader) => reader.nested(readStatement, nestingCost);

function readFor(reader: Reader, start: number): Statement {
  reader.expect('(');
  const init = reader.accept(';') ? undefined : readSimple(reader);
  const condition = reader.text() === ';' ? undefined : readExpression(reader);
  reader.expect(';');
  const step = reader.text() === ')' ? undefined : readExpression(reader);
  reader.expect(')');
  return reader.locate({ kind: 'for', init, condition, step, body: readBody(reader) }, start);
}

const isCase = (text: string) => text === 'case' || text === 'default';

function readCaseLabel(reader: Reader): Expression | undefined {
  const value = reader.next().text === 'case' ? readConditional(reader) : undefined;
  if (reader.accept('...')) {
    reader.fail('a range of cases');
    readConditional(reader);
  }
  reader.expect(':');
  return value;
}

function readSwitch(reader: Reader, start: number): Statement {
  const value = readCondition(reader);
  const cases: StatementOf<'switch'>['cases'] = [];
  const hasBraces = reader.accept('{');
  while (hasBraces && !reader.isDone && reader.text() !== '}') {
    if (isCase(reader.text())) cases.push({ value: readCaseLabel(reader), statements: [] });
    else {
      if (cases.length === 0) reader.fail("code before a switch's first case");
      const statement = readBlockItem(reader);
      cases.at(-1)?.statements.push(statement);
    }
  }
  if (hasBraces) reader.expect('}');
  else {
    reader.fail('a switch without braces');
    readBody(reader);
  }
  return reader.locate({ kind: 'switch', value, cases }, start);
}

function readAssembly(reader: Reader): Statement {
  const start = reader.index;
  reader.fail('inline assembly');
  while (reader.peek().kind === 'name') reader.next();
  if (reader.text() === '(') reader.skipBrackets();
  endStatement(reader);
  return reader.locate({ kind: 'empty' }, start);
}

function readBare(reader: Reader): Statement {
  const [start, text] = [reader.index, reader.text()];
  if (text === '{') return readBlock(reader);
  if (asmWords.has(text) && !reader.binder.lookUp(text)) return readAssembly(reader);
  if (isCase(text)) {
    reader.fail('a case inside another statement');
    readCaseLabel(reader);
    return readBody(reader);
  }
  if (reader.peek().kind === 'name' && reader.text(1) === ':') {
    reader.index += 2;
    return reader.locate({ kind: 'label', label: text, statement: readBody(reader) }, start);
  }
  if (reader.accept(';')) return reader.locate({ kind: 'empty' }, start);
  if (reader.accept('for')) return reader.binder.within(() => readFor(reader, start));
  if (reader.accept('switch')) return reader.binder.within(() => readSwitch(reader, start));
  if (reader.accept('while'))
    return reader.locate({ kind: 'while', condition: readCondition(reader), body: readBody(reader) }, start);
  if (reader.accept('if')) {
    const [condition, whenTrue] = [readCondition(reader), readBody(reader)];
    const whenFalse = reader.accept('else') ? readBody(reader) : undefined;
    return reader.locate({ kind: 'if', condition, whenTrue, whenFalse }, start);
  }
  const ended = <const Content extends object>(content: Content) => {
    endStatement(reader);
    return reader.locate(content, start);
  };
  if (reader.accept('do')) {
    const body = readBody(reader);
    reader.expect('while');
    return ended({ kind: 'do', condition: readCondition(reader), body });
  }
  if (reader.accept('return'))
    return ended({ kind: 'return', value: reader.text() === ';' ? undefined : readExpression(reader) });
  if (reader.accept('break')) return ended({ kind: 'break' });
  if (reader.accept('continue')) return ended({ kind: 'continue' });
  if (!reader.accept('goto')) return readSimple(reader);
  if (reader.peek().kind !== 'name') reader.fail();
  return ended({ kind: 'goto', label: reader.peek().kind === 'name' ? reader.next().text : '' });
}

/** A statement with the pragmas and attributes before it. */
function readPrefixed(reader: Reader): Statement {
  const pragmas: string[] = [];
  while (reader.peek().kind === 'pragma') pragmas.push(reader.next().text);
  const start = reader.index;
  const attributes = attributeWords.has(reader.text()) ? readAttributes(reader) : [];
  // Before a declaration, attributes are among its specifiers.
  const areOwn = !(attributes.length > 0 && startsDeclaration(reader));
  if (!areOwn) reader.index = start;
  const statement = readBare(reader);
  if (pragmas.length > 0) statement.pragmas = pragmas;
  if (areOwn && attributes.length > 0) statement.attributes = attributes;
  return statement;
}

/** Reads one statement. If any part of it outside its inner statements is not understood, it is an unknown one. */
export function readOrUnknown(reader: Reader, read: (reader: Reader) => Statement): Statement {
  const { index: start, problem: outer, depth, deepest } = reader;
  const strayCount = reader.strayWords.length;
  reader.problem = undefined;
  let partial: Statement | undefined;
  try {
    partial = read(reader);
  } catch (error) {
    if (!(error instanceof TooDeep)) throw error;
    Object.assign(reader, { index: start, depth, deepest, problem: 'code that is nested too deeply' });
    while (!reader.isDone && !/^[;{}]$/.test(reader.text()))
      if (reader.text() === '(') reader.skipBrackets();
      else reader.next();
    if (reader.text() === '{') reader.skipBrackets();
    else reader.accept(';');
  }
  const strayWords = reader.strayWords.splice(strayCount);
  const problem = (reader.problem as string | undefined) ?? (strayWords.length > 0 ? undefinedWord : undefined);
  reader.problem = outer;
  if (partial && !problem) return partial;
  return { ...reader.unknown(problem ?? '', start), partial, strayWords };
}

const readStatement = (reader: Reader) => readOrUnknown(reader, readPrefixed);

function readBlockItem(reader: Reader): Statement {
  const start = reader.index;
  const { kind, text } = reader.peek();
  const next = reader.peek(1);
  if (kind === 'pragma' && (standingPragma.test(text) || next.text === '}' || isCase(next.text))) {
    reader.next();
    return reader.locate({ kind: 'pragma', text }, start);
  }
  const statement = readBody(reader);
  if (reader.index > start) return statement;
  reader.next();
  return reader.unknown(statement.kind === 'unknown' ? statement.what : '', start);
}

export function readBlock(reader: Reader): Block {
  const start = reader.index;
  const statements: Statement[] = [];
  reader.expect('{');
  reader.binder.within(() => {
    while (!reader.isDone && reader.text() !== '}') statements.push(readBlockItem(reader));
  });
  reader.expect('}');
  return reader.locate({ kind: 'block', statements }, start);
}
