// Check's additions to a recorded kernel. They find barriers that part of a group misses.
import checkSource from '../../../assets/kernels/record-check.cl';
import { sharedSpaceOf } from '../../record/objects';
import { type Branch, type Question, raw, type Rewriter, textOf, valueTypeOf } from '../../record/rewriter';
import { codeOf } from '../../run/kernel-code';
import type { Expression, Located } from '../../source/ast';
import { numericOf, pointeeOf } from '../../source/check/types';
import { integerOf, type ProgramModel, resolveType } from '../../source/model';
import { childExpressions, isLoop } from '../../source/walk';
import { kernelEnd, NextBarriers } from './next-barriers';

export class CheckQuestion implements Question {
  readonly comparesWrites = true;
  readonly barriers: NextBarriers;
  private readonly grouped = new Map<string, boolean>();

  constructor(
    private readonly model: ProgramModel,
    kernels: ReadonlySet<string>,
  ) {
    this.barriers = new NextBarriers(model, kernels);
  }

  /** Whether a kernel has local memory or barriers, so that each running group needs a slot. */
  usesGroups(kernel: string): boolean {
    const uses =
      this.grouped.get(kernel) ??
      codeOf(this.model, [kernel]).some(({ unit, definition, declarations, expressions }) => {
        const pointees = definition.parameters.map(({ type }) => pointeeOf(unit, resolveType(unit, type)));
        const types = [...declarations.map(({ type }) => type), ...pointees];
        const hasLocal = types.some((type) => sharedSpaceOf(unit, type) === 'local');
        return hasLocal || expressions.some((each) => each.kind === 'call' && this.barriers.bits.has(each));
      });
    this.grouped.set(kernel, uses);
    return uses;
  }

  /** Whether some barrier may order global memory. */
  get ordersGlobal(): boolean {
    const isLocalOnly = ([flags]: Expression[]) => flags?.kind === 'name' && flags.name === 'CLK_LOCAL_MEM_FENCE';
    return [...this.barriers.bits.keys()].some(
      ({ callee, args }) => /barrier$|^wait_/.test(callee) && !isLocalOnly(args),
    );
  }

  source(): string {
    return checkSource;
  }

  enter({ isLaunched, definition }: Rewriter): string {
    if (!isLaunched) return '';
    return this.usesGroups(definition.name) ? 'clpad_begin(clpad); clpad_begin_group(clpad);' : 'clpad_begin(clpad);';
  }

  leave(out: Rewriter, at: Located): string {
    if (!out.isLaunched || !this.usesGroups(out.definition.name)) return '';
    return `clpad_end_group(clpad, ${out.site('end', at)}, ${kernelEnd}, CLPAD_GROUP_SIZE);`;
  }

  condition(out: Rewriter, branch: Branch | Expression, rewritten: string): string | undefined {
    const edges = this.barriers.edgesOf(branch, out.definition.name);
    if (!edges) return undefined;
    const [held, forced] = [out.name(), out.name()];
    const isSwitch = branch.kind === 'switch';
    const labels = isSwitch ? branch.cases.map(({ value }) => value && out.unevaluated(value)) : ['1'];
    const chain = (tests: (string | undefined)[], values: (string | number | undefined)[]) =>
      `${tests.map((test, at) => (test ? `${test} ? ${values[at]} : ` : '')).join('')}${values.at(-1)}`;
    const taken = labels.map((label) => label && `${held} == ${label}`);
    const sites = edges.map(() => out.site('branch', branch));
    const noLabel = isSwitch
      ? Math.max(-1, ...branch.cases.map(({ value }) => (value && integerOf(out.unit, value)) ?? -1)) + 1
      : 0;
    const open = labels.map((label, at) => label && `${forced} & ${edges[at]}`);
    const type = isSwitch ? valueTypeOf(`+${out.unevaluated(branch.value)}`) : 'int';
    const narrow = `unsigned ${forced} = clpad_narrow(clpad, ${chain(taken, sites)}, ${chain(taken, edges)});`;
    // A constant must still fold, because PoCL's build doubles with each barrier under a condition.
    const result = `__builtin_constant_p(${held}) || !${forced} ? ${held} : ${chain(open, [...labels, noLabel])}`;
    // The group leaves a loop together, so one with barriers can also be ended after many stray accesses.
    const value = isSwitch ? rewritten : isLoop(branch) ? `${rewritten} && CLPAD_GOES_ON(clpad)` : `!!${rewritten}`;
    return `({ ${type} ${held} = ${value}; ${narrow} ${result}; })`;
  }

  expression(out: Rewriter, original: Expression, rewritten: Expression): Expression | undefined {
    const bit = original.kind === 'call' && this.barriers.bits.get(original);
    if (!bit) return this.choice(out, original, rewritten);
    const arrive = `clpad_arrive(clpad, ${out.site('barrier', original)}, ${bit});`;
    const text = textOf(rewritten);
    if (/barrier$|^wait_/.test(original.callee)) return raw(`({ ${arrive} ${text}; clpad_depart(clpad); })`, original);
    // A collective need not wait for the group, and the records must be in step.
    const result = out.name();
    const held = out.hold(result, original, text);
    return raw(`({ ${arrive} barrier(CLK_GLOBAL_MEM_FENCE); clpad_depart(clpad); ${held} ${result}; })`, original);
  }

  /** A choice between vectors evaluates both sides. */
  private choice(out: Rewriter, original: Expression, rewritten: Expression): Expression | undefined {
    const key =
      rewritten.kind === 'binary' ? 'left' : rewritten.kind === 'conditional' && rewritten.whenTrue && 'condition';
    const [first] = childExpressions(rewritten);
    if (!key || !first || !this.barriers.edgesOf(original, out.definition.name)) return undefined;
    const decider = key === 'left' ? original : childExpressions(original)[0];
    if (!decider || (numericOf(out.unit, out.unit.typeOf(decider))?.width ?? 1) > 1) return undefined;
    const text = this.condition(out, original, textOf(first));
    return text ? { ...rewritten, [key]: raw(text, first) } : undefined;
  }
}
