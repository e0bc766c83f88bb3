import { rawStatement, type Rewriter, valueTypeOf } from '../../record/rewriter';
import { codeOf, partsOfExpression } from '../../run/kernel-code';
import type { Expression, Statement } from '../../source/ast';
import { numericOf } from '../../source/check/types';
import { integerOf, type ProgramModel, type UnitModel } from '../../source/model';
import { scalars } from '../../types/cl-type';
import { isPointerType } from '../values';
import { type Watch, watchFile } from './watches';

/** Writes the code that counts a watch's visits, and reads it at those that are wanted. */
export class WatchCode {
  /** The expression being rewritten is a watch's, and not the kernel's. */
  isWriting = false;
  private readonly divisors = new Set<Expression>();

  constructor(
    model: ProgramModel,
    private readonly watches: Watch[],
  ) {
    const parts = watches.flatMap(({ places }) => places.flatMap(({ expression }) => partsOfExpression(expression)));
    const callees = parts.flatMap((each) => (each.kind === 'call' ? each.callee : []));
    for (const { unit, expressions } of codeOf(model, callees)) this.noteDivisors(unit, expressions);
  }

  enter(out: Rewriter): string {
    const counters = this.watchesOf(out).map(
      (number) => `clpad_ulong clpad_visits_${number} = clpad->state.visits[${number}], clpad_due_${number} = 0;`,
    );
    return counters.join(' ');
  }

  leave(out: Rewriter): string {
    const counters = this.watchesOf(out).map(
      (number) => `if (!clpad->state.isWatching) clpad->state.visits[${number}] = clpad_visits_${number};`,
    );
    return counters.join(' ');
  }

  before(out: Rewriter, node: Statement): Statement[] {
    return this.watches.flatMap(({ places }, number) =>
      places.flatMap(({ statement, expression }) => (statement === node ? this.watch(out, number, expression) : [])),
    );
  }

  /** A whole number divided by zero would crash some devices, in a watch or in a helper that it calls. */
  divisorText(out: Rewriter, node: Expression, rewritten: string): string | undefined {
    if (!this.divisors.has(node)) return undefined;
    const name = out.name();
    const isVector = (numericOf(out.unit, out.unit.typeOf(node))?.width ?? 1) > 1;
    const isZero = isVector ? `any(${name} == (${valueTypeOf(name)})0)` : `${name} == 0`;
    return `({ ${out.hold(name, node, rewritten)} if (clpad->state.isWatching && ${isZero}) { clpad->state.problem = CLPAD_DIVIDED_BY_ZERO; ${name} = 1; } ${name}; })`;
  }

  private noteDivisors(unit: UnitModel, parts: Expression[]): void {
    for (const each of parts) {
      if ((each.kind !== 'binary' && each.kind !== 'assign') || (each.operator !== '/' && each.operator !== '%'))
        continue;
      const [left, divisor] = each.kind === 'binary' ? [each.left, each.right] : [each.target, each.value];
      const isWhole = [left, divisor].every((side) => {
        const numeric = numericOf(unit, unit.typeOf(side));
        return numeric && scalars[numeric.scalar].family !== 'float';
      });
      // A constant may be an array's length or a case.
      if (isWhole && !integerOf(unit, divisor)) this.divisors.add(divisor);
    }
  }

  private watchesOf({ definition }: Rewriter): number[] {
    return this.watches.flatMap(({ places }, number) =>
      places.some((each) => each.definition === definition) ? number : [],
    );
  }

  private watchedText(out: Rewriter, { type, isCondition }: Watch, node: Expression): string {
    if (isCondition) {
      const isVector = (numericOf(out.unit, out.unit.typeOf(node))?.width ?? 1) > 1;
      return `uchar clpad_value = ${isVector ? `any(${out.text(node)} != 0)` : `!!${out.text(node)}`};`;
    }
    if (type && isPointerType(type)) {
      const { value, ref } = out.pointer(node);
      return `clpad_ulong clpad_value[3] = {clpad_address(${value})}; clpad_value[1] = ${ref}.x; clpad_value[2] = ${ref}.y;`;
    }
    if (type?.kind === 'array') return '';
    const isExact = type?.kind === 'numeric' && type.scalar !== 'double';
    return `${isExact ? type.name : valueTypeOf(out.unevaluated(node))} clpad_value = ${out.text(node)};`;
  }

  private watch(out: Rewriter, number: number, node: Expression): Statement {
    const watch = this.watches[number] as Watch;
    const [visits, due] = [`clpad_visits_${number}`, `clpad_due_${number}`];
    const at = { file: watchFile(number), line: 1, column: 1 };
    this.noteDivisors(out.unit, partsOfExpression(node));
    this.isWriting = true;
    const held = this.watchedText(out, watch, node);
    this.isWriting = false;
    const name = held ? 'clpad_value' : out.unevaluated(node);
    const ended = `clpad_end_watch(clpad, ${number}, ${visits}, (private const void *)&${name}, sizeof(${name}));`;
    const isDue = `${visits} >= ${due} && (${due} = clpad_due(clpad, ${number}, ${visits})) == ${visits}`;
    // A condition is read at every visit, so a false one makes no call and stays due.
    const text = watch.isCondition
      ? `if (${due} == ${visits} + 1 || (${isDue})) { clpad_begin_watch(clpad); ${held} if (clpad_value) ${ended} else { clpad_resume(clpad); ${due} = ${visits} + 2; } }`
      : `if (${isDue}) { clpad_begin_watch(clpad); ${held} ${ended} }`;
    return rawStatement(`${text} ${visits}++`, { position: at, end: at });
  }
}
