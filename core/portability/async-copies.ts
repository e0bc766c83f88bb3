import type { FunctionCode } from '../run/kernel-code';
import type { Declaration, Expression } from '../source/ast';
import { integerOf, variableOf } from '../source/model';
import { walk } from '../source/walk';
import { type Call, isAsyncCopy, isWait, type KernelCode } from './calls';
import { type Path, sampledPaths } from './follow-item';
import { integerIn, type KnownLaunch, partsIn } from './item-values';
import type { Suspect } from './suspect';

/** The copies that start an event of their own, which is then dropped, or kept in a variable that nothing reads. */
function copiesWithUnusedEvents({ unit, definition, declarations, expressions }: FunctionCode): Call[] {
  const targets = new Set(expressions.flatMap((each) => (each.kind === 'assign' ? each.target : [])));
  const read = new Set(
    expressions.flatMap((each) => (each.kind === 'name' && !targets.has(each) && variableOf(each)) || []),
  );
  const isUnread = (variable?: Declaration) => variable !== undefined && !read.has(variable);
  const unused: (Expression | undefined)[] = declarations.filter(isUnread).map(({ init }) => init);
  if (definition.body)
    walk(definition.body, {
      statement(statement) {
        if (statement.kind !== 'expression') return;
        const { expression } = statement;
        const isDeadStore =
          expression.kind === 'assign' && expression.target.kind === 'name' && isUnread(variableOf(expression.target));
        unused.push(isDeadStore ? expression.value : expression);
      },
    });
  const isNone = (event?: Expression): boolean =>
    !!event && (event.kind === 'cast' ? isNone(event.operand) : integerOf(unit, event) === 0);
  return unused.filter((each) => each?.kind === 'call').filter((call) => isAsyncCopy(call) && isNone(call.args.at(-1)));
}

/** The copies whose events a work-item has certainly not waited for at its end. */
function copiesLeftRunning({ visits, isComplete }: Path): Call[] {
  const running = new Map<number, Call>();
  for (const { call, args, result } of isComplete ? visits : []) {
    if (result && 'event' in result && result.event === call) running.set(result.serial, call);
    if (!isWait(call)) continue;
    const [count = Infinity, events] = [integerIn(args[0]), partsIn(args[1])];
    for (let at = 0; at < count && running.size > 0; at++) {
      const event = events?.get(at);
      if (event && 'event' in event) running.delete(event.serial);
      else running.clear();
    }
  }
  return [...running.values()];
}

export const unawaitedSentence = (callee: string) =>
  `Nothing waits for this ${callee}, so what it copies is undefined. Keep the event that it returns, and pass that to wait_group_events before the data is used or the kernel ends.`;

export function asyncCopySuspects(code: KernelCode, launch?: KnownLaunch): Suspect[] {
  const copies = code.builtInCalls.filter(isAsyncCopy);
  if (copies.length === 0) return [];
  const mayWait = code.builtInCalls.some(isWait) || code.functions.some((each) => code.hasUnknownCode(each));
  const neverAwaited = mayWait ? code.functions.flatMap(copiesWithUnusedEvents) : copies;
  const paths = launch ? sampledPaths(code, launch, (call) => isAsyncCopy(call) || isWait(call)) : [];
  const made = new Set(paths.flatMap(({ visits }) => visits.map(({ call }) => call)));
  return [...new Set([...neverAwaited, ...paths.flatMap(copiesLeftRunning)])].map((call) => ({
    position: call.position,
    isCertain: made.has(call),
    message: unawaitedSentence(call.callee),
  }));
}
