// The code around an assignment or an atomic, which records its target's indices and its value.
import { type Place, placeOf } from '../../record/places';
import { refVariableOf } from '../../record/pointers';
import { type Rewriter, valueTypeOf } from '../../record/rewriter';
import type { Expression, ExpressionOf } from '../../source/ast';
import { pointeeOf } from '../../source/check/types';
import { integerOf } from '../../source/model';
import { expressionText } from '../../source/print/print';
import { type ClType, numericType, scalars } from '../../types/cl-type';
import type { Part } from '../program';
import { bitsText, type Points, putText } from './points';
import { shownType } from './value-types';

export type Change = ExpressionOf<'assign' | 'update'>;
type Call = ExpressionOf<'call'>;

/** The variables that take the values of some operands on the way. */
export type Captures = Map<Expression, string>;

/** The indices of a target that are known only when it runs. */
export function recordedIndices(out: Rewriter, { target }: Change): Expression[] {
  const { root, steps } = placeOf(out, target);
  const all = [root, ...steps].flatMap((each) => ('index' in each && each.index ? each.index : []));
  return all.filter((index) => integerOf(out.unit, index) === undefined);
}

/** The target as it is written, cut where each recorded index goes. */
function nameOfPlace(out: Rewriter, { root, steps }: Place): string[] {
  const cut = '\0';
  const indexText = (index: Expression) => `[${integerOf(out.unit, index) ?? cut}]`;
  let rest = steps.map((step) => ('index' in step ? indexText(step.index) : `.${step.name}`)).join('');
  if (root.kind !== 'pointer') return (expressionText(root.node) + rest).split(cut);
  const written = expressionText(root.pointer);
  const isTight = ['name', 'member', 'index', 'call'].includes(root.pointer.kind);
  const pointer = isTight ? written : `(${written})`;
  if (root.index) rest = pointer + indexText(root.index) + rest;
  else if (rest.startsWith('.')) rest = `${pointer}->${rest.slice(1)}`;
  else rest = rest ? `(*${pointer})${rest}` : `*${root.pointer.kind === 'update' ? written : pointer}`;
  return rest.split(cut);
}

function partOfPlace(out: Rewriter, points: Points, { root, steps }: Place): Part | undefined {
  const variable = root.kind === 'variable' ? points.variableOf(root.declaration) : undefined;
  const whole = variable === undefined ? undefined : points.program.variables[variable];
  if (variable === undefined || !whole || whole.isShared) return undefined;
  const part: Part = { variable, offset: 0, indices: [] };
  let type: ClType = whole.type;
  for (const step of steps) {
    if (step.kind === 'field') {
      const field = type.kind === 'struct' ? type.fields.find(({ name }) => name === step.name) : undefined;
      if (!field) return undefined;
      part.offset += field.offsetBytes;
      type = field.type;
    } else if (step.kind === 'lanes') {
      const outer = part.lanes?.picked;
      const bytes = type.kind === 'numeric' ? scalars[type.scalar].bytes : 0;
      part.lanes = { picked: step.lanes.map((lane) => outer?.[lane] ?? lane), bytes };
    } else {
      if (type.kind === 'struct' || part.lanes) return undefined;
      const length: number = type.kind === 'array' ? type.length : type.width;
      type = type.kind === 'array' ? type.element : numericType(type.scalar);
      const index = integerOf(out.unit, step.index);
      if (index === undefined) part.indices.push({ stride: type.sizeBytes, length });
      else part.offset += index * type.sizeBytes;
    }
  }
  return part;
}

