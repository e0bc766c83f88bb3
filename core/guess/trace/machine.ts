import type { Declaration, Expression, ExpressionOf, Statement, TypeSyntax } from '../../source/ast';
import type { UnitModel } from '../../source/model';
import type { Count } from './counters';
import { assume, commonFacts, type Facts, noFacts, rangeOf, withLimits } from './facts';
import { type Form, type Range, within } from './form';
import { axes, fromAnyInput, fromAxis, fromGroup, overlaps, type Sources } from './sources';
import { emptyTrace, type Fault, type Geometry, type Mode, noUses, type Uses } from './trace';
import type { Type } from './types';
import { either, type Value } from './values';

/** One point in the body, on every path that leads to it. Undefined stands for a point that nothing reaches. */
export interface State {
  values: Map<Declaration, Value>;
  facts: Facts;
}

/** One call of a function. */
export interface Frame {
  unit: number;
  returns: { state: State; value: Value }[];
  breaks: State[];
  continues: State[];
  gotos: Map<string, State[]>;
}

export function newFrame(unit: number): Frame {
  return { unit, returns: [], breaks: [], continues: [], gotos: new Map() };
}

export function mergeStates(states: (State | undefined)[]): State | undefined {
  return states.reduce((a, b) => {
    if (!a || !b) return a ?? b;
    const values = new Map<Declaration, Value>();
    const limits: Form[] = [];
    for (const [variable, value] of a.values) {
      const other = b.values.get(variable);
      if (other) values.set(variable, value === other ? value : either(value, a.facts, other, b.facts, limits));
    }
    return { values, facts: withLimits(commonFacts(a.facts, b.facts), limits) };
  }, undefined);
}

export class OutOfSteps extends Error {}

/** Runs a body once for all work-items together, on ranges in place of numbers. */
export abstract class Machine {
  readonly trace = emptyTrace();
  readonly mode: Mode;
  readonly geometry: Geometry;
  readonly positions: { global: Form; local: Form; group: Form }[];
  /** Quotients and remainders, so that one division gives one pair of unknowns. */
  readonly divisions = new Map<string, { quotient: Form; remainder: Form; limits: Form[] }>();
  /** Steps of counters in memory, as the quiet passes meet them. */
  readonly counts: Count[] = [];
  values = new Map<Declaration, Value>();
  facts = noFacts;
  isReached = true;
  frame = newFrame(0);
  /** How often one work-item passes the current point. */
  weight = 1;
  /** Set during the quiet passes over a loop, whose ranges mean nothing yet. */
  isQuiet = false;
  /** Whether the current point lies under a test of the position inside the group. */
  isUnderGroupTest = false;
  private readonly maxSteps: number;
  private readonly ignoredUses = noUses();

  constructor(mode: Mode, geometry: Geometry, steps: number) {
    this.mode = mode;
    this.geometry = geometry;
    this.maxSteps = steps;
    this.positions = axes.map((axis) => {
      const isOpen = (mode === 'survey' || mode === 'reach') && axis < geometry.global.length;
      const items = isOpen ? Infinity : (geometry.global[axis] ?? 1);
      const size = geometry.local?.[axis] ?? 1;
      return {
        global: within([0, items - 1], 'long', fromAxis(axis), { meaning: 'global', axis }),
        local: within([0, size - 1], 'long', fromGroup, { meaning: 'local', axis }),
        group: within([0, Math.ceil(items / size) - 1], 'long', fromAxis(axis), { meaning: 'group', axis }),
      };
    });
  }

  abstract evaluate(expression: Expression): Value;
  abstract execute(statement: Statement): void;
  abstract typeOf(syntax: TypeSyntax): Type;
  /** That of the function being run. */
  abstract get unit(): UnitModel;
  abstract lookUp(name: ExpressionOf<'name'>): Value;
  /** Undefined when the program does not define the function. */
  abstract call(name: string, args: Value[]): Value | undefined;
  abstract imageShape(arg: string): number[];

  get uses(): Uses {
    return this.isQuiet ? this.ignoredUses : this.trace.uses;
  }

  step(): void {
    if (++this.trace.steps > this.maxSteps) throw new OutOfSteps();
    if (!this.isQuiet) this.trace.operations += this.weight;
  }

  noteWrite(isClearing = false): void {
    this.trace.writes = true;
    this.trace.writesValues ||= !isClearing;
  }

  countFlops(count: number): void {
    if (!this.isQuiet && this.mode === 'count') this.trace.flops += count * this.passes();
  }

  /** About how often the launch passes the current point, given the work-items that its guards let through. */
  passes(): number {
    const size = (position: Form) => {
      const [low, high] = this.range(position);
      return high - low + 1;
    };
    const along = ({ global, local, group }: Machine['positions'][number]) =>
      this.geometry.local ? size(local) * size(group) : size(global);
    return this.positions.reduce((count, position) => count * along(position), this.weight);
  }

  range(form: Form): Range {
    return rangeOf(this.facts, form);
  }

  fault(kind: Fault['kind'], sources: Sources, length?: number): void {
    if (!this.isQuiet && this.isReached) this.trace.faults.push({ kind, sources, length });
  }

  /** Whether a survey must take both sides of a test on these sources. */
  keepsOpen(sources: Sources): boolean {
    return this.mode === 'survey' && overlaps(sources, fromAnyInput | fromGroup);
  }

  /** The facts on one side of a test. Undefined when that side is never taken. */
  factsIf(test: Form, holds: boolean): Facts | undefined {
    if (this.keepsOpen(test.sources)) return this.facts;
    const implies = test.terms[0]?.unknown.implies;
    if (implies) return assume(this.facts, implies[holds ? 1 : 0]);
    return (test.constant !== 0) === holds ? this.facts : undefined;
  }

  /** A copy of the current state, with other facts. */
  fork(facts: Facts | undefined): State | undefined {
    return this.isReached && facts ? { values: new Map(this.values), facts } : undefined;
  }

  /** Hands over the current state, after which nothing is reached until `resume`. */
  leave(): State | undefined {
    const state = this.isReached ? { values: this.values, facts: this.facts } : undefined;
    this.resume(undefined);
    return state;
  }

  resume(state: State | undefined): void {
    this.isReached = state !== undefined;
    this.values = state?.values ?? new Map();
    this.facts = state?.facts ?? noFacts;
  }
}

/** What a built-in function does. `match` holds the parts of its name. */
export type Builtin = (machine: Machine, args: Value[], match: string[]) => Value;
