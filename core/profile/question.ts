// Profile's additions to a recorded kernel: counts, and the path by which a warp's lanes are matched.
import profileSource from '../../assets/kernels/record-profile.cl';
import { isOwnCall } from '../record/calls';
import { type Question, raw, rawStatement, type Rewriter, textOf } from '../record/rewriter';
import type { SiteTable } from '../record/table';
import type { Expression, Located, Statement } from '../source/ast';
import { CountSlots } from './layout';
import { FunctionOutline, type Loop, type ProgramOutline } from './outline';

const path = 'clpad->state.path';
const outerPath = ({ index }: Loop) => `clpad_outer_${index}`;
const turns = ({ index }: Loop) => `clpad_turns_${index}`;
const labelPath = (label: string) => `clpad_before_${label}`;

const endText = (loop: Loop) =>
  `clpad_end_loop(clpad, ${loop.site}, ${loop.index}, ${outerPath(loop)}, ${turns(loop)});`;
const endsText = (loops: Loop[] = []) => loops.toReversed().map(endText).join(' ');

export class ProfileQuestion implements Question {
  readonly takesWholeAccesses = true;
  readonly outline: ProgramOutline = { marks: [], parts: [], loops: [], callers: new Map(), choosers: new Map() };
  private readonly functions = new Map<Rewriter, FunctionOutline>();

  slotsOf(table: SiteTable): CountSlots {
    return new CountSlots(table, this.outline.loops.length);
  }

  /** A function's sites follow its first mark. */
  functionAt(site: number): string | undefined {
    return this.outline.marks.findLast((mark) => mark.site <= site)?.functionName;
  }

  source(table: SiteTable): string {
    return this.slotsOf(table).defines + profileSource;
  }

  enter(out: Rewriter): string {
    const outline = new FunctionOutline(out, this.outline);
    this.functions.set(out, outline);
    return [
      out.isLaunched ? 'if (clpad_is_skipped(clpad)) return; clpad_begin(clpad, CLPAD_GROUP_PLACE);' : '',
      ...[...outline.loops.values()].map((loop) => `clpad_ulong ${outerPath(loop)} = 0; unsigned ${turns(loop)} = 0;`),
      ...[...outline.jumpLoopEnds.values()].map((label) => `clpad_ulong ${labelPath(label)} = ${path};`),
      `clpad_mark(clpad, ${outline.first.site});`,
    ].join(' ');
  }

  leave(out: Rewriter, at: Located): string {
    return endsText(this.functions.get(out)?.loopsAround.get(at)) + (out.isLaunched ? ' clpad_end(clpad);' : '');
  }

  expression(out: Rewriter, original: Expression, rewritten: Expression): Expression | undefined {
    const site = this.functions.get(out)?.counted.get(original);
    const isCall = original.kind === 'call' && (isOwnCall(out, original) || original.callee.startsWith('async_'));
    if (!isCall && !site) return undefined;
    const text = isCall ? this.callText(out, original, textOf(rewritten)) : textOf(rewritten);
    return raw(site ? `(clpad_count(clpad, ${site}), ${text})` : text, original);
  }

  statement(out: Rewriter, original: Statement, rewritten: Statement): Statement[] | undefined {
    const outline = this.functions.get(out);
    if (!outline) return undefined;
    const [before, after]: [string[], string[]] = [[], []];
    const mark = outline.starts.get(original);
    const turnOf = mark?.branch && outline.loops.get(mark.branch);
    if (turnOf && turnOf.body === mark) before.push(`${turns(turnOf)}++; clpad_branch_off(clpad, ${mark.site});`);
    if (mark) before.push(`clpad_mark(clpad, ${mark.site});`);
    const loop = outline.loops.get(original);
    if (loop) {
      before.push(`${outerPath(loop)} = ${path}; ${turns(loop)} = 0;`);
      after.push(endText(loop));
    }
    if (original.kind === 'goto') before.push(this.jumpText(outline, original));
    if (original.kind === 'label' && [...outline.jumpLoopEnds.values()].includes(original.label))
      before.push(`${labelPath(original.label)} = ${path};`);
    const ended = outline.jumpLoopEnds.get(original);
    if (ended) after.push(`${path} = ${labelPath(ended)};`);
    const added = (texts: string[]) => (texts.length > 0 ? [rawStatement(texts.join(' '), original)] : []);
    return [...added(before), rewritten, ...added(after)];
  }

  /** Two calls of one helper are two places in the compiled kernel. */
  private callText(out: Rewriter, call: Expression, text: string): string {
    const [saved, result] = [out.name(), out.name()];
    const type = out.unit.typeOf(call);
    const start = `clpad_ulong ${saved} = ${path}; clpad_branch_off(clpad, ${out.site('call', call)});`;
    return type?.kind === 'named' && type.name === 'void'
      ? `({ ${start} ${text}; ${path} = ${saved}; (void)0; })`
      : `({ ${start} ${out.hold(result, call, text)} ${path} = ${saved}; ${result}; })`;
  }

  private jumpText(outline: FunctionOutline, jump: Statement & { label: string }): string {
    const label = outline.labels.get(jump.label);
    const kept = (label && outline.loopsAround.get(label)) ?? [];
    const site = outline.backJumps.get(jump);
    const left = outline.loopsAround.get(jump)?.filter((loop) => !kept.includes(loop));
    return endsText(left) + (site ? ` clpad_branch_off(clpad, ${site});` : '');
  }
}
