// Divides a function into marks: runs of statements that a work-item goes through as a whole.
import type { Position } from '../outcome';
import type { Branch, Rewriter } from '../record/rewriter';
import type { Expression, Located, Statement } from '../source/ast';
import { childExpressions, childStatements, isLoop, type LoopStatement, ownExpressions, walk } from '../source/walk';
import { noOperations, type Operations, ownOperations } from './operations';

export interface Mark {
  site: number;
  /** The mark that leads here, and the statement that decides who comes. A function's first mark has neither. */
  outer?: Mark;
  branch?: Statement;
  functionName: string;
  /** It only returns, as a guard does. */
  isExit?: boolean;
}

/** Code on one line that runs once for each count of `site`, with the lanes of `mark` or fewer. */
export interface Part extends Operations {
  position: Position;
  site: number;
  mark: Mark;
  /** Missing for a piece of a statement. A `test` is the condition of a loop. */
  role?: 'statement' | 'test';
}

export interface Loop {
  node: Branch;
  index: number;
  site: number;
  outer: Mark;
  body: Mark;
}

export interface ProgramOutline {
  marks: Mark[];
  parts: Part[];
  loops: Loop[];
  /** The marks that call each function. */
  callers: Map<string, Mark[]>;
  /** For a function that is called from an arm of `?:`, `&&` or `||`, that expression. */
  choosers: Map<string, Expression>;
}

/** Whether a work-item can get past a statement's end, or reach it, in any way but straight through. */
function breaksRun(node: Statement, holds = { break: false, continue: false }): boolean {
  if (node.kind === 'break' || node.kind === 'continue') return !holds[node.kind];
  if (node.kind === 'return' || node.kind === 'goto' || node.kind === 'label') return true;
  const inner = isLoop(node)
    ? { break: true, continue: true }
    : { ...holds, break: holds.break || node.kind === 'switch' };
  return childStatements(node).some((each) => breaksRun(each, inner));
}

const doesNothing = (node: Statement) =>
  ['block', 'label', 'empty', 'pragma'].includes(node.kind) ||
  (node.kind === 'declare' && !node.declarations.some(({ init }) => init));

export class FunctionOutline {
  readonly first: Mark;
  /** The marks that begin just before a statement. */
  readonly starts = new Map<Statement, Mark>();
  /** The sites that count an expression which its mark does not always evaluate. */
  readonly counted = new Map<Expression, number>();
  readonly loops = new Map<Statement, Loop>();
  /** The loops around each `return`, `goto` and label, outermost first. */
  readonly loopsAround = new Map<Located, Loop[]>();
  readonly labels = new Map<string, Statement>();
  /** A `goto` that leads back, and so makes a loop, with its site. */
  readonly backJumps = new Map<Statement, number>();
  /** For the last statement of such a loop, its label. */
  readonly jumpLoopEnds = new Map<Statement, string>();
  private open: Loop[] = [];
  private chooser: Expression | undefined;

  constructor(
    private readonly out: Rewriter,
    private readonly program: ProgramOutline,
  ) {
    this.first = this.newMark(out.definition);
    this.sequence(out.definition.body?.statements ?? [], this.first);
  }

  private newMark(at: Located, outer?: Mark, branch?: Statement): Mark {
    const mark = { site: this.out.site('mark', at), outer, branch, functionName: this.out.definition.name };
    this.program.marks.push(mark);
    return mark;
  }

  private start(node: Statement, outer: Mark, branch: Statement): Mark {
    const mark = this.newMark(node, outer, branch);
    mark.isExit = (node.kind === 'block' ? node.statements[0] : node)?.kind === 'return';
    this.starts.set(node, mark);
    return mark;
  }

  /** `cause` starts a mark at the first statement. */
  private sequence(nodes: Statement[], outer: Mark, cause?: Statement): void {
    let mark = outer;
    for (const node of nodes) {
      if (cause) [mark, cause] = [this.start(node, mark, cause), undefined];
      this.statement(node, mark);
      if (breaksRun(node)) cause = node;
    }
    for (const label of this.backJumps.size > 0 ? nodes : []) {
      if (label.kind !== 'label') continue;
      const last = nodes.findLast((node) => this.jumpsBack(node, label.label));
      if (last) this.jumpLoopEnds.set(last, label.label);
    }
  }

  private jumpsBack(root: Statement, label: string): boolean {
    let jumps = false;
    walk(root, {
      statement: (each) => (jumps ||= this.backJumps.has(each) && 'label' in each && each.label === label),
    });
    return jumps;
  }

  private statement(node: Statement, mark: Mark): void {
    const part: Part = { ...noOperations(), position: node.position, site: mark.site, mark, role: 'statement' };
    if (!doesNothing(node)) this.program.parts.push(part);
    if (isLoop(node)) return this.loop(node, mark);
    for (const each of ownExpressions(node)) this.expression(each, part);
    if (node.kind === 'return' || node.kind === 'goto' || node.kind === 'label') this.loopsAround.set(node, this.open);
    if (node.kind === 'goto' && this.labels.has(node.label)) this.backJumps.set(node, this.out.site('jump', node));
    if (node.kind === 'label') this.labels.set(node.label, node);
    if (node.kind === 'block') this.sequence(node.statements, mark);
    else if (node.kind === 'switch') for (const each of node.cases) this.sequence(each.statements, mark, node);
    else for (const each of childStatements(node)) this.statement(each, this.start(each, mark, node));
  }

  private loop(node: LoopStatement, outer: Mark): void {
    const { out, program, open } = this;
    if (node.kind === 'for' && node.init) this.statement(node.init, outer);
    const body = this.start(node.body, outer, node);
    const loop = { node, index: program.loops.length, site: out.site('loop', node), outer, body };
    program.loops.push(loop);
    this.loops.set(node, loop);
    this.open = [...open, loop];
    if (node.condition) this.optional(node.condition, body, 'test');
    if (node.kind === 'for' && node.step) this.optional(node.step, body);
    this.statement(node.body, body);
    this.open = open;
  }

  private optional(node: Expression, mark: Mark, role?: Part['role']): void {
    const part: Part = { ...noOperations(), position: node.position, site: 0, mark, role };
    this.expression(node, part);
    if (!role && part.flops + part.integerOps === 0) return;
    part.site = this.out.site('count', node);
    this.counted.set(node, part.site);
    this.program.parts.push(part);
  }

  private expression(node: Expression, part: Part): void {
    const { unit } = this.out;
    const { mark } = part;
    if (node.kind !== 'index' && unit.constantOf(node)) return;
    const { flops, integerOps } = ownOperations(unit, node);
    part.flops += flops;
    part.integerOps += integerOps;
    if (node.kind === 'call')
      this.program.callers.set(node.callee, [...(this.program.callers.get(node.callee) ?? []), mark]);
    if (node.kind === 'call' && this.chooser) this.program.choosers.set(node.callee, this.chooser);
    if (node.kind === 'statements') this.sequence(node.body.statements, mark);
    const chooses = node.kind === 'conditional' || (node.kind === 'binary' && ['&&', '||'].includes(node.operator));
    const { chooser } = this;
    childExpressions(node).forEach((each, at) => {
      if (!chooses || at === 0) return this.expression(each, part);
      this.chooser = node;
      this.optional(each, mark);
    });
    this.chooser = chooser;
  }
}
