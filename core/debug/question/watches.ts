// From a watch as the user typed it to an expression at a statement.
import type { WatchRequest } from '../../contract/debug';
import { builtIns } from '../../language/built-ins/table';
import { failureOf, Refusal } from '../../outcome';
import { codeOf, type FunctionCode, partsOfExpression } from '../../run/kernel-code';
import type { Expression, FunctionSyntax, Statement } from '../../source/ast';
import { numericOf, pointeeOf } from '../../source/check/types';
import { expandWith } from '../../source/expand';
import { tokensOf } from '../../source/lex';
import { bindingOf, findFunction, integerOf, type ProgramModel, type UnitModel } from '../../source/model';
import { expressionText } from '../../source/print/print';
import { declarationsIn } from '../../source/walk';
import { fileName } from '../../pad/names';
import { nearestName, offerChoices } from '../../text';
import { type ClType, numericType } from '../../types/cl-type';
import { pointerType } from '../values';
import { outlineOf, type Scope, visibleIn } from './outline';
import { isPrivate, shownType } from './value-types';

const mostWatchedBytes = 1024;

export interface Watch {
  asked: WatchRequest;
  /** Its value is only whether it is true. */
  isCondition: boolean;
  file?: string;
  line: number;
  problem?: string;
  type?: ClType;
  /** A line of a header may lie in several functions. */
  places: { definition: FunctionSyntax; statement: Statement; expression: Expression }[];
}

/** The name of the file that a watch's own text lies in, so that an error there can be told from one in the kernel. */
export const watchFile = (number: number) => `<watch ${number}>`;

/** One of the program's files, by its path or the end of that. */
export function fileNamed(model: ProgramModel, name: string): string {
  const files = [...new Set(model.units.flatMap(({ preprocessed }) => [...preprocessed.files.keys()]))];
  const slashed = (path: string) => path.replaceAll('\\', '/');
  const found = files.includes(name) ? [name] : files.filter((file) => slashed(file).endsWith(`/${slashed(name)}`));
  if (found[0] !== undefined && found.length === 1) return found[0];
  throw new Refusal(
    found.length > 1
      ? `Several of the program's files are called ${name}. Give more of its path.`
      : `${name} is not one of the program's sources or headers. ${offerChoices(fileName(name), files.map(fileName))}`,
  );
}

/** The macros as they are at a line, as far as that can be told afterwards. */
function macrosAt({ preprocessed }: UnitModel, { position: { file, line } }: Statement, scope: Scope | undefined) {
  const macros = new Map(preprocessed.macros);
  const own = preprocessed.definitions.filter(({ position }) => position?.file === file);
  const isLater = ({ position }: (typeof own)[number]) => (position?.line ?? 0) > line;
  for (const macro of own.filter(isLater)) if (macros.get(macro.name) === macro) macros.delete(macro.name);
  for (const macro of own) if (!isLater(macro)) macros.set(macro.name, macro);
  for (const { name } of visibleIn(scope)) if (!macros.get(name)?.parameters) macros.delete(name);
  return macros;
}

const hasEffect =
  /^(printf|barrier|wait_group_events|vstore\w*|write_image\w+|(work|sub)_group_\w+|async_\w+|atom(ic)?_(?!load)\w+|intel_sub_group\w+|\w+_pipe|enqueue_\w+)$/;
const storesResult = /^(sincos|fract|modf|frexp|lgamma_r|remquo)$/;

/** Whether an lvalue is part of one of its own function's private variables. */
function isOwnVariable(unit: UnitModel, node: Expression | undefined): boolean {
  if (node?.kind === 'name') return !!node.local && isPrivate(unit, unit.typeOf(node));
  if (node?.kind === 'member') return !node.throughPointer && isOwnVariable(unit, node.base);
  return node?.kind === 'index' && unit.typeOf(node.base)?.kind !== 'pointer' && isOwnVariable(unit, node.base);
}

/** A helper may change its own variables. */
function changesOthers({ unit, expressions }: FunctionCode): boolean {
  return expressions.some((each) => {
    if (each.kind === 'assign' || each.kind === 'update') return !isOwnVariable(unit, each.target);
    if (each.kind !== 'call') return false;
    const last = each.args.at(-1);
    const storesOwn = last?.kind === 'unary' && last.operator === '&' && isOwnVariable(unit, last.operand);
    return hasEffect.test(each.callee) || (storesResult.test(each.callee) && !storesOwn);
  });
}

class UnknownName extends Refusal {}

function checkPart(model: ProgramModel, reached: FunctionCode[], unit: UnitModel, part: Expression, known: string[]) {
  const refuse = (reason: string) => new Refusal(`${reason} A watch must have no side effects.`);
  if (part.kind === 'assign' || part.kind === 'update') {
    const hint = part.kind === 'assign' && !part.operator ? ' To compare, write ==.' : '';
    throw refuse(`It would change ${expressionText(part.target)}.${hint}`);
  }
  if (part.kind === 'statements') throw refuse('It holds statements.');
  if (part.kind === 'name' && !bindingOf(unit, part) && !unit.typeOf(part)) {
    const nearest = nearestName(part.name, known);
    throw new UnknownName(`${part.name} is not in scope there.${nearest ? ` Did you mean ${nearest}?` : ''}`);
  }
  if (part.kind !== 'call') return;
  const { callee } = part;
  if (!findFunction(model, callee)) {
    if (hasEffect.test(callee) || storesResult.test(callee)) throw refuse(`${callee} does more than give a value.`);
    if (!builtIns().has(callee) && !unit.typeOf(part)) throw new Refusal(`There is no function ${callee}.`);
  } else if (codeOf(model, [callee]).some(changesOthers)) throw refuse(`${callee} may change memory, or wait.`);
  else if (!reached.some((code) => code.expressions.some((each) => each.kind === 'call' && each.callee === callee)))
    throw new Refusal(`The launch never calls ${callee}, so it is not built. Watch what it computes instead.`);
}

