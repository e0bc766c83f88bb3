// The code around one function's statements: its steps, and the windows of its loops' turns.
import { isWaiting, mayWait } from '../../record/barriers';
import { type Rewriter, raw, rawStatement, textOf } from '../../record/rewriter';
import type { Binding, Expression, ExpressionOf, Located, Statement } from '../../source/ast';
import { pointeeOf } from '../../source/check/types';
import { variableOf } from '../../source/model';
import { baseTypeOf, declarationsIn, type LoopStatement, walk } from '../../source/walk';
import type { StepPoint } from '../program';
import { mayRepeat, type Outline, outlineOf, type Scope, visibleIn } from './outline';
import type { Points } from './points';
import { isPrivate } from './value-types';

const simpleKinds = new Set<Statement['kind']>(['expression', 'return', 'break', 'continue', 'goto']);

function rootName(out: Rewriter, node: Expression): Expression | undefined {
  if (node.kind === 'member' && !node.throughPointer) return rootName(out, node.base);
  if (node.kind === 'index' && out.unit.typeOf(node.base)?.kind !== 'pointer') return rootName(out, node.base);
  return node.kind === 'name' ? node : undefined;
}

/** The variables that a loop names as targets or declares, and whether it may change others through pointers. */
function changesOf(out: Rewriter, loop: Statement) {
  const { unit } = out;
  const changed = new Set<Binding | undefined>();
  let writesThroughPointers = false;
  const mayLeadToPrivate = (node: Expression) => {
    const type = unit.typeOf(node);
    const pointee = pointeeOf(unit, type);
    return type?.kind === 'record' || (!!pointee && !pointee.isConst && isPrivate(unit, pointee));
  };
  walk(loop, {
    statement: (each) => declarationsIn(each).forEach((declared) => declared.init && changed.add(declared)),
    expression(each) {
      if (each.kind === 'call') writesThroughPointers ||= each.args.some(mayLeadToPrivate);
      if (each.kind !== 'assign' && each.kind !== 'update') return;
      const root = rootName(out, each.target);
      if (root?.kind === 'name') changed.add(variableOf(root));
      else writesThroughPointers ||= isPrivate(unit, unit.typeOf(each.target));
    },
  });
  return { changed, writesThroughPointers };
}

/** Whether a statement has a barrier, or calls a function that may. */
function waits({ program }: Rewriter, node: Statement): boolean {
  const calls: ExpressionOf<'call'>[] = [];
  walk(node, { expression: (each) => each.kind === 'call' && calls.push(each) });
  return calls.some((call) => isWaiting(call) || mayWait(program.model, [call.callee]));
}

/** Each variable is recorded before the next one's initialiser, which may change it or call a helper. */
function declaring(node: Statement, rewritten: Statement, valuesOf: (declared: Statement) => string): Statement[] {
  const followed = (own: Statement, text: string) => (text ? [own, rawStatement(text, node)] : [own]);
  // A type that the statement defines cannot be written twice.
  const definesType = declarationsIn(node).some(({ type }) => ['record', 'enum'].includes(baseTypeOf(type).kind));
  if (node.kind !== 'declare' || rewritten.kind !== 'declare' || definesType)
    return followed(rewritten, valuesOf(node));
  return rewritten.declarations.flatMap((each, at) =>
    followed(
      { ...rewritten, declarations: [each] },
      valuesOf({ ...node, declarations: node.declarations.slice(at, at + 1) }),
    ),
  );
}

export class FunctionSteps {
  readonly outline: Outline;
  /** Of the words that say which steps ran. */
  readonly wordCount: number;
  /** The function has a barrier, or calls one that may. */
  readonly waits: boolean;
  private bits = 0;
  private readonly loops = new Map<Statement, ReturnType<typeof changesOf> & { number: number }>();
  private readonly addressed = new Set<Binding | undefined>();

