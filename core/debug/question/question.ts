// Debug, as a question to the recorder.
import debugSource from '../../../assets/kernels/record-debug.cl';
import { isOwnCall } from '../../record/calls';
import { nameOf, sharedSpaceOf } from '../../record/objects';
import { type Branch, type Question, raw, type Rewriter, textOf } from '../../record/rewriter';
import type { SiteTable } from '../../record/table';
import { codeOf } from '../../run/kernel-code';
import type { Declaration, Expression, ExpressionOf, Located, Statement } from '../../source/ast';
import { pointeeOf } from '../../source/check/types';
import type { ProgramModel } from '../../source/model';
import { typeText } from '../../source/print/print';
import { declarationsIn, walk } from '../../source/walk';
import { type ClType, numericType } from '../../types/cl-type';
import { mostValueBytes } from '../program';
import { isPointerType } from '../values';
import { atomicText, type Captures, changeText, recordedIndices, recordedOperands } from './assignments';
import { isFixedValue, isSharedRead, type NonFinite, nonFiniteText } from './non-finite';
import { Points, putText } from './points';
import { FunctionSteps } from './steps';
import { shownType } from './value-types';
import { WatchCode } from './watch-code';
import { type Watch } from './watches';

/** Only the start of a larger array is copied at a barrier. */
export const mostLocalBytes = 2 ** 16;
const mostLocals = 32;

const colourScalars: Record<string, 'float' | 'int' | 'uint' | undefined> = {
  f: 'float',
  h: 'float',
  i: 'int',
  ui: 'uint',
};

const innermost = (type: ClType): ClType => (type.kind === 'array' ? innermost(type.element) : type);

export class DebugQuestion implements Question {
  readonly points = new Points();
  /** By kernel, in the order of their slots. `type` is that of an element. */
  readonly locals = new Map<string, { object: number; type: ClType }[]>();
  coverWords = 0;
  private steps: FunctionSteps | undefined;
  private readonly captures: Captures = new Map();
  private readonly returned = new Set<Expression>();
  private readonly storedTypes = new Map<Expression, ClType>();
  private readonly watchCode: WatchCode;

  constructor(
    private readonly model: ProgramModel,
    private readonly kernels: ReadonlySet<string>,
    readonly watches: Watch[],
    readonly nonFinite?: NonFinite,
  ) {
    this.watchCode = new WatchCode(model, watches);
  }

  /** C has no empty arrays. */
  get watchSlots(): number {
    return Math.max(1, this.watches.length);
  }

  get localSlots(): number {
    return Math.max(1, ...[...this.locals.values()].map(({ length }) => length));
  }

  source(table: SiteTable): string {
    const { program } = this.points;
    this.points.noteObjects(table);
    table.sites.forEach((site, number) => {
      const type = site?.access && site.access.operation !== 'read' && this.storedTypes.get(site.access.node);
      if (type) program.stores[number] = { position: site.position, type };
    });
    const reached = new Set(codeOf(this.model, this.kernels).map(({ definition }) => definition.name));
    program.unreached = this.model.units
      .flatMap(({ functions }) => functions)
      .filter(({ isDefinition, name, origin }) => isDefinition && !origin && !reached.has(name))
      .map(({ start, end }) => ({ file: start.file, firstLine: start.line, lastLine: end.line }));
    const defines = {
      WATCHES: this.watchSlots,
      LOCALS: this.localSlots,
      LOOPS: program.loops.length + 1,
      HAS_WATCHES: Number(this.watches.length > 0),
      HAS_LOCALS: Number(this.locals.size > 0),
      VALUE_BYTES: mostValueBytes,
      LOCAL_BYTES: mostLocalBytes,
    };
    return (
      Object.entries(defines)
        .map(([name, value]) => `#define CLPAD_${name} ${value}\n`)
        .join('') + debugSource
    );
  }

  enter(out: Rewriter): string {
    const { definition, isLaunched } = out;
    const steps = (this.steps = new FunctionSteps(out, this.points, this.coverWords));
    this.coverWords += steps.wordCount;
    if (definition.body)
      walk(definition.body, {
        statement: (each) => each.kind === 'return' && each.value && this.returned.add(each.value),
        expression: (each) => {
          const isChange = each.kind === 'assign' || each.kind === 'update';
          const operands = isChange
            ? recordedIndices(out, each)
            : each.kind === 'call'
              ? recordedOperands(out, each)
              : [];
          for (const operand of operands) this.captures.set(operand, out.name());
        },
      });
    const locals = isLaunched ? definition.parameters.map((each) => this.keepLocal(out, each)) : [];
    return [isLaunched ? 'clpad_begin(clpad);' : '', ...locals, this.watchCode.enter(out), steps.enter()].join(' ');
  }

  leave(out: Rewriter, at: Located): string {
    const ends = [out.isLaunched ? 'clpad_end(clpad);' : '', this.steps?.waits ? 'CLPAD_END_PATH;' : ''];
    return [this.steps?.leave(at), this.watchCode.leave(out), ...ends].join(' ');
  }

