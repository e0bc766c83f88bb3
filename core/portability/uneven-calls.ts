// Finds the barriers, and other calls for a whole group, that stand under a test which may differ within a group.
import type { FunctionCode } from '../run/kernel-code';
import type { Declaration, Expression, Located, Statement } from '../source/ast';
import { resolveType, variableOf } from '../source/model';
import { childExpressions } from '../source/walk';
import { storageOf } from '../run/kernel-code';
import { type Call, isBuiltIn, isGroupCall, type KernelCode } from './calls';
import { rootVariable } from './regions';

/** What a value depends on, as a set of these bits. */
export const depends = {
  onAxis: (axis: number) => 1 << axis,
  onAnyAxis: 7,
  /** On the work-item, in a way that may come out the same for a whole group, as `id / 64` does. */
  perhaps: 8,
  /** On an argument or on memory, so that another launch may go another way. */
  onInput: 16,
};

const onItem = depends.onAnyAxis | depends.perhaps;

/** A test or a jump that only some work-items may take. */
export interface Cause {
  statement: Located & { kind: string };
  dependence: number;
}

export interface UnevenCall {
  call: Call;
  cause: Cause;
}

const maxSteps = 100_000;
const maxDepth = 32;

type Variables = Map<Declaration, number>;

interface Scope {
  inside: FunctionCode;
  variables: Variables;
  /** The tests around the present place. */
  tests: Cause[];
  /** The jumps that some work-items have taken, and whose targets are still ahead. */
  jumps: (Cause & { statement: Statement })[];
  /** The innermost test in a caller that differs. */
  outer?: Cause;
  result: number;
  depth: number;
}

const unionOf = (causes: Cause[]) => causes.reduce((all, { dependence }) => all | dependence, 0);

/** Adds one set of variables to another, and says whether that changed it. */
function join(into: Variables, other: Variables): boolean {
  let isChanged = false;
  for (const [variable, dependence] of other) {
    const before = into.get(variable) ?? 0;
    isChanged ||= (before | dependence) !== before;
    into.set(variable, before | dependence);
  }
  return isChanged;
}

class Search {
  readonly found = new Map<Cause['statement'], UnevenCall>();
  private readonly waits = new Map<FunctionCode, boolean>();
  private readonly ownResults = new Map<FunctionCode, number>();
  private steps = 0;

  constructor(private readonly code: KernelCode) {}

  run(inside: FunctionCode, args: number[], depth: number, outer?: Cause): number {
    const { parameters, body } = inside.definition;
    const variables = new Map(parameters.map((parameter, at) => [parameter, args[at] ?? 0]));
    const scope: Scope = { inside, variables, tests: [], jumps: [], outer, result: 0, depth };
    if (body && depth < maxDepth) this.visit(scope, body);
    return scope.result;
  }

  private causeIn({ tests, jumps, outer }: Scope): Cause | undefined {
    const causes = [...(outer ? [outer] : []), ...jumps, ...tests];
    return (
      causes.find(({ dependence }) => dependence & depends.onAnyAxis) ??
      causes.find(({ dependence }) => dependence & onItem)
    );
  }

  private under<T>(scope: Scope, statement: Cause['statement'], dependence: number, work: () => T): T {
    scope.tests.push({ statement, dependence });
    const result = work();
    scope.tests.pop();
    return result;
  }

