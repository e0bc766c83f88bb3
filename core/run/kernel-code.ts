import type { Plan } from '../plan/plan';
import type { Declaration, Expression, FunctionSyntax, TypeSyntax } from '../source/ast';
import { findFunction, type ProgramModel, resolveType, type UnitModel } from '../source/model';
import { declarationsIn, walk, walkExpression } from '../source/walk';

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

export function partsOfExpression(root: Expression): Expression[] {
  const parts: Expression[] = [];
  walkExpression(root, { expression: (each) => parts.push(each) });
  return parts;
}

/** The type that holds a variable's address space and `const`: for an array, its element's. */
export function storageOf(unit: UnitModel, { type }: Pick<Declaration, 'type'>): TypeSyntax {
  const resolved = resolveType(unit, type);
  return resolved.kind === 'array' ? storageOf(unit, { type: resolved.element }) : resolved;
}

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
    const index = findFunction(model, name, preferredUnit)?.unit ?? 0;
    for (const overload of model.units[index]?.functionsNamed(name) ?? []) visitDefinition(index, overload);
  };
  const visitDefinition = (index: number, definition: FunctionSyntax) => {
    const unit = model.units[index];
    if (!unit || !definition.body || found.has(definition)) return;
    const declarations: Declaration[] = [];
    const expressions: Expression[] = [];
    walk(definition.body, {
      statement: (each) => declarations.push(...declarationsIn(each)),
      expression: (each) => expressions.push(each),
    });
    found.set(definition, {
      unit,
      definition,
      declarations,
      expressions,
      get constants() {
        const names = new Set(expressions.flatMap((each) => (each.kind === 'name' && !each.local ? each.name : [])));
        return [...names].flatMap((each) => unit.variables.get(each)?.init ?? []).flatMap(partsOfExpression);
      },
    });
    for (const callee of new Set(expressions.flatMap((each) => (each.kind === 'call' ? each.callee : []))))
      visit(callee, index);
  };
  for (const kernel of kernels) visit(kernel);
  return [...found.values()];
}
