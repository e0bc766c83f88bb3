import { codeOf } from '../run/kernel-code';
import type { Expression, ExpressionOf } from '../source/ast';
import type { ProgramModel } from '../source/model';
import { copiesEndText } from './built-in-accesses';
import type { Rewriter } from './rewriter';

/** Whether every work-item of a group must reach a call to this built-in. */
export const isGroupFunction = (name: string) => /^(barrier|wait_group_events|work_group_\w+)$/.test(name);

/** Whether any of these functions, or one that they call, makes its work-item wait for others. */
export const mayWait = (model: ProgramModel, functions: Iterable<string>) =>
  codeOf(model, functions).some(({ expressions }) => expressions.some(isWaiting));

export const isWaiting = (node: Expression) =>
  node.kind === 'call' && (isGroupFunction(node.callee) || node.callee.startsWith('sub_group_'));

const bothFences = 'CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE';

/** A barrier that tells the question which memory it orders. It really orders all, so that records are in step too. */
export function barrierText(out: Rewriter, call: ExpressionOf<'call'>): string | undefined {
  const { callee, args } = call;
  if (!/^((work_group_|sub_group_)?barrier|wait_group_events)$/.test(callee)) return undefined;
  const site = out.site('barrier', call);
  // What a copy wrote may be read by any item after the wait.
  if (callee === 'wait_group_events')
    return `({ ${copiesEndText(out, call)} barrier(${bothFences}); clpad_synced(clpad, ${site}, ${bothFences}, 0); })`;
  const [first, ...rest] = args.map((arg) => out.text(arg));
  const isSubGroup = callee === 'sub_group_barrier';
  out.program.table.needs.subGroups ||= isSubGroup;
  const flags = out.name();
  return `({ const unsigned ${flags} = ${first}; ${callee}(${[`${flags} | ${bothFences}`, ...rest].join(', ')}); clpad_synced(clpad, ${site}, ${flags}, ${Number(isSubGroup)}); })`;
}
