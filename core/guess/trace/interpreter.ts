import type { Declaration, Expression, Statement, TypeSyntax } from '../../source/ast';
import { findFunction, type ProgramModel } from '../../source/model';
import { cast } from './conversions';
import { evaluate } from './expressions';
import { commonFacts } from './facts';
import { constant, isConstant } from './form';
import { Machine, mergeStates, newFrame, OutOfSteps } from './machine';
import { execute, valueOfDeclaration } from './statements';
import type { Geometry, Mode, Trace } from './trace';
import { createLayout, decayed, otherType, type Type } from './types';
import { asForm, either, opaque, type Value } from './values';

/** A launch, as the interpreter needs it. */
export interface TracedLaunch {
  geometry: Geometry;
  /** The value of each argument, given its type in the body. */
  argument(index: number, type: Type): Value;
  imageShape(arg: string): number[];
}

const maxCallDepth = 24;

const predefined = new Map(
  Object.entries({
    M_PI: Math.PI,
    M_PI_F: Math.PI,
    M_E_F: Math.E,
    MAXFLOAT: 3.4e38,
    FLT_MAX: 3.4e38,
    DBL_MAX: Number.MAX_VALUE,
    INFINITY: Number.MAX_VALUE,
    FLT_MIN: 1.2e-38,
    FLT_EPSILON: 2 ** -23,
    INT_MAX: 2 ** 31 - 1,
    INT_MIN: -(2 ** 31),
    UINT_MAX: 2 ** 32 - 1,
    UCHAR_MAX: 255,
    USHRT_MAX: 65535,
  }),
);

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

  private readonly lengthOf = (length: Expression): number => {
    const form = asForm(this.evaluate(length));
    return isConstant(form) ? form.constant : Infinity;
  };

  typeOf(syntax: TypeSyntax): Type {
    return this.layouts[this.frame.unit]?.(syntax, this.lengthOf) ?? otherType;
  }

  lookUp(name: string): Value {
    const variable = this.frame.names.get(name);
    if (variable) return this.values.get(variable) ?? opaque;
    const unit = this.model.units[this.frame.unit];
    const declaration = unit?.variables.get(name);
    if (!declaration) {
      const value = unit?.enumerators.get(name)?.value ?? predefined.get(name);
      return value === undefined ? opaque : constant(value, Number.isSafeInteger(value) ? 'int' : 'float');
    }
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
      frame.names.set(parameter.name, parameter);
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