  private visit(scope: Scope, statement: Statement): void {
    if (++this.steps > maxSteps) return;
    switch (statement.kind) {
      case 'block':
        return statement.statements.forEach((each) => this.visit(scope, each));
      case 'declare':
        for (const variable of statement.declarations)
          scope.variables.set(variable, variable.init ? this.dependenceOf(scope, variable.init) : 0);
        return;
      case 'expression':
        return void this.dependenceOf(scope, statement.expression);
      case 'if':
        return this.visitBranches(scope, statement, statement.condition, [
          [statement.whenTrue],
          statement.whenFalse ? [statement.whenFalse] : [],
        ]);
      case 'switch':
        return this.catching(scope, 'break', () =>
          this.visitBranches(scope, statement, statement.value, [
            [],
            ...statement.cases.map((each) => each.statements),
          ]),
        );
      case 'for':
      case 'while':
      case 'do':
        return this.catching(scope, 'break', () => this.visitLoop(scope, statement));
      case 'label':
        scope.jumps = scope.jumps.filter(
          ({ statement: jump }) => jump.kind !== 'goto' || jump.label !== statement.label,
        );
        return this.visit(scope, statement.statement);
      case 'return':
      case 'break':
      case 'continue':
      case 'goto': {
        const dependence = unionOf(scope.tests);
        if (statement.kind === 'return' && statement.value)
          scope.result |= dependence | this.dependenceOf(scope, statement.value);
        if (dependence & onItem) scope.jumps.push({ statement, dependence });
        return;
      }
      default:
    }
  }

  /** Jumps of this kind that `work` meets come together again after it. */
  private catching(scope: Scope, kind: 'break' | 'continue', work: () => void): void {
    const earlier = new Set(scope.jumps);
    work();
    scope.jumps = scope.jumps.filter((jump) => jump.statement.kind !== kind || earlier.has(jump));
  }

  private visitBranches(scope: Scope, statement: Statement, test: Expression, branches: Statement[][]): void {
    const dependence = this.dependenceOf(scope, test);
    const { variables, jumps } = scope;
    const [joined, allJumps] = [new Map<Declaration, number>(), new Set(jumps)];
    for (const branch of branches) {
      Object.assign(scope, { variables: new Map(variables), jumps: [...jumps] });
      this.under(scope, statement, dependence, () => branch.forEach((each) => this.visit(scope, each)));
      join(joined, scope.variables);
      for (const jump of scope.jumps) allJumps.add(jump);
    }
    Object.assign(scope, { variables: joined, jumps: [...allJumps] });
  }

  private visitLoop(scope: Scope, loop: Extract<Statement, { body: Statement }>): void {
    const { init, step } = loop.kind === 'for' ? loop : {};
    if (init) this.visit(scope, init);
    const atStart = new Map(scope.variables);
    // A second turn sees what the first has changed, and the work-items that it has lost.
    for (let turn = 0, isChanged = true; isChanged && this.steps < maxSteps; turn++) {
      const jumps = scope.jumps.length;
      this.under(scope, loop, loop.condition ? this.dependenceOf(scope, loop.condition) : 0, () => {
        this.catching(scope, 'continue', () => this.visit(scope, loop.body));
        if (step) this.dependenceOf(scope, step);
      });
      isChanged = join(atStart, scope.variables) || (turn === 0 && scope.jumps.length > jumps);
      scope.variables = new Map(atStart);
    }
  }

  private dependenceOf(scope: Scope, expression: Expression): number {
    this.steps++;
    const of = (part: Expression) => this.dependenceOf(scope, part);
    switch (expression.kind) {
      case 'name': {
        const variable = variableOf(expression);
        return (variable && scope.variables.get(variable)) ?? 0;
      }
      case 'assign':
      case 'update': {
        const value = expression.kind === 'assign' ? of(expression.value) : 0;
        const before = of(expression.target);
        const isReplaced = expression.kind === 'assign' && !expression.operator && expression.target.kind === 'name';
        const operator = expression.kind === 'assign' ? expression.operator : undefined;
        const dependence = isReplaced ? value : combined(operator, before, value);
        this.assign(scope, expression.target, dependence);
        return dependence;
      }
      case 'binary': {
        const { operator, left, right } = expression;
        const first = of(left);
        const isTest = operator === '&&' || operator === '||';
        return combined(operator, first, isTest ? this.under(scope, expression, first, () => of(right)) : of(right));
      }
      case 'comma':
        of(expression.left);
        return of(expression.right);
      case 'conditional': {
        const test = of(expression.condition);
        return this.under(scope, expression, test, () =>
          childExpressions(expression)
            .slice(1)
            .reduce((all, each) => all | of(each), test),
        );
      }
      case 'call':
        return this.call(scope, expression, expression.args.map(of));
      default: {
        const isLoad = expression.kind === 'index' || (expression.kind === 'unary' && expression.operator === '*');
        return childExpressions(expression).reduce((all, each) => all | of(each), isLoad ? depends.onInput : 0);
      }
    }
  }