  constructor(
    private readonly out: Rewriter,
    private readonly points: Points,
    private readonly firstWord: number,
  ) {
    const { unit, definition } = out;
    this.outline = outlineOf(unit, definition);
    this.waits = !!definition.body && waits(out, definition.body);
    for (const [node, { scope, inner }] of this.outline.statements) {
      for (const each of [scope, inner]) points.scopeOf(unit, each);
      if (!mayRepeat(unit, node)) continue;
      const changes = changesOf(out, node);
      const { writesThroughPointers } = changes;
      const number = points.program.loops.push({ position: node.position, writesThroughPointers });
      this.loops.set(node, { ...changes, number });
    }
    this.wordCount = Math.ceil((this.outline.statements.size + this.loops.size + 2) / 32);
    if (definition.body)
      walk(definition.body, {
        expression: (each) => {
          const root = each.kind === 'unary' && each.operator === '&' ? rootName(out, each.operand) : undefined;
          if (root?.kind === 'name') this.addressed.add(variableOf(root));
        },
      });
  }

  enter(): string {
    const { out, points, outline } = this;
    const { definition } = out;
    const counters = [...this.loops.values()].map(
      ({ number }) => `clpad_ulong clpad_turn_${number} = 0, clpad_next_${number} = CLPAD_NEVER;`,
    );
    const words = this.words().map((word) => `unsigned clpad_seen_${word} = 0;`);
    const range = { position: definition.position, end: definition.end };
    const step = this.step(range, outline.parameters, { kind: 'enter', function: definition.name, isCompound: true });
    const parameters = points.variablesText(out, 'parameter', definition.parameters);
    return `unsigned clpad_mute = clpad->state.mute; ${this.waits ? 'CLPAD_JOIN;' : ''} ${[...counters, ...words].join(' ')} ${step} if (!clpad_mute) { ${parameters} }`;
  }

  leave(at: Located): string {
    const isReturn = 'kind' in at;
    const cover = this.words().map((word) => `clpad_cover(clpad, ${word}, clpad_seen_${word});`);
    const step = isReturn ? '' : this.step(at, this.outline.last, { kind: 'end' });
    return `${step} if (clpad_mute != CLPAD_UNTRACED) { ${cover.join(' ')} if (!clpad_mute) clpad_put(clpad, CLPAD_LEAVE, 0); }`;
  }

  /** `valuesOf` gives the code that follows a declaration. */
  statement(node: Statement, rewritten: Statement, valuesOf: (declared: Statement) => string): Statement[] {
    const { scope, loops = [] } = this.outline.statements.get(node) ?? {};
    const code = (text: string) => (text ? [rawStatement(text, node)] : []);
    if (this.loops.has(node)) return [this.loop(node as LoopStatement, rewritten as LoopStatement, valuesOf)];
    if (node.kind === 'if' || node.kind === 'switch')
      return [...code(this.step(node, scope, { isCompound: true })), ...this.joined(node, rewritten)];
    if (node.kind === 'declare') {
      const isRun = node.declarations.some(
        (each) => each.init && !each.specifiers?.includes('static') && isPrivate(this.out.unit, each.type),
      );
      return [...code(isRun ? this.step(node, scope) : ''), ...declaring(node, rewritten, valuesOf)];
    }
    if (!simpleKinds.has(node.kind)) return [rewritten];
    const point = this.stepPoint(node, scope);
    const left = node.kind === 'return' ? loops : node.kind === 'goto' ? this.loopsLeft(node.label, loops) : [];
    const [outermost] = left;
    const again = `${outermost ? this.states(outermost, scope) : ''} clpad_put(clpad, ${point.number}, 0);`;
    return [...code(point.text + (outermost ? this.ending(left, again) : '')), rewritten];
  }

  private joinText(node: Statement): string {
    return this.waits && waits(this.out, node) ? 'CLPAD_JOIN;' : '';
  }

  /** A branch, with what keeps its paths apart if it has a barrier. */
  private joined(node: Statement, rewritten: Statement): Statement[] {
    const join = this.joinText(node);
    if (!join) return [rewritten];
    const { position, end } = node;
    const ended = (body: Statement): Statement => ({
      kind: 'block',
      statements: [body, rawStatement('CLPAD_END_PATH', node)],
      position,
      end,
    });
    const branch =
      rewritten.kind === 'if'
        ? {
            ...rewritten,
            whenTrue: ended(rewritten.whenTrue),
            whenFalse: rewritten.whenFalse && ended(rewritten.whenFalse),
          }
        : rewritten;
    return [branch, rawStatement(join, node)];
  }

