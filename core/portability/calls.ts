import type { Position } from '../outcome';
import { fileName } from '../pad/names';
import { codeOf, type FunctionCode } from '../run/kernel-code';
import type { ExpressionOf } from '../source/ast';
import { findFunction, type ProgramModel, type UnitModel } from '../source/model';
import { walk } from '../source/walk';

export type Call = ExpressionOf<'call'>;

export const isAsyncCopy = ({ callee }: Call) => /^async_work_group_(strided_)?copy$/.test(callee);
export const isWait = ({ callee }: Call) => callee === 'wait_group_events';
/** Every work-item of a group must make such a call, or none. */
export const isGroupCall = (call: Call) =>
  /^(barrier$|work_group_)/.test(call.callee) || isAsyncCopy(call) || isWait(call);

/** A kernel, with every function that it may call. */
export class KernelCode {
  readonly functions: FunctionCode[];
  /** The calls of built-in functions, in all of them. */
  readonly builtInCalls: Call[];

  constructor(
    readonly model: ProgramModel,
    readonly name: string,
  ) {
    this.functions = codeOf(model, [name]);
    this.builtInCalls = this.functions.flatMap(({ unit, expressions }) =>
      expressions.filter((each) => each.kind === 'call').filter((call) => isBuiltIn(unit, call)),
    );
  }

  /** The function behind a call. Undefined for a built-in, and for a function that cannot be followed. */
  helperOf(unit: UnitModel, call: Call): FunctionCode | undefined {
    if (isBuiltIn(unit, call)) return undefined;
    if (unit.functionsNamed(call.callee).filter(({ isDefinition }) => isDefinition).length > 1) return undefined;
    const found = findFunction(this.model, call.callee, this.model.units.indexOf(unit));
    return this.functions.find(({ definition }) => definition === found?.definition);
  }

  /** A function, and every function that it may call. */
  reachedFrom(start: FunctionCode): Set<FunctionCode> {
    const reached = new Set([start]);
    for (const { unit, expressions } of reached)
      for (const each of expressions) {
        const helper = each.kind === 'call' && this.helperOf(unit, each);
        if (helper) reached.add(helper);
      }
    return reached;
  }

  /** Whether a function has code, or calls a function, that cannot be followed. */
  hasUnknownCode({ unit, definition, expressions }: FunctionCode): boolean {
    let isUnknown = expressions.some(
      (each) =>
        each.kind === 'unknown' || (each.kind === 'call' && !isBuiltIn(unit, each) && !this.helperOf(unit, each)),
    );
    if (definition.body) walk(definition.body, { statement: ({ kind }) => (isUnknown ||= kind === 'unknown') });
    return isUnknown;
  }
}

export const isBuiltIn = (unit: UnitModel, { callee }: Call) => unit.functionsNamed(callee).length === 0;

/** Such as `line 6`, with the file if it is not that of `from`. */
export const lineText = ({ file, line }: Position, from: Position) =>
  `line ${line}${file === from.file ? '' : ` of ${fileName(file)}`}`;
