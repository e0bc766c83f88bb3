// Reads and writes of lvalues. Each becomes a statement expression that tests it first.
import { partsOfExpression } from '../run/kernel-code';
import type { Expression, ExpressionOf, TypeSyntax } from '../source/ast';
import { numericOf, pointeeOf } from '../source/check/types';
import { integerOf } from '../source/model';
import { expressionText } from '../source/print/print';
import { scalars } from '../types/cl-type';
import { sharedSpaceOf } from './objects';
import { lanePieces, withoutPaddingText } from './pieces';
import { type Place, placeOf, rootOf, type Step, stepText } from './places';
import { type Access, accessSite, type Probe, probeText } from './probe';
import { type Rewriter, valueTypeOf } from './rewriter';
import { NotFollowed, type Space } from './table';

const reportedIndices = 4;

function spaceAt(out: Rewriter, { root }: Place): Space | undefined {
  if (root.kind === 'value') return undefined;
  const type = root.kind === 'variable' ? out.unit.typeOf(root.node) : pointeeOf(out.unit, out.typeOf(root.pointer));
  return sharedSpaceOf(out.unit, type);
}

/** A private variable needs only its indices tested. */
const isProbed = (out: Rewriter, place: Place) => place.root.kind === 'pointer' || spaceAt(out, place) !== undefined;

function mayStray(out: Rewriter, step: Step): boolean {
  if (!('index' in step) || step.isOpen) return false;
  const index = integerOf(out.unit, step.index) ?? -1;
  return index < 0 || index >= (step.length ?? 0);
}

/** Whether reading or writing an lvalue has to be rewritten. */
export function isWatched(out: Rewriter, node: Expression): boolean {
  const place = placeOf(out, node);
  if (place.steps.some((step) => mayStray(out, step))) return true;
  // A constant that needs no test may be part of a constant expression.
  return isProbed(out, place) && (place.root.kind === 'pointer' || spaceAt(out, place) !== 'constant');
}

function rootLabel({ root }: Place): string {
  if (root.kind !== 'pointer') return expressionText(root.node);
  const pointer = root.pointer.kind === 'name' ? root.pointer.name : `(${expressionText(root.pointer)})`;
  return `${pointer}[${root.index ? expressionText(root.index) : 0}]`;
}

/** A place whose operands are held in variables, so that it can be named many times. */
class HeldPlace {
  readonly setup: string[] = [];
  lvalue = '';
  /** The lvalue before any lanes, which have no address. */
  private object = '';
  private root = '';
  private ref: string | undefined;
  private lanes: number[] | string | undefined;
  private readonly indices: { name: string; count: string; before: string; length?: number }[] = [];
  private readonly place: Place;
  private readonly type: TypeSyntax;

  constructor(
    private readonly out: Rewriter,
    private readonly node: Expression,
  ) {
    this.place = placeOf(out, node);
    this.type = out.typeOf(node);
    this.lvalue = this.object = this.root = this.holdRoot();
    let before = rootLabel(this.place);
    const {
      root,
      steps: [first],
    } = this.place;
    // The first index into a variable is tested with its address.
    const inner = this.place.steps.slice(this.ref && root.kind === 'variable' && first?.kind === 'element' ? 1 : 0);
    const isTested = inner.some((step) => mayStray(out, step));
    for (const step of this.place.steps) {
      const name = out.name();
      if ('index' in step) this.setup.push(`long ${name} = ${out.text(step.index)};`);
      if ('index' in step && !step.isOpen && isTested) {
        const count = step.kind === 'lane' ? `${step.length}` : `sizeof(${this.lvalue}) / sizeof(${this.lvalue}[0])`;
        this.indices.push({ name, count, before, length: step.length });
        before = '';
      } else before += stepText(step, expressionText);
      this.lvalue += stepText(step, () => name);
      this.follow(step, name);
    }
  }

  /** Declares `name` with the place's value, or with zeros if the read strays. */
  read(name: string): string {
    const type = valueTypeOf(this.lvalue);
    if (this.type.kind !== 'record') return `${type} ${name} = 0; if (${this.test('read')}) ${name} = ${this.lvalue};`;
    // A struct with a `const` field cannot be assigned.
    const zero = this.out.name();
    return `${type} ${zero} = {}; ${type} ${name} = ${this.test('read')} ? ${this.lvalue} : ${zero};`;
  }

  write(name: string, condition = ''): string {
    const { out, type, ref } = this;
    const copy = ref && type.kind === 'record' && out.program.question.comparesWrites ? out.name() : undefined;
    const before = copy ? withoutPaddingText(out, type, name, copy) : '';
    return `${before} if (${condition}${this.test('write', copy ?? name)}) ${this.lvalue} = ${name};`;
  }

  /** Reads into `name`, lets `change` work on it, and writes it back. A stray one is reported once. */
  update(name: string, change: string): string {
    const isRead = this.out.name();
    const read = `${valueTypeOf(this.lvalue)} ${name} = 0; bool ${isRead} = ${this.test('read')}; if (${isRead}) ${name} = ${this.lvalue};`;
    return `${read} ${change} ${this.write(name, `${isRead} && `)}`;
  }

