import type { Attribute, Declaration, Expression, FunctionSyntax, Statement, TypeSyntax } from '../source/ast';
import { inlineWords, kernelWords } from '../source/keywords';
import { resolveType, type UnitModel, variableOf } from '../source/model';
import { declarationsIn, innerTypeOf, walk } from '../source/walk';
import { mayWait } from './barriers';
import { calledName, refKindOf } from './calls';
import { rewriteExpression, unevaluatedText } from './expressions';
import { argumentNumber } from './objects';
import { noRef, pointeesText, trackPointer } from './pointers';
import { type ProgramRewrite, raw, rawStatement, Rewriter, type Tracked } from './rewriter';
import { rewriteStatement, rewriteStatements } from './statements';
import { NotFollowed } from './table';

class FunctionRewriter extends Rewriter {
  expression(node: Expression): Expression {
    return rewriteExpression(this, node);
  }

  statement(node: Statement): Statement {
    return rewriteStatement(this, node);
  }

  statements(nodes: Statement[]): Statement[] {
    return rewriteStatements(this, nodes);
  }

  pointer(node: Expression): Tracked {
    return trackPointer(this, node);
  }

  unevaluated(node: Expression): string {
    return unevaluatedText(this, node);
  }
}

/** After a kernel's own: the launch's table, the faults, and the question's memory. */
const kernelParameters = [
  'global unsigned long *clpad_table',
  'global unsigned *clpad_log_memory',
  'global unsigned *clpad_memory',
];

const incomingRef = (index: number) => `clpad_given_${index}`;

const isOnlyForKernels = /^(reqd_work_group_size|work_group_size_hint|vec_type_hint|intel_reqd_sub_group_size)$/;

function withoutAttributes<Type extends TypeSyntax>(type: Type, isDropped: (name: string) => boolean): Type {
  const inner = innerTypeOf(type);
  const attributes = type.attributes?.filter(({ name }) => !isDropped(name));
  const key = type.kind === 'pointer' ? 'to' : 'returns';
  return { ...type, attributes, ...(inner && type.kind !== 'array' && { [key]: withoutAttributes(inner, isDropped) }) };
}

/** Intel's CPU runtime takes this hint to mean that it need not vectorise, which halves its build. */
const unvectorised = (kernel: FunctionSyntax): Attribute[] =>
  kernel.attributes.some(({ name }) => /hint$|sub_group/.test(name))
    ? []
    : [{ name: 'vec_type_hint', args: [raw('float4', kernel)] }];

function rewriteHead(
  { model }: ProgramRewrite,
  unit: UnitModel,
  syntax: FunctionSyntax,
  isLaunched: boolean,
): Statement {
  const { head, position, end, parameters } = syntax;
  const [declaration] = head.kind === 'declare' ? head.declarations : [];
  if (declaration?.type.kind !== 'function') throw new NotFollowed(`the declaration of ${syntax.name}`, position);
  const refs = parameters.flatMap((each, at) => (refKindOf(unit, each) ? `clpad_ref ${incomingRef(at)}` : []));
  const added = (isLaunched ? kernelParameters : ['clpad_self clpad', ...refs]).map((text): Declaration => ({
    name: '',
    type: { kind: 'named', name: text },
    start: position,
    position,
    end,
  }));
  // A function that writes records is not pure.
  const isDropped = (name: string) =>
    /^(pure|const|gnu_inline|always_inline|noinline)$/.test(name) || (!isLaunched && isOnlyForKernels.test(name));
  // A bare `inline` function that has grown too large to inline would be left undefined.
  const declared = unit.functionsNamed(syntax.name);
  const isInline = declared.some(({ inlineAt }) => inlineAt) && declared.some(({ isDefinition }) => isDefinition);
  const words = (declaration.specifiers ?? []).filter(
    (word) => !inlineWords.has(word) && (isLaunched || !kernelWords.has(word)),
  );
  const isOwn = isInline && !syntax.isKernel;
  const rewritten: Declaration = {
    ...declaration,
    name: isLaunched ? syntax.name : calledName(syntax),
    specifiers: isOwn ? ['static', 'inline'] : words,
    attributes: [
      ...(declaration.attributes ?? []).filter(({ name }) => !isDropped(name)),
      ...(isLaunched
        ? unvectorised(syntax)
        : mayWait(model, [syntax.name])
          ? [{ name: 'always_inline', args: [] }]
          : []),
    ],
    type: { ...withoutAttributes(declaration.type, isDropped), parameters: [...parameters, ...added] },
  };
  return { kind: 'declare', declarations: [rewritten], position, end };
}

