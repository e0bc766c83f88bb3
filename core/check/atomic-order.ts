// The emulator knows only barriers. Atomics can order two accesses too: one work-item makes its access and then an
// atomic, and the other's access depends on what an atomic gave it. This finds the lines where the source allows that.
// It goes by names, and errs towards "depends".
import type { Position } from '../outcome';
import { codeOf, type FunctionCode, partsOfExpression } from '../run/kernel-code';
import type { Expression, Statement } from '../source/ast';
import type { ProgramModel } from '../source/model';
import { childExpressions, childStatements, isLoop, ownExpressions } from '../source/walk';

const isAtomic = (each: Expression) => each.kind === 'call' && /^atom(ic)?_/.test(each.callee);
const mayJump = (statement: Statement): boolean =>
  ['return', 'break', 'continue', 'goto'].includes(statement.kind) || childStatements(statement).some(mayJump);
const lineOf = ({ file, line }: Position) => `${file}:${line}`;

/** The variable in `a`, `&a[i].x` or `(int *)a + 1`. */
function rootOf(place: Expression | undefined): string {
  return !place ? '' : place.kind === 'name' ? place.name : rootOf(childExpressions(place)[0]);
}

/** The pointer or array that an expression reads or writes through. */
function pointerOf(each: Expression): Expression | undefined {
  if (each.kind === 'index' || (each.kind === 'member' && each.throughPointer)) return each.base;
  return each.kind === 'unary' && each.operator === '*' ? each.operand : undefined;
}

class AtomicFlow {
  /** Lines whose reads, or whose writes, depend on an atomic's result. */
  readonly dependent = { reads: new Set<string>(), writes: new Set<string>() };
  /** When each line is first reached, and when an atomic is last. A loop's lines all count as its start. */
  readonly reachedAt = new Map<string, number>();
  lastAtomicAt = -1;
  /** Variables and functions whose value depends on an atomic, and pointers to memory that does. */
  private readonly values = new Set<string>();
  private readonly memories = new Set<string>();
  /** Pointers that an atomic is applied to. */
  private readonly targets = new Set<string>();
  private readonly visited = new Set<string>();
  private readonly withAtomics = new Set<string>();
  private clock = 0;
  private loopStart: number | undefined;

  constructor(private readonly functions: FunctionCode[]) {
    for (let known = -1; known !== this.factCount;) {
      known = this.factCount;
      this.visited.clear();
      this.reachedAt.clear();
      this.enter(functions[0]?.definition.name ?? '', false);
    }
  }

  private get factCount(): number {
    return this.values.size + this.memories.size + this.targets.size + this.withAtomics.size;
  }

  private depends(expression: Expression): boolean {
    return partsOfExpression(expression).some(
      (each) =>
        isAtomic(each) ||
        (each.kind === 'name' && this.values.has(each.name)) ||
        (each.kind === 'call' && this.values.has(each.callee)) ||
        this.memories.has(rootOf(pointerOf(each))),
    );
  }

  /** Whether the code after the call waits too, as after `lock(m)`. */
  private enter(name: string, waits: boolean): boolean {
    const { definition, expressions = [] } = this.functions.find((each) => each.definition.name === name) ?? {};
    if (!definition?.body) return false;
    if (expressions.some((each) => isAtomic(each) || (each.kind === 'call' && this.withAtomics.has(each.callee)))) {
      this.withAtomics.add(name);
      this.lastAtomicAt = ++this.clock;
    }
    if (!this.visited.has(`${name} ${waits}`)) {
      this.visited.add(`${name} ${waits}`);
      if (this.statement(definition.body, waits, name) && !waits) this.values.add(name).add(`after ${name}`);
    }
    return this.values.has(`after ${name}`);
  }

