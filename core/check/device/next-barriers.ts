// Which barriers a work-item can meet next, from each way out of a branch. Some drivers send a whole group the way
// that its first item takes, so a disagreement has to be seen at the branch.
import { isGroupFunction } from '../../record/barriers';
import type { Branch } from '../../record/rewriter';
import { codeOf, type FunctionCode } from '../../run/kernel-code';
import type { Expression, ExpressionOf, Statement } from '../../source/ast';
import type { ProgramModel } from '../../source/model';
import { childExpressions, type LoopStatement, ownExpressions } from '../../source/walk';

// A set of barriers is a mask. Past 29 they share bits, which can only hide a disagreement.
const barrierBits = 29;
export const kernelEnd = 2 ** 29;
/** The function returns first. */
const returns = 2 ** 30;

interface Jumps {
  owner: string;
  breaks: number;
  continues: number;
}

/** What a choice goes on to evaluate if its first operand is true, and if it is false. Empty for other expressions. */
function waysOf(node: Expression): (Expression | undefined)[] {
  if (node.kind === 'conditional') return [node.whenTrue, node.whenFalse];
  if (node.kind !== 'binary') return [];
  return node.operator === '&&' ? [node.right, undefined] : node.operator === '||' ? [undefined, node.right] : [];
}

export class NextBarriers {
  readonly bits = new Map<ExpressionOf<'call'>, number>();
  /** For an `if`, a loop, `?:`, `&&` or `||`, true and then false. For a `switch`, each case and then no case. */
  private readonly edges = new Map<Branch | Expression, number[]>();
  /** Grow until a whole pass changes none: what comes first in a function, after it, at a label and at a loop's start. */
  private readonly facts = new Map<string | Statement, number>();
  private readonly names: Set<string>;
  private hasChanged = false;

  constructor(model: ProgramModel, kernels: ReadonlySet<string>) {
    const code = codeOf(model, kernels);
    this.names = new Set(code.map(({ definition }) => definition.name));
    for (const each of code.flatMap(({ expressions }) => expressions))
      if (each.kind === 'call' && isGroupFunction(each.callee) && !this.names.has(each.callee))
        this.bits.set(each, 2 ** (this.bits.size % barrierBits));
    for (const kernel of kernels) this.add(`after ${kernel}`, kernelEnd);
    while (this.bits.size > 0 && this.hasChanged) {
      this.hasChanged = false;
      for (const each of code.toReversed()) this.function(each);
    }
  }

  /** Undefined where the way that an item takes makes no difference. */
  edgesOf(branch: Branch | Expression, owner: string): number[] | undefined {
    const edges = this.edges.get(branch)?.map((mask) => this.resolved(mask, owner));
    return edges?.some((mask) => mask !== edges[0]) ? edges : undefined;
  }

  private fact(key: string | Statement): number {
    return this.facts.get(key) ?? 0;
  }

  private add(key: string | Statement, mask: number): number {
    const all = this.fact(key) | mask;
    this.hasChanged ||= all !== this.fact(key);
    this.facts.set(key, all);
    return all;
  }

  private resolved(mask: number, owner: string): number {
    return mask & returns ? (mask & ~returns) | this.fact(`after ${owner}`) : mask;
  }

  private function({ definition: { name, body } }: FunctionCode): void {
    if (body) this.add(`first ${name}`, this.statement(body, returns, { owner: name, breaks: 0, continues: 0 }));
  }

  /** What can come first from a node's start, given what can come first after it. */
  private expression(node: Expression | undefined, after: number, jumps: Jumps): number {
    if (!node) return after;
    if (node.kind === 'statements') return this.statement(node.body, after, jumps);
    let next = after;
    if (node.kind === 'call' && this.names.has(node.callee)) {
      const first = this.fact(`first ${node.callee}`);
      this.add(`after ${node.callee}`, this.resolved(after, jumps.owner));
      next = (first & ~returns) | (first & returns ? after : 0);
    } else if (node.kind === 'call') next = this.bits.get(node) ?? after;
    const children = childExpressions(node);
    const ways = waysOf(node);
    if (ways.length > 0) {
      const [whenTrue = next, whenFalse = next] = ways.map((each) => this.expression(each, next, jumps));
      return this.expression(children[0], this.branch(node, [whenTrue, whenFalse]), jumps);
    }
    return (node.kind === 'assign' ? children : children.toReversed()).reduce(
      (mask, each) => this.expression(each, mask, jumps),
      next,
    );
  }

  /** Keeps what lies ahead on each way out of a branch, and gives what lies ahead on any. */
  private branch(node: Branch | Expression, edges: number[]): number {
    this.edges.set(node, edges);
    return edges.reduce((a, b) => a | b);
  }

  private sequence(statements: Statement[], after: number, jumps: Jumps): number {
    return statements.reduceRight((mask, each) => this.statement(each, mask, jumps), after);
  }

  private loop(node: LoopStatement, after: number, jumps: Jumps): number {
    const continues = this.expression(node.kind === 'for' ? node.step : undefined, this.fact(node), jumps);
    const body = this.statement(node.body, continues, { ...jumps, breaks: after, continues });
    if (node.condition) this.edges.set(node, [body, after]);
    const test = this.add(node, this.expression(node.condition, body | (node.condition ? after : 0), jumps));
    if (node.kind === 'for' && node.init) return this.statement(node.init, test, jumps);
    return node.kind === 'do' ? body : test;
  }

  private statement(node: Statement, after: number, jumps: Jumps): number {
    switch (node.kind) {
      case 'block':
        return this.sequence(node.statements, after, jumps);
      case 'if': {
        const edges = [node.whenTrue, node.whenFalse].map((each) =>
          each ? this.statement(each, after, jumps) : after,
        );
        return this.expression(node.condition, this.branch(node, edges), jumps);
      }
      case 'for':
      case 'while':
      case 'do':
        return this.loop(node, after, jumps);
      case 'switch': {
        const edges = [after];
        for (const { statements } of node.cases.toReversed())
          edges.unshift(this.sequence(statements, edges[0] ?? after, { ...jumps, breaks: after }));
        edges[node.cases.length] = edges[node.cases.findIndex(({ value }) => !value)] ?? after;
        return this.expression(node.value, this.branch(node, edges), jumps);
      }
      case 'break':
        return jumps.breaks;
      case 'continue':
        return jumps.continues;
      case 'goto':
        return this.fact(`${jumps.owner}: ${node.label}`);
      case 'label':
        return this.add(`${jumps.owner}: ${node.label}`, this.statement(node.statement, after, jumps));
      default:
        return ownExpressions(node).reduceRight(
          (mask, each) => this.expression(each, mask, jumps),
          node.kind === 'return' ? returns : after,
        );
    }
  }
}