/** `also` gives more code for the new value. */
export function changeText(
  out: Rewriter,
  points: Points,
  captures: Captures,
  { node, rewritten }: { node: Change; rewritten: string },
  also: (type: ClType, name: string) => string,
): string | undefined {
  const type = shownType(out.unit, out.unit.typeOf(node.target));
  const indices = recordedIndices(out, node).flatMap((index) => captures.get(index) ?? []);
  const declared = indices.map((name) => `long ${name} = 0;`).join(' ');
  if (!type) return declared ? `({ ${declared} ${rewritten}; })` : undefined;
  const place = placeOf(out, node.target);
  const [name, part] = [nameOfPlace(out, place), partOfPlace(out, points, place)];
  const point = points.add({ kind: 'assign', position: node.position, name, type, part });
  const result = out.name();
  const isPostfix = node.kind === 'update' && !node.isPrefix;
  const now = isPostfix ? out.name() : result;
  const updated = isPostfix ? `__typeof__(${result}) ${now} = ${result}; ${now}${node.operator};` : '';
  const numbers = indices.map((index) => `clpad_put(clpad, CLPAD_NUMBER, ${index});`).join(' ');
  const put = putText(point, type, now, refVariableOf(out, node.target));
  return `({ ${declared} ${out.hold(result, node.target, rewritten)} if (!clpad_mute) { ${updated} ${numbers} ${put} } ${also(type, result)} ${result}; })`;
}

/** What an atomic leaves in memory, from what it found there and its operands. */
const atomicResults: Record<string, (old: string, first: string, second: string) => string> = {
  add: (old, by) => `${old} + ${by}`,
  sub: (old, by) => `${old} - ${by}`,
  inc: (old) => `${old} + 1`,
  dec: (old) => `${old} - 1`,
  and: (old, mask) => `${old} & ${mask}`,
  or: (old, mask) => `${old} | ${mask}`,
  xor: (old, mask) => `${old} ^ ${mask}`,
  min: (old, other) => `${old} < ${other} ? ${old} : ${other}`,
  max: (old, other) => `${old} > ${other} ? ${old} : ${other}`,
  xchg: (_, value) => value,
  exchange: (_, value) => value,
  store: (_, value) => value,
  init: (_, value) => value,
  compare_exchange: (_, value) => value,
  cmpxchg: (old, wanted, value) => `${old} == ${wanted} ? ${value} : ${old}`,
};

function atomicOf(out: Rewriter, { callee, args }: Call) {
  const { unit } = out;
  const [, name = ''] = /^atom(?:ic)?_(?:fetch_)?([a-z_]+?)(?:_strong|_weak)?(?:_explicit)?$/.exec(callee) ?? [];
  const type = args[0] && shownType(unit, pointeeOf(unit, unit.typeOf(args[0])));
  const isBuiltIn = Object.hasOwn(atomicResults, name) && unit.functionsNamed(callee).length === 0;
  if (!isBuiltIn || !type || !bitsText(type, '')) return undefined;
  const operands = name === 'compare_exchange' ? args.slice(2, 3) : args.slice(1, name === 'cmpxchg' ? 3 : 2);
  return { name, type, resultOf: atomicResults[name], operands };
}

export const recordedOperands = (out: Rewriter, call: Call) =>
  atomicOf(out, call)?.operands.filter(({ kind }) => kind !== 'number') ?? [];

export function atomicText(out: Rewriter, captures: Captures, call: Call, rewritten: string): string | undefined {
  const atomic = atomicOf(out, call);
  if (!atomic) return undefined;
  const [old, now] = [out.name(), out.name()];
  const givesOld = !['store', 'init', 'compare_exchange'].includes(atomic.name);
  const type = givesOld ? valueTypeOf(out.unevaluated(call)) : atomic.type.name;
  const names = atomic.operands.map((operand) => captures.get(operand) ?? out.name());
  const declared = atomic.operands
    .map((operand, at) => `${type} ${names[at]} = ${captures.has(operand) ? 0 : out.unevaluated(operand)};`)
    .join(' ');
  const result = `${type} ${now} = ${atomic.resultOf?.(old, names[0] ?? '', names[1] ?? '')};`;
  const recorded = `if (!clpad_mute || clpad->state.pending) { ${result} clpad_updated(clpad, ${bitsText(atomic.type, now)}); }`;
  if (atomic.name === 'store' || atomic.name === 'init') return `({ ${declared} ${rewritten}; ${recorded} })`;
  // It gives only whether it wrote.
  const ifWritten = atomic.name === 'compare_exchange' ? `if (${old})` : '';
  return `({ ${declared} ${valueTypeOf(out.unevaluated(call))} ${old} = ${rewritten}; ${ifWritten} ${recorded} ${old}; })`;
}