  condition(out: Rewriter, { kind, position }: Branch, rewritten: string): string | undefined {
    if (kind !== 'if') return undefined;
    const type = { ...numericType('uchar'), name: 'bool' };
    const [point, name] = [this.points.add({ kind: 'branch', position, name: [''], type }), out.name()];
    return `({ int ${name} = !!${rewritten}; if (!clpad_mute) ${putText(point, type, name)} ${name}; })`;
  }

  statement(out: Rewriter, original: Statement, rewritten: Statement): Statement[] {
    const watched = this.watchCode.before(out, original);
    const own = this.steps?.statement(original, rewritten, (declared) => this.declaredText(out, declared));
    return [...watched, ...(own ?? [rewritten])];
  }

  expression(out: Rewriter, node: Expression, rewritten: Expression): Expression | undefined {
    const first = textOf(rewritten);
    const { watchCode } = this;
    let text = watchCode.isWriting ? first : (this.recordedText(out, node, first) ?? first);
    text = watchCode.divisorText(out, node, text) ?? text;
    if (this.returned.has(node)) text = this.returnText(out, node, text);
    const capture = this.captures.get(node);
    if (capture) text = `(${capture} = ${text})`;
    return text === first ? undefined : raw(text, node);
  }

  private keepLocal(out: Rewriter, declaration: Declaration): string {
    const { unit, definition, program } = out;
    const { name, isParameter } = declaration;
    const whole = name ? unit.typeOf(nameOf(declaration)) : undefined;
    const held = isParameter ? pointeeOf(unit, whole) : whole;
    const locals = this.locals.get(definition.name) ?? [];
    const object = program.table.numberOf(declaration);
    if (sharedSpaceOf(unit, held) !== 'local' || !object || locals.length >= mostLocals) return '';
    this.locals.set(definition.name, locals);
    const slot = locals.push({ object, type: innermost(shownType(unit, held) ?? numericType('uchar')) }) - 1;
    return `clpad_keep_local(clpad, ${slot}, (local const volatile void *)${isParameter ? '' : '&'}${name});`;
  }

  private declaredText(out: Rewriter, statement: Statement): string {
    const declarations = declarationsIn(statement).filter(({ isTypedef }) => !isTypedef);
    const initialised = declarations.filter(({ init }) => init);
    const values = this.points.variablesText(out, 'assign', initialised);
    const tests = initialised.map((each) => this.madeText(out, shownType(out.unit, each.type), each.name, each.init));
    const locals = declarations.map((each) => this.keepLocal(out, each));
    return [values && `if (!clpad_mute) { ${values} }`, ...tests, ...locals].join(' ').trim();
  }

  private madeText(out: Rewriter, type: ClType | undefined, name: string, from: Expression | undefined): string {
    if (!this.nonFinite || (this.nonFinite === 'infinity' && from && isFixedValue(out.unit, from))) return '';
    return nonFiniteText(this.nonFinite, type, name, false);
  }

  private recordedText(out: Rewriter, node: Expression, rewritten: string): string | undefined {
    if (node.kind === 'assign' || node.kind === 'update') {
      const from = node.kind === 'assign' ? node.value : undefined;
      const made = (type: ClType, name: string) => this.madeText(out, type, name, from);
      return changeText(out, this.points, this.captures, { node, rewritten }, made);
    }
    if (this.nonFinite && isSharedRead(out.unit, node)) {
      const name = out.name();
      const test = nonFiniteText(this.nonFinite, shownType(out.unit, out.unit.typeOf(node)), name, true);
      return test ? `({ ${out.hold(name, node, rewritten)} ${test} ${name}; })` : undefined;
    }
    return node.kind === 'call' && !isOwnCall(out, node) ? this.builtInText(out, node, rewritten) : undefined;
  }

  private builtInText(out: Rewriter, call: ExpressionOf<'call'>, rewritten: string): string | undefined {
    const { callee, args } = call;
    if (/^((work_group_)?barrier|wait_group_events)$/.test(callee)) {
      const arrive = `clpad_arrive(clpad, ${out.site('barrier', call)})`;
      // What a copy wrote is there only after the wait.
      return callee.endsWith('barrier')
        ? `(${arrive}, ${rewritten})`
        : `(${rewritten}, ${arrive}, barrier(CLK_LOCAL_MEM_FENCE))`;
    }
    const colour = colourScalars[/^write_image(\w+)/.exec(callee)?.[1] ?? ''];
    const pointer = /^(atom|async)/.test(callee) ? args[0] : args.at(-1);
    const pointee = pointer && shownType(out.unit, pointeeOf(out.unit, out.unit.typeOf(pointer)));
    const stored = colour ? numericType(colour, 4) : pointee;
    if (stored) this.storedTypes.set(call, stored);
    return atomicText(out, this.captures, call, rewritten);
  }

  private returnText(out: Rewriter, node: Expression, rewritten: string): string {
    const { returns } = out.definition;
    const type = shownType(out.unit, returns);
    if (!type || isPointerType(type)) return rewritten;
    const [point, name] = [this.points.add({ kind: 'return', position: node.position, name: [''], type }), out.name()];
    const held = `${typeText({ ...returns, attributes: undefined }, name)} = ${rewritten};`;
    return `({ ${held} if (!clpad_mute) ${putText(point, type, name)} ${this.madeText(out, type, name, node)} ${name}; })`;
  }
}
