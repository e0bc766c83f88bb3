// `C = A * B + beta * C` takes C for data, where `C += A * B` may only need it to start at zero.
import type { Plan } from '../plan/plan';
import { codeOf } from '../run/kernel-code';
import type { Binding, Expression } from '../source/ast';
import { findFunction, type ProgramModel } from '../source/model';

/** Whether a kernel multiplies what it loads through an argument, directly or in a helper. */
function scales(model: ProgramModel, kernel: string, arg: string): boolean {
  const code = codeOf(model, [kernel]);
  const expressions = code.flatMap((each) => each.expressions);
  /** The pointers into the buffer, and the variables that hold one of its values as it was loaded. */
  const holders = new Set<Binding | undefined>(code[0]?.definition.parameters.filter(({ name }) => name === arg));
  const holds = (each: Expression): boolean => {
    if (each.kind === 'name') return holders.has(each.local);
    if (each.kind === 'index' || each.kind === 'member') return holds(each.base);
    if (each.kind === 'cast' || each.kind === 'unary') return holds(each.operand);
    if (each.kind === 'binary') return each.operator === '+' && holds(each.left) && isPointer(each.left);
    return each.kind === 'call' && /^(vload|convert_)/.test(each.callee) && each.args.some(holds);
  };
  const isPointer = (each: Expression) => code.some(({ unit }) => unit.typeOf(each)?.kind === 'pointer');

  for (let known = 0; known < holders.size;) {
    known = holders.size;
    for (const declared of code.flatMap((each) => each.declarations))
      if (declared.init && holds(declared.init)) holders.add(declared);
    for (const each of expressions) {
      if (each.kind !== 'call') continue;
      const parameters = findFunction(model, each.callee)?.definition.parameters ?? [];
      parameters.forEach((parameter, index) => each.args[index] && holds(each.args[index]) && holders.add(parameter));
    }
  }
  return expressions.some((each) => {
    if (each.kind === 'call') return /^(mad|fma)$/.test(each.callee) && each.args.slice(0, 2).some(holds);
    if (each.kind === 'assign') return each.operator === '*' && holds(each.target);
    return each.kind === 'binary' && each.operator === '*' && [each.left, each.right].some(holds);
  });
}

/** The buffers whose values the first kernel that uses them multiplies. */
export function scaledBuffers({ commands }: Plan, model: ProgramModel | undefined): Set<string> {
  const isScaled = new Map<string, boolean>();
  for (const launch of commands) {
    if (launch.kind !== 'launch' || !model) continue;
    for (const arg of launch.args) {
      if (arg.kind === 'buffer' && !isScaled.has(arg.buffer))
        isScaled.set(arg.buffer, arg.reads && arg.writes && scales(model, launch.kernel, arg.name));
    }
  }
  return new Set([...isScaled].flatMap(([name, scaled]) => (scaled ? name : [])));
}
