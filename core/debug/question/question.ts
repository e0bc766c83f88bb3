// Debug, as a question to the recorder.
import debugSource from '../../../assets/kernels/record-debug.cl';
import { isOwnCall } from '../../record/calls';
import { nameOf, sharedSpaceOf } from '../../record/objects';
import {
  type Branch,
  type Question,
  raw,
  rawStatement,
  type Rewriter,
  textOf,
  valueTypeOf,
} from '../../record/rewriter';
import type { SiteTable } from '../../record/table';
import { codeOf, partsOfExpression } from '../../run/kernel-code';
import type { Declaration, Expression, ExpressionOf, Located, Statement } from '../../source/ast';
import { numericOf, pointeeOf } from '../../source/check/types';
import type { ProgramModel } from '../../source/model';
import { typeText } from '../../source/print/print';
import { declarationsIn, walk } from '../../source/walk';
import { type ClType, numericType, scalars } from '../../types/cl-type';
import { mostValueBytes } from '../program';
import { isPointerType } from '../values';
import { atomicText, type Captures, changeText, recordedIndices, recordedOperands } from './assignments';
import { isFixedValue, isSharedRead, type NonFinite, nonFiniteText } from './non-finite';
import { Points, putText } from './points';
import { FunctionSteps } from './steps';
import { shownType } from './value-types';
import { type Watch, watchFile } from './watches';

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
  private readonly divisors = new Set<Expression>();
  private readonly storedTypes = new Map<Expression, ClType>();
  private isInWatch = false;

  constructor(
    private readonly model: ProgramModel,
    private readonly kernels: ReadonlySet<string>,
    readonly watches: Watch[],
    readonly nonFinite?: NonFinite,
  ) {}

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
    const counters = this.watchesOf(out).map(
      (number) => `clpad_ulong clpad_visits_${number} = clpad->state.visits[${number}], clpad_due_${number} = 0;`,
    );
    const locals = isLaunched ? definition.parameters.map((each) => this.keepLocal(out, each)) : [];
    return [isLaunched ? 'clpad_begin(clpad);' : '', ...locals, ...counters, steps.enter()].join(' ');
  }

  leave(out: Rewriter, at: Located): string {
    const counters = this.watchesOf(out).map(
      (number) => `if (!clpad->state.isWatching) clpad->state.visits[${number}] = clpad_visits_${number};`,
    );
    return [this.steps?.leave(at), ...counters, out.isLaunched ? 'clpad_end(clpad);' : ''].join(' ');
  }

  condition(out: Rewriter, { kind, position }: Branch, rewritten: string): string | undefined {
    if (kind !== 'if') return undefined;
    const type = { ...numericType('uchar'), name: 'bool' };
    const [point, name] = [this.points.add({ kind: 'branch', position, name: [''], type }), out.name()];
    return `({ int ${name} = !!${rewritten}; if (!clpad_mute) ${putText(point, type, name)} ${name}; })`;
  }

  statement(out: Rewriter, original: Statement, rewritten: Statement): Statement[] {
    const watched = this.watches.flatMap(({ places }, number) =>
      places.flatMap(({ statement, expression }) =>
        statement === original ? this.watch(out, number, expression) : [],
      ),
    );
    const own = this.steps?.statement(original, rewritten, (declared) => this.declaredText(out, declared));
    return [...watched, ...(own ?? [rewritten])];
  }

  expression(out: Rewriter, node: Expression, rewritten: Expression): Expression | undefined {
    const first = textOf(rewritten);
    let text = (this.isInWatch ? this.divisorText(out, node, first) : this.recordedText(out, node, first)) ?? first;
    if (this.returned.has(node)) text = this.returnText(out, node, text);
    const capture = this.captures.get(node);
    if (capture) text = `(${capture} = ${text})`;
    return text === first ? undefined : raw(text, node);
  }

  private watchesOf({ definition }: Rewriter): number[] {
    return this.watches.flatMap(({ places }, number) =>
      places.some((each) => each.definition === definition) ? number : [],
    );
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

  /** A whole number divided by zero would crash some devices. */
  private divisorText(out: Rewriter, node: Expression, rewritten: string): string | undefined {
    if (!this.divisors.has(node)) return undefined;
    const name = out.name();
    return `({ ${out.hold(name, node, rewritten)} if (${name} == 0) { clpad->state.problem = CLPAD_DIVIDED_BY_ZERO; ${name} = 1; } ${name}; })`;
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
    for (const each of partsOfExpression(node)) {
      if (each.kind !== 'binary' || (each.operator !== '/' && each.operator !== '%')) continue;
      const numeric = numericOf(out.unit, out.unit.typeOf(each));
      if (numeric?.width === 1 && scalars[numeric.scalar].family !== 'float') this.divisors.add(each.right);
    }
    this.isInWatch = true;
    const held = this.watchedText(out, watch, node);
    this.isInWatch = false;
    const name = held ? 'clpad_value' : out.unevaluated(node);
    const read = `clpad_begin_watch(clpad); ${held} clpad_end_watch(clpad, ${number}, ${visits}, (private const void *)&${name}, sizeof(${name}));`;
    return rawStatement(
      `if (${visits} >= ${due} && (${due} = clpad_due(clpad, ${number}, ${visits})) == ${visits}) { ${read} } ${visits}++`,
      { position: at, end: at },
    );
  }
}