/** Gives a ref to each pointer variable that can change only by its name. */
function trackVariables(out: Rewriter, body: Statement): void {
  const { unit, definition } = out;
  const variables = definition.parameters.filter((each) => refKindOf(unit, each));
  const addressed = new Set<Declaration | undefined>();
  walk(body, {
    statement(each) {
      for (const declaration of declarationsIn(each)) {
        const { kind, space = 'private' } = resolveType(unit, declaration.type);
        const isOwn = space === 'private' && !declaration.isTypedef && !declaration.specifiers?.includes('static');
        if (kind === 'pointer' && isOwn && declaration.init?.kind !== 'list') variables.push(declaration);
      }
    },
    expression(each) {
      if (each.kind === 'unary' && each.operator === '&' && each.operand.kind === 'name')
        addressed.add(variableOf(each.operand));
    },
  });
  for (const variable of variables) if (!addressed.has(variable)) out.refs.set(variable, out.refVariable());
}

function parameterRefs(out: Rewriter): string[] {
  return out.definition.parameters.flatMap((parameter, at) => {
    const kind = parameter.name && refKindOf(out.unit, parameter);
    if (!kind) return [];
    const variable = out.refs.get(parameter) ?? out.refVariable();
    if (!out.isLaunched) return `${variable} = ${incomingRef(at)};`;
    const number = argumentNumber(out, parameter, at);
    if (kind === 'image') return `${variable} = clpad_argument(clpad, 0, ${number});`;
    if (kind === 'sampler') return `${variable}.x = clpad->launch->objects[${number}].flags;`;
    return `${variable} = clpad_argument(clpad, clpad_address(${parameter.name}), ${number}); clpad_know(clpad, ${variable});`;
  });
}

/** What the program's tables of pointers lead to is known from a kernel's start. */
function programPointees(out: Rewriter): string[] {
  const { unit, definition } = out;
  const hidden = new Set(definition.parameters.map(({ name }) => name));
  return unit.items
    .slice(0, unit.items.indexOf(definition))
    .flatMap((item) => (item.kind === 'declare' ? item.declarations : []))
    .map((each) => pointeesText(out, each, hidden));
}

const kernelStart =
  'clpad_context clpad_own; clpad_self clpad = &clpad_own; clpad_start(clpad, clpad_table, clpad_log_memory, clpad_memory);';

/** A definition or a prototype, with the parameters and the tests that recording needs. */
export function rewriteFunction(
  program: ProgramRewrite,
  unit: UnitModel,
  syntax: FunctionSyntax,
  isLaunched: boolean,
): FunctionSyntax {
  const head = rewriteHead(program, unit, syntax, isLaunched);
  const { body } = syntax;
  if (!body) return { ...syntax, head };
  const { question } = program;
  const out = new FunctionRewriter(program, unit, syntax, isLaunched);
  trackVariables(out, body);
  const start = [
    ...(isLaunched ? [kernelStart, ...programPointees(out)] : []),
    ...parameterRefs(out),
    question.enter?.(out) ?? '',
  ];
  const statements = rewriteStatements(out, body.statements);
  const closing = { position: { ...body.end, column: Math.max(1, body.end.column - 1) }, end: body.end };
  const end = `${question.leave?.(out, closing) ?? ''} ${isLaunched ? 'clpad_finish(clpad)' : ''}`;
  const refs = out.refVariables.map((name) => `clpad_ref ${name} = ${noRef};`);
  const all = [rawStatement([...refs, ...start].join(' '), syntax), ...statements, rawStatement(end, closing)];
  return { ...syntax, head, body: { ...body, statements: all } };
}
