import type { Declaration, Expression, FunctionSyntax, Located, Statement, TypeSyntax } from '../source/ast';
import type { ProgramModel, UnitModel } from '../source/model';
import { expressionText } from '../source/print/print';
import { NotFollowed, type Site, type SiteTable } from './table';

export type Branch = Extract<Statement, { kind: 'if' | 'for' | 'while' | 'do' | 'switch' }>;

/**
 * What is asked of a running kernel. Each hook gives OpenCL C, in which `clpad` is the work-item's context. Names that
 * it adds must start with `clpad_`.
 */
export interface Question {
  /** Its file from `assets/kernels/`. Read once the whole program has been rewritten. */
  source(table: SiteTable): string;
  /** `clpad_touch` hears of each access once, from its first byte to its last, and not of what is written. */
  readonly takesWholeAccesses?: boolean;
  /** `clpad_touch` gets zeros for the padding of a struct that is written. */
  readonly comparesWrites?: boolean;
  /** Statements for the start of a function, and for each of its ways out. */
  enter?(out: Rewriter): string;
  leave?(out: Rewriter, at: Located): string;
  /** What stands in place of a branch's rewritten condition, or a `switch`'s value. */
  condition?(out: Rewriter, branch: Branch, rewritten: string): string | undefined;
  /** What stands in place of a rewritten expression whose value is used or dropped. It must keep the type. */
  expression?(out: Rewriter, original: Expression, rewritten: Expression): Expression | undefined;
  /** The statements that stand in place of a rewritten one, which is among them. Not asked about the first clause of a `for`. */
  statement?(out: Rewriter, original: Statement, rewritten: Statement): Statement[] | undefined;
}

/** A pointer's value, and the object that it came from. `ref` has no effects, and holds once `value` has run. */
export interface Tracked {
  value: string;
  ref: string;
}

/** Text that is printed as it stands, in a node's place. It must need no brackets. */
export const raw = (text: string, { position, end }: Located): Expression => ({
  kind: 'name',
  name: text,
  position,
  end,
});

export const rawStatement = (text: string, at: Located): Statement => ({
  kind: 'expression',
  expression: raw(text, at),
  position: at.position,
  end: at.end,
});

export const textOf = (expression: Expression) =>
  expression.kind === 'name' ? expression.name : `(${expressionText(expression)})`;

/** The type of a variable that can hold an expression's value. The comma drops its address space and `const`. */
export const valueTypeOf = (text: string) => `__typeof__(((void)0, ${text}))`;

export interface ProgramRewrite {
  model: ProgramModel;
  table: SiteTable;
  question: Question;
  /** The alignment that arrays are given, so that only a wrong offset can misalign an access through a cast. */
  arrayAlignment: number;
}

/** Rewrites one function. Its parts call each other through this. */
export abstract class Rewriter {
  /** The variables that hold refs, which are declared at the function's start. */
  readonly refVariables: string[] = [];
  /** The ref of each pointer variable that changes only by assignment, and of each image and sampler. */
  readonly refs = new Map<Declaration, string>();
  /** The ref of each `local` variable's memory. */
  readonly localRefs = new Map<Declaration, string>();
  private serial = 0;

  /** `isLaunched` is false for a kernel that another one calls. */
  constructor(
    readonly program: ProgramRewrite,
    readonly unit: UnitModel,
    readonly definition: FunctionSyntax,
    readonly isLaunched: boolean,
  ) {}

  abstract expression(node: Expression): Expression;
  abstract statement(node: Statement): Statement;
  abstract statements(nodes: Statement[]): Statement[];
  abstract pointer(node: Expression): Tracked;
  /** The user's expression, for `__typeof__` and `sizeof`, which do not run it. */
  abstract unevaluated(node: Expression): string;

  text(node: Expression): string {
    return textOf(this.expression(node));
  }

  /** A name for a variable of our own. */
  name(): string {
    return `clpad_${this.serial++}`;
  }

  refVariable(): string {
    const name = this.name();
    this.refVariables.push(name);
    return name;
  }

  /** Declares a variable with an expression's value. */
  hold(name: string, node: Expression, value = this.text(node)): string {
    return `${valueTypeOf(this.unevaluated(node))} ${name} = ${value};`;
  }

  site(kind: Site['kind'], { position, end }: Located, access?: Site['access']): number {
    return this.program.table.addSite({ kind, position, end, access });
  }

  typeOf(node: Expression): TypeSyntax {
    const type = this.unit.typeOf(node);
    if (type) return type;
    throw new NotFollowed(`the type of ${expressionText(node).slice(0, 60)}`, node.position);
  }
}
