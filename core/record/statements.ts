import { storageOf } from '../run/kernel-code';
import type { Declaration, Expression, Statement, StatementOf } from '../source/ast';
import { mapStatement } from '../source/map';
import { resolveType } from '../source/model';
import { typeText } from '../source/print/print';
import { declarationsIn, walk } from '../source/walk';
import { isWaiting, mayWait } from './barriers';
import { isOwnCall } from './calls';
import { mapperOf } from './expressions';
import { localRefText } from './objects';
import { isSampler, pointeesText, storingRef } from './pointers';
import { type Branch, raw, rawStatement, type Rewriter, textOf } from './rewriter';
import { NotFollowed } from './table';

const blockOf = (statements: Statement[], { position, end }: Statement): Statement =>
  statements.length === 1 && statements[0] ? statements[0] : { kind: 'block', statements, position, end };

function rewriteDeclaration(out: Rewriter, declaration: Declaration): Declaration {
  const { init, name, specifiers, isTypedef } = declaration;
  const storage = storageOf(out.unit, declaration);
  const { arrayAlignment } = out.program;
  // On a variable, the attribute can lower an alignment too.
  const isRaised = arrayAlignment > (out.unit.layoutOf(storage)?.alignBytes ?? Infinity);
  const isAligned = isRaised && name && !isTypedef && !isSampler(storage) && storage.kind !== 'function';
  const isAggregate = ['array', 'record'].includes(resolveType(out.unit, declaration.type).kind);
  const aligned = { name: 'aligned', args: [raw(String(arrayAlignment), declaration)] };
  const attributes = isAligned && isAggregate ? [...(declaration.attributes ?? []), aligned] : declaration.attributes;
  const isFixed = specifiers?.includes('static') || storage.space === 'constant' || isSampler(storage);
  if (!init || isFixed) return { ...declaration, attributes };
  const ref = out.refs.get(declaration);
  return {
    ...declaration,
    attributes,
    init: ref ? raw(storingRef(out, name, out.pointer(init), ref), init) : out.expression(init),
  };
}

function rewriteReturn(out: Rewriter, node: StatementOf<'return'>): Statement {
  const { definition, unit, program } = out;
  const leave = [program.question.leave?.(out, node), out.isLaunched && 'clpad_finish(clpad);']
    .filter(Boolean)
    .join(' ');
  const type = resolveType(unit, definition.returns);
  const { value } = node;
  if (!value || (type.kind === 'named' && type.name === 'void'))
    return rawStatement(`do { ${value ? `${out.text(value)};` : ''} ${leave} return; } while (0)`, node);
  if (!leave && type.kind !== 'pointer') return { ...node, value: out.expression(value) };
  const name = out.name();
  const result = type.kind === 'pointer' ? out.pointer(value) : { value: out.text(value), ref: undefined };
  const held = `${typeText({ ...definition.returns, attributes: undefined }, name)} = ${result.value};`;
  return {
    ...node,
    value: raw(`({ ${held} ${result.ref ? `clpad->returned = ${result.ref};` : ''} ${leave} ${name}; })`, value),
  };
}

/** Whether a loop can stray, and one work-item can leave it without the others. */
function mayBeCutShort(out: Rewriter, loop: Branch, hasSites: boolean): boolean {
  const calls: Extract<Expression, { kind: 'call' }>[] = [];
  walk(loop, { expression: (each) => each.kind === 'call' && calls.push(each) });
  const own = calls.filter((call) => isOwnCall(out, call)).map(({ callee }) => callee);
  return (hasSites || own.length > 0) && !calls.some(isWaiting) && !mayWait(out.program.model, new Set(own));
}

function rewriteBranch(out: Rewriter, node: Branch): Statement {
  const { sites } = out.program.table;
  const sitesBefore = sites.length;
  const mapper = {
    ...mapperOf(out),
    statement: (each: Statement) =>
      node.kind === 'for' && each === node.init ? rewriteBare(out, each) : out.statement(each),
  };
  const mapped = mapStatement(node, mapper) as Branch;
  const given = mapped.kind === 'switch' ? mapped.value : mapped.condition;
  let text = given ? textOf(given) : '1';
  if (mapped.kind !== 'if' && mapped.kind !== 'switch' && mayBeCutShort(out, node, sites.length > sitesBefore))
    text = `(CLPAD_GOES_ON(clpad) && ${text})`;
  const condition = raw(out.program.question.condition?.(out, node, text) ?? text, given ?? node);
  // Unrolling would multiply the time that the build takes.
  const pragmas = node.pragmas?.filter((pragma) => !pragma.includes('unroll'));
  const attributes = node.attributes?.filter(({ name }) => !name.includes('unroll'));
  return mapped.kind === 'switch' ? { ...mapped, value: condition } : { ...mapped, condition, pragmas, attributes };
}

function rewriteBare(out: Rewriter, node: Statement): Statement {
  switch (node.kind) {
    case 'unknown':
      throw new NotFollowed(node.what, node.position);
    case 'declare':
      return { ...node, declarations: node.declarations.map((each) => rewriteDeclaration(out, each)) };
    case 'return':
      return rewriteReturn(out, node);
    case 'if':
    case 'for':
    case 'while':
    case 'do':
    case 'switch':
      return rewriteBranch(out, node);
    default:
      return mapStatement(node, mapperOf(out));
  }
}

/** The statements of a block. What a question adds beside a declaration stays in its scope. */
export const rewriteStatements = (out: Rewriter, nodes: Statement[]) =>
  nodes.flatMap((node) => {
    const rewritten = rewriteBare(out, node);
    const refs = declarationsIn(node)
      .map((each) => localRefText(out, each) + pointeesText(out, each))
      .join('');
    const asked = out.program.question.statement?.(out, node, rewritten) ?? [rewritten];
    const declared = asked.findLastIndex(({ kind }) => kind === 'declare');
    return refs ? asked.toSpliced(declared + 1, 0, rawStatement(refs, node)) : asked;
  });

export const rewriteStatement = (out: Rewriter, node: Statement) => blockOf(rewriteStatements(out, [node]), node);