  private holdRoot(): string {
    const { out, place } = this;
    const { root } = place;
    const name = out.name();
    if (root.kind === 'value') {
      if (out.typeOf(root.node).kind === 'array') throw new NotFollowed('an array with no name', root.node.position);
      this.setup.push(out.hold(name, root.node));
      return name;
    }
    if (root.kind === 'variable' && !isProbed(out, place)) return root.node.name;
    const { value, ref } = rootOf(out, root);
    this.ref = ref;
    if (root.kind === 'variable') return value;
    this.setup.push(`__typeof__(&*${out.unevaluated(root.pointer)}) ${name} = &${value};`);
    return `(*${name})`;
  }

  private follow(step: Step, indexName: string): void {
    const outer = this.lanes;
    if (step.kind === 'field' || step.kind === 'element') this.object = this.lvalue;
    else if (step.kind === 'lanes' && typeof outer !== 'string')
      this.lanes = step.lanes.map((lane) => outer?.[lane] ?? lane);
    else if (!outer || !this.ref) this.lanes = indexName;
    else throw new NotFollowed('an index into a swizzle', this.node.position);
  }

  private parts(value: string | undefined): Pick<Probe, 'skip' | 'bytes' | 'value'>[] {
    const { out, type, lanes } = this;
    const numeric = numericOf(out.unit, type);
    const laneBytes = numeric ? scalars[numeric.scalar].bytes : 1;
    if (typeof lanes === 'string')
      return [{ skip: `${lanes} * ${laneBytes}`, bytes: laneBytes, value: value && `&${value}` }];
    if (out.program.question.takesWholeAccesses) {
      const first = Math.min(...(lanes ?? []));
      return [lanes ? { skip: first * laneBytes, bytes: (Math.max(...lanes) - first + 1) * laneBytes } : {}];
    }
    if (!lanes && numeric?.width !== 3) return [{ value: value && `&${value}` }];
    return lanePieces(lanes ?? [0, 1, 2], laneBytes).map(({ offset, valueOffset, bytes }) => ({
      skip: offset,
      bytes,
      value: value && `(private char *)&${value} + ${valueOffset}`,
    }));
  }

  private test(operation: Access['operation'], value?: string): string {
    const { out, ref, object, indices } = this;
    const numeric = numericOf(out.unit, this.type);
    const usesLanes = this.lanes !== undefined || numeric?.width === 3;
    const site = accessSite(out, this.node, {
      operation,
      space: spaceAt(out, this.place),
      width: this.place.steps.find((step) => step.kind === 'lanes')?.width ?? numeric?.width,
      usesLanes,
      unitBytes: usesLanes && numeric ? scalars[numeric.scalar].bytes : out.unit.layoutOf(this.type)?.alignBytes,
      indices: indices.slice(0, reportedIndices).map(({ before, length }) => ({ before, length })),
    });
    const tests: string[] = [];
    if (indices.length > 0) {
      const inside = indices.map(({ name, count }) => `(clpad_ulong)${name} < ${count}`).join(' && ');
      const values = Array.from({ length: reportedIndices }, (_, at) => indices[at]?.name ?? 0).join(', ');
      tests.push(`((${inside}) || clpad_stray_index(clpad, ${site.number}, ${values}))`);
    }
    if (ref) {
      // A packed struct asks less of its fields' addresses than their types do.
      const [own, outer] = [`__alignof__(${object})`, `__alignof__(${this.root})`];
      const alignment =
        this.place.root.kind === 'variable'
          ? 1
          : object === this.root
            ? own
            : `(${own} < ${outer} ? ${own} : ${outer})`;
      const whole = { ref, address: `clpad_address(&${object})`, size: `sizeof(${object})`, alignment };
      tests.push(...this.parts(value).map((part) => probeText(site, { ...whole, ...part })));
    }
    return tests.join(' && ') || '1';
  }
}

export function readText(out: Rewriter, node: Expression): string {
  const [held, value] = [new HeldPlace(out, node), out.name()];
  return `({ ${held.setup.join(' ')} ${held.read(value)} ${value}; })`;
}

const hasEffects = (out: Rewriter, node: Expression) =>
  partsOfExpression(node).some(
    (each) =>
      each.kind === 'assign' ||
      each.kind === 'update' ||
      (each.kind === 'call' && (each.callee.startsWith('atom') || out.unit.functionsNamed(each.callee).length > 0)),
  );

/** As compilers have it, the right side comes first. */
export function assignmentText(out: Rewriter, { operator, target, value }: ExpressionOf<'assign'>): string {
  const [name, operand] = [out.name(), out.name()];
  const right = out.text(value);
  const held = new HeldPlace(out, target);
  const setup = held.setup.join(' ');
  if (!operator) return `({ ${out.hold(name, target, right)} ${setup} ${held.write(name)} ${name}; })`;
  // Where the order cannot matter the right side stays in place, so that a product is still fused with the sum.
  const [first, last] = hasEffects(out, value) ? [out.hold(operand, value, right), operand] : ['', right];
  return `({ ${first} ${setup} ${held.update(name, `${name} ${operator}= ${last};`)} ${name}; })`;
}

export function updateText(out: Rewriter, { operator, isPrefix, target }: ExpressionOf<'update'>): string {
  const [held, name, result] = [new HeldPlace(out, target), out.name(), out.name()];
  const change = `__typeof__(${name}) ${result} = ${isPrefix ? operator + name : name + operator};`;
  return `({ ${held.setup.join(' ')} ${held.update(name, change)} ${result}; })`;
}
