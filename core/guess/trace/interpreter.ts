import type { Declaration, Expression, ExpressionOf, Statement, TypeSyntax } from '../../source/ast';
import { findFunction, type ProgramModel, type UnitModel, variableOf } from '../../source/model';
import { cast } from './conversions';
import { evaluate, knownValue } from './expressions';
import { commonFacts } from './facts';
import { Machine, mergeStates, newFrame, OutOfSteps } from './machine';
import { execute, valueOfDeclaration } from './statements';
import type { Geometry, Mode, Trace } from './trace';
import { createLayout, decayed, otherType, type Type } from './types';
import { either, opaque, type Value } from './values';

/** A launch, as the interpreter needs it. */
export interface TracedLaunch {
  geometry: Geometry;
  /** The value of each argument, given its type in the body. */
  argument(index: number, type: Type): Value;
  imageShape(arg: string): number[];
}

const maxCallDepth = 24;

class Interpreter extends Machine {
  private readonly model: ProgramModel;
  private readonly launch: TracedLaunch;
  private readonly layouts: ReturnType<typeof createLayout>[];
  private readonly programVariables = new Map<Declaration, Value>();
  private readonly functions = new Map<string, ReturnType<typeof findFunction>>();
  private depth = 0;

  constructor(model: ProgramModel, launch: TracedLaunch, mode: Mode, steps: number) {
    super(mode, launch.geometry, steps);
    this.model = model;
    this.launch = launch;
    this.layouts = model.units.map(createLayout);
  }

  evaluate(expression: Expression): Value {
    return evaluate(this, expression);
  }

  execute(statement: Statement): void {
    execute(this, statement);
  }

  imageShape(arg: string): number[] {
    return this.launch.imageShape(arg);
  }

  get unit(): UnitModel {
    const unit = this.model.units[this.frame.unit];
    if (!unit) throw new RangeError(`The program has no unit ${this.frame.unit}.`);
    return unit;
  }

  typeOf(syntax: TypeSyntax): Type {
    return this.layouts[this.frame.unit]?.(syntax) ?? otherType;
  }

  lookUp(name: ExpressionOf<'name'>): Value {
    const variable = variableOf(name);
    if (variable) return this.values.get(variable) ?? opaque;
    const declaration = name.local ? undefined : this.unit.variables.get(name.name);
    if (!declaration) return knownValue(this, name);
    if (!this.programVariables.has(declaration)) {
      this.programVariables.set(declaration, opaque);
      this.programVariables.set(declaration, valueOfDeclaration(this, declaration));
    }
    return this.programVariables.get(declaration) ?? opaque;
  }

  call(name: string, args: Value[]): Value | undefined {
    return this.enter(name, (index, type) => cast(this, args[index] ?? opaque, type));
  }

  enter(name: string, argument: TracedLaunch['argument']): Value | undefined {
    const caller = this.frame;
    const key = `${caller.unit} ${name}`;
    if (!this.functions.has(key)) this.functions.set(key, findFunction(this.model, name, caller.unit));
    const found = this.functions.get(key);
    const body = found?.definition.body;
    if (!found || !body || this.depth >= maxCallDepth) return undefined;
    const { parameters, returns } = found.definition;
    const frame = (this.frame = newFrame(found.unit));
    parameters.forEach((parameter, index) => {
      this.values.set(parameter, argument(index, decayed(this.typeOf(parameter.type))));
    });
    this.depth++;
    this.execute(body);
    this.depth--;
    const [first, ...others] = frame.returns;
    let [value, facts] = [first?.value ?? opaque, first?.state.facts ?? this.facts];
    for (const other of others)
      [value, facts] = [either(value, facts, other.value, other.state.facts), commonFacts(facts, other.state.facts)];
    this.resume(mergeStates([this.leave(), ...frame.returns.map(({ state }) => state)]));
    for (const parameter of parameters) this.values.delete(parameter);
    const result = cast(this, value, this.typeOf(returns));
    this.frame = caller;
    return result;
  }
}

/** Follows a kernel's body for at most `steps` expressions. */
export function traceKernel(
  model: ProgramModel,
  kernel: string,
  launch: TracedLaunch,
  mode: Mode,
  steps: number,
): Trace {
  const interpreter = new Interpreter(model, launch, mode, steps);
  try {
    interpreter.enter(kernel, launch.argument);
  } catch (error) {
    if (!(error instanceof OutOfSteps)) throw error;
    interpreter.trace.isComplete = false;
  }
  return interpreter.trace;
}