/** A variable, or a part of one that cannot lie outside it. */
function isFixedPart(unit: UnitModel, node: Expression): boolean {
  if (node.kind === 'member') return !node.throughPointer && isFixedPart(unit, node.base);
  if (node.kind !== 'index') return node.kind === 'name';
  const [outer, index = -1] = [shownType(unit, unit.typeOf(node.base)), integerOf(unit, node.index)];
  return outer?.kind === 'array' && index >= 0 && index < outer.length && isFixedPart(unit, node.base);
}

function typeOfWatch(unit: UnitModel, expression: Expression, isCondition: boolean): ClType {
  const written = unit.typeOf(expression);
  if (isCondition && (numericOf(unit, written) || pointeeOf(unit, written))) return numericType('uchar');
  if (isCondition) throw new Refusal('It is neither true nor false. Write a comparison.');
  const isWhole = isFixedPart(unit, expression) && isPrivate(unit, written);
  const type = written?.kind === 'array' && !isWhole ? pointerType : shownType(unit, written);
  if (!type) throw new Refusal('It has no value that CLPad can show.');
  if (type.sizeBytes <= mostWatchedBytes) return type;
  throw new Refusal(`Its value takes over ${mostWatchedBytes} bytes. Watch one element or field of it.`);
}

function noStatement(code: FunctionCode[], file: string, line: number): Refusal {
  const lines = code
    .flatMap(({ unit, definition }) => [...outlineOf(unit, definition).statements.keys()])
    .flatMap(({ position }) => (position.file === file ? position.line : []));
  const [nearest] = lines.sort((a, b) => Math.abs(a - line - 0.1) - Math.abs(b - line - 0.1));
  const hint = nearest === undefined ? '' : ` The nearest is on line ${nearest}.`;
  return new Refusal(`No statement that the launch can run starts on line ${line} of ${fileName(file)}.${hint}`);
}

/** `file` is for a watch that names none. One that cannot be made has a `problem`, and no places. */
export function resolveWatch(
  model: ProgramModel,
  code: FunctionCode[],
  { asked, isCondition, number, file }: Pick<Watch, 'asked' | 'isCondition'> & { number: number; file: string },
): Watch {
  const watch: Watch = { asked, isCondition, line: asked.line, places: [] };

  function read({ unit }: FunctionCode, statement: Statement, scope: Scope | undefined): Expression {
    const tokens = expandWith(tokensOf(asked.expression, watchFile(number)), macrosAt(unit, statement, scope));
    const locals = visibleIn(scope);
    const expression = unit.parseExpression(tokens, locals);
    if (expression.kind === 'unknown' || expression.kind === 'list') throw new Refusal('It is not an expression.');
    const declared = declarationsIn((statement.kind === 'for' && statement.init) || statement).map(({ name }) => name);
    const names = locals.map(({ name }) => name);
    for (const part of partsOfExpression(expression)) {
      if (part.kind === 'name' && !bindingOf(unit, part) && declared.includes(part.name))
        throw new UnknownName(
          `A watch is read before its line runs, and ${part.name} is declared there. Use the next line.`,
        );
      checkPart(model, code, unit, part, names);
    }
    return expression;
  }

  function place(own: FunctionCode): void {
    const { unit, definition } = own;
    const { start, end } = definition;
    const isNear = asked.isLenient && start.file === watch.file && start.line <= asked.line && asked.line <= end.line;
    const all = [...outlineOf(unit, definition).statements].filter(
      ([{ kind, position }]) => position.file === watch.file && kind !== 'label' && kind !== 'pragma',
    );
    const onLine = all.filter(([{ position }]) => position.line === asked.line);
    const candidates = isNear ? all.filter(([{ position }]) => position.line >= asked.line) : onLine.slice(0, 1);
    let unknown: UnknownName | undefined;
    for (const [statement, { scope }] of candidates) {
      try {
        const expression = read(own, statement, scope);
        const type = typeOfWatch(unit, expression, isCondition);
        if ((watch.type ??= type).name === type.name) watch.places.push({ definition, statement, expression });
        watch.line = statement.position.line;
        return;
      } catch (error) {
        if (!(error instanceof UnknownName)) throw error;
        unknown ??= error;
      }
    }
    if (unknown) throw unknown;
  }

  try {
    watch.file = asked.file === undefined ? file : fileNamed(model, asked.file);
    code.forEach(place);
    if (watch.places.length === 0) throw noStatement(code, watch.file, asked.line);
    return watch;
  } catch (error) {
    return { ...watch, places: [], problem: failureOf(error).message };
  }
}
