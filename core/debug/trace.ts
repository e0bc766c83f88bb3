// One work-item's events as steps, in a tree of calls and turns.
import { viewOf } from '../data/scalar';
import type { Position } from '../outcome';
import { elementName } from '../record/names';
import { type ClType, numericType } from '../types/cl-type';
import {
  type DebugProgram,
  events,
  firstPoint,
  hits,
  isStepPoint,
  mostValueBytes,
  type Part,
  type StepPoint,
  type ValuePoint,
} from './program';
import type { RecordedTrace } from './result';
import { isPointerType, Pointers, type Value } from './values';

/** A `store` is a built-in's write, such as an atomic's. */
export interface StepValue extends Value {
  kind: Exclude<ValuePoint['kind'], 'state'> | 'store';
  position: Position;
  /** The same in every turn. */
  key: object;
  name: string;
  /** The element that an assignment reached through a pointer, where that reads differently. */
  element?: string;
}

export interface Step {
  kind: 'step';
  index: number;
  point: StepPoint;
  frame: Frame;
  turn?: Turn;
  values: StepValue[];
  strays: string[];
  calls: Frame[];
  /** How many of the trace's changes came before it. */
  changeCount: number;
  /** The barrier that it waits at, or else the last that was recorded before it. */
  barrier?: number;
}

/** One call of a function. */
export interface Frame {
  entry: StepPoint;
  caller?: Step;
  depth: number;
  body: TraceNode[];
}

/** One run of a loop. Its `turns` are those recorded. One more than `count` holds the test that ended it. */
export interface LoopRun {
  kind: 'loop';
  number: number;
  position: Position;
  outer?: Turn;
  turns: Turn[];
  count: number;
  /** Some turns were not recorded. */
  hasGap: boolean;
}

export interface Turn {
  loop: LoopRun;
  number: number;
  body: TraceNode[];
}

export type TraceNode = Step | LoopRun;

/** To a private variable. Without `bytes`, those `length` bytes are no longer known. */
export interface Change {
  variable: number;
  offset: number;
  length: number;
  bytes?: Uint8Array;
}

export interface Trace {
  program: DebugProgram;
  pointers: Pointers;
  steps: Step[];
  /** In the order that they were made. */
  values: StepValue[];
  changes: Change[];
  loops: LoopRun[];
  /** Where the item met what was sought. */
  hit?: Step;
}

/** Innermost first. */
export function variablesIn({ variables }: DebugProgram, scope: number | undefined): number[] {
  const numbers: number[] = [];
  for (let at = scope; at !== undefined; at = variables[at]?.outer) numbers.push(at);
  return numbers;
}

function storedType(element: ClType, bytes: number): ClType {
  const length = Math.floor(bytes / element.sizeBytes);
  if (length <= 1) return element;
  if (element.kind === 'numeric' && element.width === 1) return numericType(element.scalar, length);
  return { kind: 'array', name: `${element.name}[${length}]`, sizeBytes: bytes, element, length };
}

function changesOf({ variable, offset, indices, lanes }: Part, numbers: number[], bytes: Uint8Array): Change[] {
  // The device left such a write out.
  if (indices.some(({ length }, at) => (numbers[at] ?? 0) < 0 || (numbers[at] ?? 0) >= length)) return [];
  const start = indices.reduce((sum, { stride }, at) => sum + stride * (numbers[at] ?? 0), offset);
  if (!lanes) return [{ variable, offset: start, length: bytes.length, bytes }];
  return lanes.picked.map((lane, at) => ({
    variable,
    offset: start + lane * lanes.bytes,
    length: lanes.bytes,
    bytes: bytes.subarray(at * lanes.bytes, (at + 1) * lanes.bytes),
  }));
}

interface OpenFrame {
  frame: Frame;
  step?: Step;
  loop?: LoopRun;
  turn?: Turn;
}

class TraceReader {
  readonly trace: Trace;
  private readonly frames: OpenFrame[] = [];
  private numbers: bigint[] = [];
  private barrier: number | undefined;
  private hitsNext = false;
  /** The last write through a pointer, which the next event may add to. */
  private store: { element?: string; value?: StepValue } | undefined;

  constructor(private readonly recorded: RecordedTrace) {
    const { program, objects } = recorded;
    this.trace = { program, pointers: new Pointers(objects), steps: [], values: [], changes: [], loops: [] };
  }

  take(number: number, bytes: Uint8Array, word: bigint): void {
    if (number === events.number) return void this.numbers.push(word);
    const point = this.trace.program.points[number - firstPoint];
    const { store } = this;
    if (number !== events.hit) this.store = undefined;
    if (number === events.store) this.takeStore(bytes, store);
    else if (number === events.updated && store?.value) store.value.bytes = bytes;
    else if (!point) this.takeEvent(number, Number(word));
    else if (isStepPoint(point)) this.takeStep(point);
    else this.takeValue(point, bytes, store?.value ? undefined : store?.element);
    this.numbers = [];
  }

  private forget(variables: number[]): void {
    for (const variable of variables) this.trace.changes.push({ variable, offset: 0, length: Infinity });
  }

