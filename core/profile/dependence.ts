// What a kernel's source says about leaving some of its groups out.
import { sharedSpaceOf } from '../record/objects';
import { type FunctionCode, partsOfExpression } from '../run/kernel-code';
import type { Binding, Expression } from '../source/ast';
import { pointeeOf } from '../source/check/types';
import { walk } from '../source/walk';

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

/** Whether data may decide a branch. Then one group can do far more than the rest, and a sample would miss it. */
export const branchesOnData = (code: FunctionCode[]) =>
  code.some(({ unit, definition, declarations, expressions }) => {
    const fromData = new Set<Binding | undefined>(definition.isKernel ? [] : definition.parameters);
    const holdsData = (root: Expression) =>
      partsOfExpression(root).some((each) => {
        if (each.kind === 'call')
          return /^(vload|read_image|atom)/.test(each.callee) || unit.functionsNamed(each.callee).length > 0;
        return (
          (each.kind === 'name' && each.local && fromData.has(each.local)) || sharedSpaceOf(unit, unit.typeOf(each))
        );
      });
    for (let known = -1; known < fromData.size;) {
      known = fromData.size;
      for (const each of declarations) if (each.init && holdsData(each.init)) fromData.add(each);
      for (const each of expressions)
        if (each.kind === 'assign' && holdsData(each.value)) fromData.add(variableIn(each.target));
    }
    const conditions: Expression[] = [];
    if (definition.body)
      walk(definition.body, {
        statement(each) {
          if (each.kind === 'switch') conditions.push(each.value);
          else if ('condition' in each && each.condition) conditions.push(each.condition);
        },
      });
    return conditions.some(holdsData);
  });
