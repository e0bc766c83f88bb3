// Follows one work-item through a kernel for as long as its way is certain. The guesser's trace covers all work-items
// at once, and so only roughly, which is not enough for a finding.
import type { FunctionCode } from '../run/kernel-code';
import type { Statement, StatementOf } from '../source/ast';
import { type Call, isAsyncCopy, isBuiltIn, type KernelCode } from './calls';
import { type Follower, Frame, lostTrack } from './item-expressions';
import { builtInValue, integerIn, type KnownLaunch, type Value } from './item-values';
import { Regions } from './regions';

/** One call of a watched built-in. */
export interface Visit {
  call: Call;
  /** The calls of helpers that led to it, the kernel's own first. */
  through: readonly Call[];
  args: Value[];
  result: Value;
}

export interface Path {
  visits: Visit[];
  /** The work-item was followed to its end. */
  isComplete: boolean;
  /** The jumps that it took, each with the number of visits before it. */
  jumps: { statement: Statement; visits: number }[];
  steps: number;
}

/** The statement that jumps. */
type Jump = Statement;

const maxSteps = 3000;
const maxDepth = 32;

class ItemFollower implements Follower {
  readonly path: Path = { visits: [], isComplete: false, jumps: [], steps: 0 };
  private through: readonly Call[] = [];
  private returned: Value;

  constructor(
    private readonly code: KernelCode,
    readonly regions: Regions,
    private readonly launch: KnownLaunch,
    private readonly item: readonly number[],
  ) {}

  spendStep(): void {
    if (++this.path.steps > maxSteps) throw lostTrack;
  }

  call(frame: Frame, call: Call, args: Value[]): Value {
    const { unit } = frame.inside;
    if (!isBuiltIn(unit, call)) {
      const helper = this.code.helperOf(unit, call);
      if (!helper || this.through.length > maxDepth) throw lostTrack;
      return this.callHelper(helper, call, args);
    }
    if (!this.regions.isWatched(call)) {
      const value = builtInValue(call, args, this.launch.step, this.item);
      return value && frame.convert(value, unit.typeOf(call));
    }
    const { visits } = this.path;
    // A copy that is given an event shares it.
    const shared = args.at(-1);
    const result = !isAsyncCopy(call)
      ? undefined
      : integerIn(shared) === 0
        ? { event: call, serial: visits.length }
        : shared;
    visits.push({ call, through: this.through, args, result });
    return result;
  }

  run(inside: FunctionCode, args: Value[]): Value {
    const { parameters, body, returns } = inside.definition;
    const frame = new Frame(this, inside);
    parameters.forEach((parameter, at) => frame.set(parameter, args[at]));
    const jump = body && this.execute(frame, body);
    if (jump && jump.kind !== 'return') throw lostTrack;
    return jump && frame.convert(this.returned, returns);
  }

  private callHelper(helper: FunctionCode, call: Call, args: Value[]): Value {
    const { through } = this;
    const jumps = this.path.jumps.length;
    this.through = [...through, call];
    try {
      return this.run(helper, args);
    } catch (error) {
      // Only the result of such a helper is lost.
      if (error !== lostTrack || this.regions.helperMatters(helper)) throw error;
      return undefined;
    } finally {
      this.through = through;
      if (!this.regions.helperMatters(helper)) this.path.jumps.length = jumps;
    }
  }

  private execute(frame: Frame, statement: Statement): Jump | undefined {
    this.spendStep();
    const region = () => this.regions.ofStatement(frame.inside, statement);
    switch (statement.kind) {
      case 'block':
        return this.executeAll(frame, statement.statements);
      case 'declare':
        for (const variable of statement.declarations)
          frame.set(variable, variable.init && frame.evaluate(variable.init));
        return undefined;
      case 'expression':
        return void frame.evaluate(statement.expression);
      case 'if': {
        const holds = frame.truthOf(statement.condition);
        const branch = holds ? statement.whenTrue : statement.whenFalse;
        return holds === undefined ? frame.skip(region()) : branch && this.execute(frame, branch);
      }
      case 'for':
      case 'while':
      case 'do':
        return region().matters ? this.executeLoop(frame, statement) : frame.skip(region());
      case 'switch':
        return region().matters ? this.executeSwitch(frame, statement) : frame.skip(region());
      case 'label':
        return this.execute(frame, statement.statement);
      case 'return':
      case 'break':
      case 'continue':
      case 'goto':
        if (statement.kind === 'return') this.returned = statement.value && frame.evaluate(statement.value);
        this.path.jumps.push({ statement, visits: this.path.visits.length });
        return statement;
      default:
        return frame.skip(region());
    }
  }

  private executeAll(frame: Frame, statements: readonly Statement[]): Jump | undefined {
    for (let at = 0, statement; (statement = statements[at]);) {
      const jump = this.execute(frame, statement);
      at = !jump
        ? at + 1
        : statements.findIndex((each) => jump.kind === 'goto' && each.kind === 'label' && each.label === jump.label);
      if (at < 0) return jump;
    }
    return undefined;
  }

  private executeLoop(frame: Frame, loop: Extract<Statement, { body: Statement }>): Jump | undefined {
    const { init, step } = loop.kind === 'for' ? loop : {};
    if (init) this.execute(frame, init);
    for (let isTested = loop.kind !== 'do'; ; isTested = true) {
      const holds = !isTested || !loop.condition || frame.truthOf(loop.condition);
      if (holds === undefined) throw lostTrack;
      if (!holds) return undefined;
      const jump = this.execute(frame, loop.body);
      if (jump && jump.kind !== 'continue') return jump.kind === 'break' ? undefined : jump;
      if (step) frame.evaluate(step);
    }
  }

  private executeSwitch(frame: Frame, { value, cases }: StatementOf<'switch'>): Jump | undefined {
    const [chosen, ...labels] = [value, ...cases.map((each) => each.value)].map(
      (each) => each && integerIn(frame.evaluate(each)),
    );
    // A negative number may equal a large unsigned one.
    const isPlain = (number?: number) => number !== undefined && number >= 0;
    if (!isPlain(chosen) || cases.some((each, at) => each.value && !isPlain(labels[at]))) throw lostTrack;
    const start = labels.includes(chosen) ? labels.indexOf(chosen) : labels.indexOf(undefined);
    const jump =
      start < 0
        ? undefined
        : this.executeAll(
            frame,
            cases.slice(start).flatMap(({ statements }) => statements),
          );
    return jump?.kind === 'break' ? undefined : jump;
  }
}

/** Gives a function that says which watched calls a work-item certainly makes. An item counts from the launch's first. */
export function followItems(code: KernelCode, launch: KnownLaunch, isWatched: (call: Call) => boolean) {
  const regions = new Regions(code, isWatched);
  return (item: readonly number[]): Path => {
    const follower = new ItemFollower(code, regions, launch, item);
    const [kernel] = code.functions;
    try {
      if (kernel) follower.run(kernel, launch.values);
      follower.path.isComplete = kernel !== undefined;
    } catch (error) {
      if (error !== lostTrack) throw error;
    }
    return follower.path;
  };
}

/** The watched calls that the first, the middle and the last work-item certainly make. */
export function sampledPaths(code: KernelCode, launch: KnownLaunch, isWatched: (call: Call) => boolean): Path[] {
  const follow = followItems(code, launch, isWatched);
  return [0, 0.5, 1].map((share) =>
    follow(launch.step.global.map((size) => Math.min(size - 1, Math.floor(share * size)))),
  );
}
