import type { Expression, ExpressionOf } from '../source/ast';
import { isLvalue } from '../source/check/typer';
import { mapExpression, type Mapper, mapStatement } from '../source/map';
import { assignmentText, isWatched, readText, updateText } from './accesses';
import { barrierText } from './barriers';
import { builtInAccessText, isGroupCopy } from './built-in-accesses';
import { calledName, calleeOf, refKindOf } from './calls';
import { imageAccessText } from './images';
import { addressOf, placeOf, stepText } from './places';
import { isPointer, noRef, refVariableOf, samplerOf, storingRef } from './pointers';
import { raw, type Rewriter, textOf } from './rewriter';
import { NotFollowed } from './table';

type Call = ExpressionOf<'call'>;

const neverEvaluates = /^(vec_step|_Alignof|__alignof(__)?|__builtin_(offsetof|types_compatible_p|constant_p))$/;
/** They take a pointer, and touch no memory that another work-item or a pad can see. */
const harmless = /^(printf|prefetch|get_fence|to_(global|local|private)|__builtin_prefetch)$/;
const launchesOrQueues = /^enqueue_|_pipe$/;

export const mapperOf = (out: Rewriter): Mapper => ({
  expression: (each) => out.expression(each),
  statement: (each) => out.statement(each),
  statements: (list) => out.statements(list),
});

/** The user's expression with only its calls changed, to fit the functions' new parameters. */
export function unevaluatedOf(out: Rewriter, root: Expression): Expression {
  const mapper: Mapper = {
    statement: (each) => mapStatement(each, mapper),
    expression(each) {
      const node = mapExpression(each, mapper);
      const callee = each.kind === 'call' && calleeOf(out, each);
      if (node.kind !== 'call') return node;
      if (!callee && isGroupCopy(node.callee)) return raw('((event_t)0)', node);
      if (!callee) return node.callee === 'wait_group_events' ? raw('((void)0)', node) : node;
      const refs = callee.parameters.filter((parameter) => refKindOf(out.unit, parameter)).map(() => noRef);
      return {
        ...node,
        callee: calledName(callee),
        args: [...node.args, ...['clpad', ...refs].map((text) => raw(text, node))],
      };
    },
  };
  return mapper.expression(root);
}

function callText(out: Rewriter, call: Call): string | undefined {
  const callee = calleeOf(out, call);
  if (callee) {
    const args = call.args.map((arg, at) => {
      const parameter = callee.parameters[at];
      const kind = parameter && refKindOf(out.unit, parameter);
      if (!kind) return { value: out.text(arg), ref: undefined };
      return kind === 'sampler' ? samplerOf(out, arg) : out.pointer(arg);
    });
    const all = [...args.map(({ value }) => value), 'clpad', ...args.flatMap(({ ref }) => ref ?? [])];
    return `${calledName(callee)}(${all.join(', ')})`;
  }
  if (neverEvaluates.test(call.callee)) return out.unevaluated(call);
  const text = barrierText(out, call) ?? imageAccessText(out, call) ?? builtInAccessText(out, call);
  const takesMemory =
    call.args.some((arg) => isPointer(out.unit.typeOf(arg))) || /block_(read|write)/.test(call.callee);
  if (!text && (launchesOrQueues.test(call.callee) || (takesMemory && !harmless.test(call.callee))))
    throw new NotFollowed(`what ${call.callee} does to memory`, call.position);
  return text;
}

/** An lvalue that needs no test, such as `v.x` or `table[2]`. */
function unwatchedText(out: Rewriter, node: Expression): string {
  const { root, steps } = placeOf(out, node);
  const start = root.kind === 'value' ? out.text(root.node) : root.kind === 'variable' ? root.node.name : '';
  return `(${start})${steps.map((step) => stepText(step, (index) => out.unevaluated(index))).join('')}`;
}

function changeText(out: Rewriter, node: ExpressionOf<'assign' | 'update'>): string {
  if (isWatched(out, node.target)) return node.kind === 'assign' ? assignmentText(out, node) : updateText(out, node);
  const target = unwatchedText(out, node.target);
  if (node.kind === 'update') return node.isPrefix ? `(${node.operator}${target})` : `(${target}${node.operator})`;
  const ref = !node.operator && refVariableOf(out, node.target);
  const value = ref ? storingRef(out, target, out.pointer(node.value), ref) : out.text(node.value);
  return `(${target} ${node.operator ?? ''}= ${value})`;
}

function placeText(out: Rewriter, node: Expression): string | undefined {
  if (out.unit.typeOf(node)?.kind === 'array' && isLvalue(out.unit, node)) return addressOf(out, node, '').value;
  if (isWatched(out, node)) return readText(out, node);
  return node.kind === 'name' ? undefined : unwatchedText(out, node);
}

function rewrittenText(out: Rewriter, node: Expression): string | undefined {
  switch (node.kind) {
    case 'unknown':
      throw new NotFollowed(node.what, node.position);
    case 'sizeof':
      return out.unevaluated(node);
    case 'call':
      return callText(out, node);
    case 'assign':
    case 'update':
      return changeText(out, node);
    case 'unary':
      if (node.operator === '&') return addressOf(out, node.operand, '&').value;
      return node.operator === '*' ? placeText(out, node) : undefined;
    case 'name':
    case 'index':
    case 'member':
      return placeText(out, node);
    default:
      return undefined;
  }
}

export function rewriteExpression(out: Rewriter, node: Expression): Expression {
  const text = rewrittenText(out, node);
  const rewritten = text === undefined ? mapExpression(node, mapperOf(out)) : raw(text, node);
  return out.program.question.expression?.(out, node, rewritten) ?? rewritten;
}

export const unevaluatedText = (out: Rewriter, node: Expression) => textOf(unevaluatedOf(out, node));