  /** Memory that a group shares holds the same for all of it, whoever wrote it. */
  private assign({ inside: { unit }, variables, tests }: Scope, target: Expression, dependence: number): void {
    const variable = rootVariable(target);
    if (!variable) return;
    const type = resolveType(unit, variable.type);
    const isPointee =
      target.kind !== 'name' && (type.kind === 'pointer' || (type.kind === 'array' && variable.isParameter));
    if (isPointee) return;
    const isShared = (storageOf(unit, variable).space ?? 'private') !== 'private';
    variables.set(variable, isShared ? depends.onInput : dependence | unionOf(tests));
  }

  private call(scope: Scope, call: Call, args: number[]): number {
    const { unit } = scope.inside;
    const ofArgs = args.reduce((all, each) => all | each, 0);
    if (!isBuiltIn(unit, call)) {
      const helper = this.code.helperOf(unit, call);
      if (!helper) return ofArgs;
      if (this.hasGroupCalls(helper)) return this.run(helper, args, scope.depth + 1, this.causeIn(scope));
      return this.ownResultOf(helper, scope.depth) | ofArgs;
    }
    const {
      callee,
      args: [first],
    } = call;
    if (isGroupCall(call)) {
      const cause = this.causeIn(scope);
      if (cause && !this.found.has(cause.statement)) this.found.set(cause.statement, { call, cause });
      return callee.includes('_scan_') ? depends.onAnyAxis | depends.onInput : ofArgs & depends.onInput;
    }
    if (/^get_(global|local)_id$/.test(callee)) {
      const axis = first && unit.constantOf(first)?.value;
      return typeof axis === 'bigint' ? (axis < 3n ? depends.onAxis(Number(axis)) : 0) : depends.onAnyAxis;
    }
    if (/^atom(ic)?_(?!load)/.test(callee)) return depends.perhaps | depends.onInput;
    return /^get_((global|local)_linear|sub_group(_local)?)_id$/.test(callee) ? depends.onAnyAxis : ofArgs;
  }

  private hasGroupCalls(helper: FunctionCode): boolean {
    const waits =
      this.waits.get(helper) ??
      [...this.code.reachedFrom(helper)].some(({ expressions }) =>
        expressions.some((each) => each.kind === 'call' && isGroupCall(each)),
      );
    this.waits.set(helper, waits);
    return waits;
  }

  /** What a helper's result depends on besides its arguments. */
  private ownResultOf(helper: FunctionCode, depth: number): number {
    if (!this.ownResults.has(helper)) this.ownResults.set(helper, 0).set(helper, this.run(helper, [], depth + 1));
    return this.ownResults.get(helper) ?? 0;
  }
}

/** Dividing a position, masking it, or taking another from it is how a kernel finds where its group starts. */
function combined(operator: string | undefined, left: number, right: number): number {
  const isCoarser = operator === '/' || operator === '>>' || operator === '&' || (operator === '-' && right & onItem);
  const all = left | right;
  return isCoarser && left & onItem && !(left & depends.onInput && operator === '&')
    ? (all & ~onItem) | depends.perhaps
    : all;
}

/** The first such call for each cause. */
export function findUnevenCalls(code: KernelCode): UnevenCall[] {
  const [kernel] = code.functions;
  if (!kernel || !code.builtInCalls.some(isGroupCall)) return [];
  const search = new Search(code);
  search.run(
    kernel,
    kernel.definition.parameters.map(() => depends.onInput),
    0,
  );
  return [...search.found.values()];
}