  /** `waits`: an atomic's result decided whether this runs. Gives the same for the code that follows. */
  private statement(statement: Statement, waits: boolean, owner: string): boolean {
    const outerLoopStart = this.loopStart;
    if (isLoop(statement)) this.loopStart ??= ++this.clock;
    const own = ownExpressions(statement);
    const isBranch = isLoop(statement) || statement.kind === 'if' || statement.kind === 'switch';
    const isSteered = isBranch && own.some((each) => this.depends(each));
    let after = waits;
    for (const each of own) after = this.expression(each, after || (isSteered && isLoop(statement))) || after;
    if (statement.kind === 'declare') {
      for (const { name, init } of statement.declarations) if (init && this.depends(init)) this.values.add(name);
    }
    if (statement.kind === 'return' && own.some((each) => this.depends(each))) this.values.add(owner);
    let inside = after || isSteered;
    for (const child of childStatements(statement)) inside = this.statement(child, inside, owner);
    this.loopStart = outerLoopStart;
    return isSteered ? after || isLoop(statement) || mayJump(statement) : inside;
  }

  private expression(each: Expression, waits: boolean, isTarget = false): boolean {
    const line = lineOf(each.position);
    if (!this.reachedAt.has(line)) this.reachedAt.set(line, this.loopStart ?? ++this.clock);
    if (each.kind === 'statements') return this.statement(each.body, waits, '') && !waits;
    const children = childExpressions(each);
    const hasDependentAddress = pointerOf(each) && children.some((child) => this.depends(child));
    if (waits || (hasDependentAddress && !isTarget)) this.dependent.reads.add(line);
    if (waits || (hasDependentAddress && isTarget)) this.dependent.writes.add(line);

    const target = each.kind === 'assign' || each.kind === 'update' ? each.target : undefined;
    const isChoice = each.kind === 'conditional' || (each.kind === 'binary' && ['&&', '||'].includes(each.operator));
    const isSteered = isChoice && children.slice(0, 1).some((first) => this.depends(first));
    let after = false;
    for (const child of children) {
      const isWritten = child === target || (isTarget && each.kind === 'member');
      after = this.expression(child, waits || isSteered, isWritten) || after;
    }
    if (target) {
      if (each.kind === 'update' || (each.kind === 'assign' && each.operator)) this.expression(target, waits);
      // A plain store may release a lock that an atomic took.
      if (pointerOf(target) && this.targets.has(rootOf(target))) this.lastAtomicAt = ++this.clock;
      if (waits || (each.kind === 'assign' && this.depends(each.value)))
        (pointerOf(target) ? this.memories : this.values).add(rootOf(target));
    }
    if (each.kind !== 'call') return after;
    if (isAtomic(each)) {
      this.memories.add(rootOf(each.args[0]));
      this.targets.add(rootOf(each.args[0]));
      this.lastAtomicAt = ++this.clock;
    }
    const callee = this.functions.find(({ definition }) => definition.name === each.callee);
    each.args.forEach((arg, index) => {
      const parameter = callee?.definition.parameters[index]?.name;
      if (!callee && this.depends(arg) && /^v(load|store)/.test(each.callee))
        this.dependent[each.callee.startsWith('vload') ? 'reads' : 'writes'].add(line);
      if (parameter === undefined) return;
      if (this.depends(arg)) this.values.add(parameter);
      if (this.targets.has(parameter)) this.targets.add(rootOf(arg));
      if (this.memories.has(parameter))
        (arg.kind === 'unary' && arg.operand.kind === 'name' ? this.values : this.memories).add(rootOf(arg));
    });
    return this.enter(each.callee, waits) || after;
  }
}

/** An access to memory, at a place in the user's source where that is known. */
export interface Access {
  position?: Position;
  writes: boolean;
}

/** Gives a test of whether atomics may order two accesses of a kernel. What is not known may be ordered. */
export function atomicOrderOf(model: ProgramModel, kernel: string): (a: Access, b: Access) => boolean {
  const flow = new AtomicFlow(codeOf(model, [kernel]));
  const timeOf = ({ position }: Access) => position && flow.reachedAt.get(lineOf(position));
  const follows = (first: Access, { position, writes }: Access) =>
    (timeOf(first) ?? -1) <= flow.lastAtomicAt &&
    (!position ||
      !flow.reachedAt.has(lineOf(position)) ||
      flow.dependent[writes ? 'writes' : 'reads'].has(lineOf(position)));
  return (a, b) => follows(a, b) || follows(b, a);
}