  private words(): number[] {
    return Array.from({ length: this.wordCount }, (_, at) => this.firstWord + at);
  }

  private stepPoint({ position, end }: Located, scope: Scope | undefined, own: Partial<StepPoint> = {}) {
    const bit = 32 * this.firstWord + this.bits++;
    const last = this.points.scopeOf(this.out.unit, scope);
    const lastLine = end.file === position.file ? end.line : position.line;
    const number = this.points.add({ kind: 'step', position, lastLine, scope: last, bit, ...own });
    return { number, text: `CLPAD_STEP(clpad_seen_${bit >> 5}, ${bit & 31}, ${number});` };
  }

  private step(at: Located, scope: Scope | undefined, own?: Partial<StepPoint>): string {
    return this.stepPoint(at, scope, own).text;
  }

  private loopsLeft(label: string, loops: LoopStatement[]): LoopStatement[] {
    const target = [...this.outline.statements].find(([each]) => each.kind === 'label' && each.label === label);
    return loops.filter((loop) => !target?.[1].loops.includes(loop));
  }

  /** Records what a loop may have changed in the turns that were left out. */
  private states(loop: Statement, scope: Scope | undefined): string {
    const { changed, writesThroughPointers } = this.loops.get(loop) ?? {};
    const mayBePointedTo = (binding: Binding) =>
      this.addressed.has(binding) ||
      this.points.program.variables[this.points.variableOf(binding) ?? -1]?.type.kind !== 'numeric';
    const stale = visibleIn(scope).filter(
      (binding) => changed?.has(binding) || (writesThroughPointers && mayBePointedTo(binding)),
    );
    return this.points.variablesText(this.out, 'state', stale);
  }

  private ending(loops: Statement[], onResuming: string): string {
    const ends = loops.toReversed().map((loop) => {
      const number = this.loops.get(loop)?.number;
      return `clpad_end_loop(clpad, ${number}, clpad_turn_${number})`;
    });
    return `if (clpad_mute != CLPAD_UNTRACED && CLPAD_RESUMES((${ends.join(', ')}))) { ${onResuming} }`;
  }

  /** A turn starts with the clause that leads to it, so that a `for` line shows the counter which its body sees. */
  private loop(node: LoopStatement, rewritten: LoopStatement, valuesOf: (declared: Statement) => string): Statement {
    const { scope, inner } = this.outline.statements.get(node) ?? {};
    const { position, end } = node;
    const number = this.loops.get(node)?.number;
    const [turn, next] = [`clpad_turn_${number}`, `clpad_next_${number}`];
    const code = (text: string) => rawStatement(text, node);
    const block = (statements: Statement[]): Statement => ({ kind: 'block', statements, position, end });
    const start = `${turn} = 0; ${next} = CLPAD_NEVER; if (clpad_mute != CLPAD_UNTRACED) { ${next} = clpad_turn(clpad, ${number}, 0); clpad_mute = clpad->state.mute; }`;
    const states = this.states(node, inner);
    const boundary = `if (${turn} == ${next} && CLPAD_RESUMES(${next} = clpad_turn(clpad, ${number}, ${turn}))) { ${states} }`;
    const body = block([code(`${turn}++`), rewritten.body]);
    const ending = code(this.joinText(node) + this.ending([node], states));
    if (node.kind === 'do' && rewritten.kind === 'do') {
      const tested = `({ ${this.step(node.condition, scope)} ${textOf(rewritten.condition)}; })`;
      const condition = raw(`(${tested} && ({ ${boundary} 1; }))`, node.condition);
      return block([code(start), { ...rewritten, condition, body }, ending]);
    }
    const first = this.step(node, scope, { isCompound: true });
    const again = `({ ${boundary} ${this.step(node, inner, { isCompound: true })} })`;
    const { init, step } = rewritten.kind === 'for' ? rewritten : {};
    const declared = init && node.kind === 'for' && node.init ? declaring(node.init, init, valuesOf) : [];
    const { condition, pragmas, attributes } = rewritten;
    const stepped = raw(step ? `(${again}, ${textOf(step)})` : again, node);
    return block([
      code(`${start} ${first}`),
      ...declared,
      { kind: 'for', condition, step: stepped, body, pragmas, attributes, position, end },
      ending,
    ]);
  }
}