  private takeStep(point: StepPoint): void {
    const { trace, frames } = this;
    if (point.kind === 'enter') {
      const caller = frames.at(-1)?.step;
      const frame: Frame = { entry: point, caller, depth: frames.length, body: [] };
      caller?.calls.push(frame);
      frames.push({ frame });
    }
    const open = frames.at(-1);
    if (!open) return;
    const before = open.step?.point.scope;
    if (before !== point.scope && trace.program.variables[point.scope ?? -1]?.outer !== before) {
      const kept = new Set(variablesIn(trace.program, point.scope));
      this.forget(variablesIn(trace.program, before).filter((variable) => !kept.has(variable)));
    }
    const { frame, turn } = open;
    const [index, changeCount, barrier] = [trace.steps.length, trace.changes.length, this.barrier];
    open.step = { kind: 'step', index, point, frame, turn, values: [], strays: [], calls: [], changeCount, barrier };
    trace.steps.push(open.step);
    (turn ?? frame).body.push(open.step);
    if (this.hitsNext) trace.hit ??= open.step;
  }

  private show(value: StepValue): void {
    this.frames.at(-1)?.step?.values.push(value);
    this.trace.values.push(value);
  }

  private takeValue(point: ValuePoint, recorded: Uint8Array, element: string | undefined): void {
    const { kind, position, type, part } = point;
    const { changes, pointers, program } = this.trace;
    const isPointer = isPointerType(type);
    if (isPointer) pointers.learn(recorded);
    const bytes = isPointer ? recorded : recorded.subarray(0, type.sizeBytes);
    const numbers = this.numbers.map((number) => Number(BigInt.asIntN(64, number)));
    if (part) {
      // Only a variable of its own has room for a pointer's ref.
      const isInside = isPointer && program.variables[part.variable]?.type.kind !== 'numeric';
      const made = changesOf(part, numbers, isInside ? bytes.subarray(0, type.sizeBytes) : bytes);
      // What lies beyond the recorded start of a long value has changed too.
      const [first] = made;
      if (first && type.sizeBytes > mostValueBytes)
        changes.push({ ...first, length: type.sizeBytes, bytes: undefined });
      changes.push(...made);
    }
    if (kind === 'state') return;
    const name = point.name.reduce((text, piece, at) => `${text}${numbers[at - 1]}${piece}`);
    this.show({
      kind,
      position,
      key: point,
      name,
      type,
      bytes,
      element: element && !name.startsWith(element) ? element : undefined,
    });
    const step = this.frames.at(-1)?.step;
    if (kind === 'parameter' && step) step.changeCount = changes.length;
  }

  private takeStore(bytes: Uint8Array, earlier: typeof this.store): void {
    const { program, changes } = this.trace;
    const [who = 0n, where = 0n] = this.numbers;
    const [site, object] = [program.stores[Number(who & 0xffffffffn)], this.recorded.objects[Number(who >> 32n)]];
    const [offset, length] = [Number(where & 0xffffffffffn), Number(where >> 40n)];
    if (!object) return;
    const variable =
      object.space === 'private' ? program.variables.findIndex((each) => each.object === object.number) : -1;
    if (variable >= 0) changes.push({ variable, offset, length, bytes: bytes.length > 0 ? bytes : undefined });
    const element = elementName(object, offset);
    // A struct is written in pieces.
    if (!site) return void (this.store = { element: (!earlier?.value && earlier?.element) || element });
    const type = storedType(site.type, length);
    this.store = { value: { kind: 'store', position: site.position, key: site, name: element, type, bytes } };
    if (this.store.value) this.show(this.store.value);
  }

  private takeEvent(event: number, value: number): void {
    const { trace, frames } = this;
    const open = frames.at(-1);
    if (!open) return;
    const { step, loop } = open;
    if (event === events.leave) {
      this.forget(variablesIn(trace.program, step?.point.scope));
      frames.pop();
    } else if (event === events.hit) {
      this.hitsNext = value === hits.next;
      if (!this.hitsNext) trace.hit = step;
    } else if (event === events.stray) step?.strays.push(this.recorded.strays[value] ?? 'makes another stray access.');
    else if (event === events.barrier && step) this.barrier = step.barrier = value;
    else if (event === events.loop) this.beginLoop(open, value);
    else if (!loop) return;
    else if (event === events.turn) {
      loop.turns.push((open.turn = { loop, number: value, body: [] }));
      loop.count = value + 1;
    } else if (event === events.loopEnd) {
      loop.count = value;
      [open.turn, open.loop] = [loop.outer, loop.outer?.loop];
    } else if (event === events.gap) this.takeGap(loop);
  }

  private beginLoop(open: OpenFrame, number: number): void {
    const { position } = this.trace.program.loops[number - 1] ?? open.frame.entry;
    open.loop = { kind: 'loop', number, position, outer: open.turn, turns: [], count: 0, hasGap: false };
    (open.turn ?? open.frame).body.push(open.loop);
    this.trace.loops.push(open.loop);
  }

  /** A function records its own variables again after a gap, and cannot name those of its callers. */
  private takeGap(loop: LoopRun): void {
    const { program } = this.trace;
    loop.hasGap = true;
    if (!program.loops[loop.number - 1]?.writesThroughPointers) return;
    const outer = this.frames.slice(0, -1).flatMap(({ step }) => variablesIn(program, step?.point.scope));
    this.forget(outer.filter((variable) => program.variables[variable]?.object));
  }
}

export function readTrace(recorded: RecordedTrace): Trace {
  const reader = new TraceReader(recorded);
  const view = viewOf(recorded.events);
  for (let at = 0; at + 8 <= view.byteLength;) {
    const length = view.getUint32(at + 4, true);
    const word = length === 8 ? view.getBigUint64(at + 8, true) : 0n;
    reader.take(view.getUint32(at, true), recorded.events.subarray(at + 8, at + 8 + length), word);
    at += 8 + 8 * Math.ceil(length / 8);
  }
  return reader.trace;
}
