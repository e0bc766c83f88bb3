// What a kernel's source says about leaving some of its groups out.
import { sharedSpaceOf } from '../record/objects';
import { type FunctionCode, partsOfExpression } from '../run/kernel-code';
import type { Binding, Expression } from '../source/ast';
import { pointeeOf } from '../source/check/types';
import { isLoop, walk } from '../source/walk';

/** Whether groups may wait for each other, or take work from each other. An atomic whose result is dropped does neither. */
export const groupsMayMeet = (code: FunctionCode[]) =>
  code.some(({ unit, definition, expressions }) => {
    const unread = new Set(
      expressions.flatMap((each) => (each.kind === 'unary' && each.operator === '&' ? each.operand : [])),
    );
    if (definition.body)
      walk(definition.body, { statement: (each) => each.kind === 'expression' && unread.add(each.expression) });
    return expressions.some((each) => {
      if (unread.has(each)) return false;
      const [target] = each.kind === 'call' && each.callee.startsWith('atom') ? each.args : [];
      if (target) return sharedSpaceOf(unit, pointeeOf(unit, unit.typeOf(target))) !== 'local';
      const type = unit.typeOf(each);
      return type?.isVolatile && sharedSpaceOf(unit, type) === 'global';
    });
  });

function variableIn(target: Expression): Binding | undefined {
  if (target.kind === 'index' || target.kind === 'member') return variableIn(target.base);
  return target.kind === 'name' ? target.local : undefined;
}

type Test = (expression: Expression) => boolean;

/** Gives a test for values that come from a source, directly or through variables. A helper may be passed any value. */
function flowFrom({ definition, declarations, expressions }: FunctionCode, isSource: Test): Test {
  const reached = new Set<Binding | undefined>(definition.isKernel ? [] : definition.parameters);
  const holds = (root: Expression) =>
    partsOfExpression(root).some(
      (each) => (each.kind === 'name' && each.local && reached.has(each.local)) || isSource(each),
    );
  for (let known = -1; known < reached.size;) {
    known = reached.size;
    for (const each of declarations) if (each.init && holds(each.init)) reached.add(each);
    for (const each of expressions)
      if (each.kind === 'assign' && holds(each.value)) reached.add(variableIn(each.target));
  }
  return holds;
}

const flowFromData = (code: FunctionCode) =>
  flowFrom(code, (each) =>
    each.kind === 'call'
      ? /^(vload|read_image|atom)/.test(each.callee) || code.unit.functionsNamed(each.callee).length > 0
      : sharedSpaceOf(code.unit, code.unit.typeOf(each)) !== undefined,
  );

function conditionsOf({ definition, expressions }: FunctionCode): Expression[] {
  const conditions = expressions.flatMap((each) => {
    if (each.kind === 'conditional') return each.condition;
    return each.kind === 'binary' && ['&&', '||'].includes(each.operator) ? each.left : [];
  });
  if (definition.body)
    walk(definition.body, {
      statement(each) {
        if (each.kind === 'switch') conditions.push(each.value);
        else if ('condition' in each && each.condition) conditions.push(each.condition);
      },
    });
  return conditions;
}

/** Whether it tests for one id, as `group == 77` does. The first group is always counted, so `id == 0` is no such test. */
function picksOutIds(code: FunctionCode): boolean {
  const holdsId = flowFrom(
    code,
    (each) => each.kind === 'call' && /^get_(global|group)_(linear_)?id$/.test(each.callee),
  );
  let hasLoop = false;
  if (code.definition.body) walk(code.definition.body, { statement: (each) => (hasLoop ||= isLoop(each)) });
  return code.expressions.some((each) => {
    // It may choose the loop's length.
    if (each.kind === 'conditional') return hasLoop && holdsId(each.condition);
    if (each.kind !== 'binary' || !['==', '!='].includes(each.operator)) return false;
    const isFirst = ['name', 'call'].includes(each.left.kind) && each.right.kind === 'number' && each.right.value === 0;
    return !isFirst && holdsId(each);
  });
}

/** Whether data or one id may decide a branch. Then one group can do far more than the rest, and a sample would miss it. */
export const branchesUnevenly = (code: FunctionCode[]) =>
  code.some((each) => conditionsOf(each).some(flowFromData(each)) || picksOutIds(each));

/** Whether data may decide an address. Then a few groups can take far more sectors than the rest. */
export const indexesByData = (code: FunctionCode[]) =>
  code.some((each) => {
    const offsets = each.expressions.flatMap((node) => {
      if (node.kind === 'index') return node.index;
      if (node.kind === 'call') return /^v(load|store)/.test(node.callee) ? node.args.slice(-2, -1) : [];
      const movesPointer = pointeeOf(each.unit, each.unit.typeOf(node)) !== undefined;
      if (node.kind === 'assign') return movesPointer && node.operator ? node.value : [];
      return movesPointer && node.kind === 'binary' ? node.right : [];
    });
    return offsets.some(flowFromData(each));
  });
