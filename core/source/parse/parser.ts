import { lazy } from '../../lazy';
import type { Binding, Block, Declaration, Expression, Statement, TypeSyntax } from '../ast';
import { closingIndex, type Token } from '../lex';
import { Binder, type Typedefs } from './binder';
import { readTypeName, startsType } from './declarations';
import { readExpression, readInitializer } from './expressions';
import { notOpenClC, Reader, TooDeep } from './reader';
import { readBlock, readDeclarations, readOrUnknown } from './statements';

class Parser extends Reader {
  constructor(tokens: readonly Token[], typedefs: Typedefs) {
    super(tokens, new Binder(typedefs));
  }

  startsType(ahead: number): boolean {
    return startsType(this, ahead);
  }

  typeName(): TypeSyntax {
    return readTypeName(this);
  }

  block(): Block {
    return readBlock(this);
  }

  withLocals<Result>(locals: Iterable<Binding>, read: () => Result): Result {
    return this.binder.within(() => {
      for (const local of locals) this.binder.declare(local);
      return read();
    });
  }
}

/** A value or a list in braces, as if it stood where `locals` are in scope. It is unknown unless all of it parses. */
export function parseExpression(tokens: readonly Token[], typedefs: Typedefs, locals: Iterable<Binding> = []) {
  const parser = new Parser(tokens, typedefs);
  try {
    const read = parser.text() === '{' ? readInitializer : readExpression;
    const expression: Expression = parser.withLocals(locals, () => read(parser));
    if (parser.isDone && !parser.problem && parser.strayWords.length === 0) return expression;
  } catch (error) {
    if (!(error instanceof TooDeep)) throw error;
  }
  parser.index = tokens.length;
  return parser.unknown(parser.problem ?? notOpenClC, 0);
}

/** A function's body, from its opening brace. */
export function parseBody(tokens: readonly Token[], typedefs: Typedefs, parameters: Declaration[]): Block {
  const parser = new Parser(tokens, typedefs);
  const body = parser.withLocals(parameters, () => parser.block());
  if (!parser.isDone) {
    // Recovery from a mistake took an inner closing brace for the last one.
    const rest = parser.index - 1;
    parser.index = tokens.length - 1;
    body.statements.push(parser.unknown(notOpenClC, rest));
    parser.index++;
    body.end = parser.locate({}, 0).end;
  }
  return body;
}

const longInitializer = 256;

/** Few tables are ever looked into, so a long one is parsed when it is first read. */
function readInitializerLater(reader: Reader, declaration: Declaration): void {
  const start = reader.index;
  if (reader.text() !== '{' || closingIndex(reader.tokens, start) - start < longInitializer)
    return void Object.assign(declaration, { init: readInitializer(reader) });
  reader.skipBrackets();
  const { tokens, index: end, binder } = reader;
  const get = lazy(() => parseExpression(tokens.slice(start, end), binder.typedefs));
  Object.defineProperty(declaration, 'init', { get, enumerable: true });
}

/** One declaration at program scope, or all of a function before its body. */
export function parseDeclaration(tokens: readonly Token[], typedefs: Typedefs): Statement {
  const parser = new Parser(tokens, typedefs);
  const [first] = tokens;
  if (tokens.length === 1 && (first?.kind === 'pragma' || first?.text === ';')) {
    parser.next();
    return parser.locate(first.kind === 'pragma' ? { kind: 'pragma', text: first.text } : { kind: 'empty' }, 0);
  }
  const statement = readOrUnknown(parser, () => {
    const declarations = readDeclarations(parser, readInitializerLater);
    parser.accept(';');
    if (!parser.isDone) parser.fail();
    parser.index = tokens.length;
    return parser.locate({ kind: 'declare', declarations }, 0);
  });
  if (statement.kind !== 'unknown' || parser.isDone) return statement;
  parser.index = tokens.length;
  return parser.unknown(statement.what, 0);
}
