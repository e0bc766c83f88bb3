import { childExpressions, ownExpressions } from '../guess/syntax';
import type { Plan } from '../plan/plan';
import type { Declaration, Expression, FunctionSyntax, Statement } from '../source/ast';
import { findFunction, type ProgramModel, type UnitModel } from '../source/model';
import { childStatements } from '../source/walk';

/** A function's parts, in flat lists. */
export interface FunctionCode {
  unit: UnitModel;
  definition: FunctionSyntax;
  /** Its variables, without its parameters. */
  declarations: Declaration[];
  expressions: Expression[];
  /** The initial values of the program-scope variables that it names. Slow for a large table. */
  readonly constants: Expression[];
}

/** A node and all below it, in the order of the source. A long sum is too deep for recursion. */
function flatten<Node>(root: Node, childrenOf: (node: Node) => Node[]): Node[] {
  const [parts, pending]: [Node[], Node[]] = [[], [root]];
  for (let node = pending.pop(); node; node = pending.pop()) {
    parts.push(node);
    for (const child of childrenOf(node).toReversed()) pending.push(child);
  }
  return parts;
}

export const partsOfExpression = (expression: Expression) => flatten(expression, childExpressions);
export const partsOfStatement = (statement: Statement) => flatten(statement, childStatements);

export const kernelsOf = ({ commands }: Plan) =>
  new Set(commands.flatMap((command) => (command.kind === 'launch' ? command.kernel : [])));

const knownCode = new WeakMap<ProgramModel, Map<string, FunctionCode[]>>();

/** The kernels and every function that they may call, each once. */
export function codeOf(model: ProgramModel, kernels: Iterable<string>): FunctionCode[] {
  const known = knownCode.get(model) ?? new Map<string, FunctionCode[]>();
  const names = [...kernels];
  const code = known.get(names.join()) ?? collectCode(model, names);
  knownCode.set(model, known.set(names.join(), code));
  return code;
}

function collectCode(model: ProgramModel, kernels: string[]): FunctionCode[] {
  const found = new Map<FunctionSyntax, FunctionCode>();
  const visit = (name: string, preferredUnit?: number) => {
    const { unit: index = 0, definition } = findFunction(model, name, preferredUnit) ?? {};
    const unit = model.units[index];
    if (!unit || !definition?.body || found.has(definition)) return;
    const statements = partsOfStatement(definition.body);
    const expressions = statements.flatMap(ownExpressions).flatMap(partsOfExpression);
    const declarations = statements.flatMap((each) => (each.kind === 'declare' ? each.declarations : []));
    found.set(definition, {
      unit,
      definition,
      declarations,
      expressions,
      get constants() {
        const names = new Set(expressions.flatMap((each) => (each.kind === 'name' ? each.name : [])));
        return [...names].flatMap((each) => unit.variables.get(each)?.init ?? []).flatMap(partsOfExpression);
      },
    });
    for (const callee of new Set(expressions.flatMap((each) => (each.kind === 'call' ? each.callee : []))))
      visit(callee, index);
  };
  for (const kernel of kernels) visit(kernel);
  return [...found.values()];
}
