// Every pointer travels with a ref to the object that it came from, so that an overrun into a neighbour shows.
import { partsOfExpression, storageOf } from '../run/kernel-code';
import type { Declaration, Expression, ExpressionOf, TypeSyntax } from '../source/ast';
import { numericOf, pointeeOf } from '../source/check/types';
import { integerOf, type UnitModel, variableOf } from '../source/model';
import { typeText } from '../source/print/print';
import { isOwnCall } from './calls';
import { declarationOf, sharedSpaceOf, spaceNames, variableRef } from './objects';
import { addressOf } from './places';
import { type Rewriter, type Tracked, valueTypeOf } from './rewriter';

export const noRef = 'CLPAD_NO_REF';

export const isPointer = (type?: TypeSyntax) => type?.kind === 'pointer' || type?.kind === 'array';

/** The variable that holds a name's ref, if it has one. */
export function refVariableOf(out: Rewriter, node: Expression): string | undefined {
  const variable = node.kind === 'name' ? variableOf(node) : undefined;
  return variable && out.refs.get(variable);
}

/** A value of the type of `like`, which sets a variable to its ref on the way. */
export function storingRef(out: Rewriter, like: string, { value, ref }: Tracked, variable: string): string {
  const name = out.name();
  return `({ ${valueTypeOf(like)} ${name} = ${value}; ${variable} = ${ref}; ${name}; })`;
}

/** `refOf` gets a name for the pointer's value. */
function withNewRef(out: Rewriter, node: Expression, refOf: (name: string) => string): Tracked {
  const [name, ref] = [out.name(), out.refVariable()];
  return { value: `({ ${out.hold(name, node)} ${ref} = ${refOf(name)}; ${name}; })`, ref };
}

function lookedUp(out: Rewriter, node: Expression): Tracked {
  const space = sharedSpaceOf(out.unit, pointeeOf(out.unit, out.typeOf(node)));
  out.program.table.needs.looksUp = true;
  const spaceName = space ? spaceNames[space] : 'CLPAD_PLAIN_SPACE';
  return withNewRef(out, node, (name) => `clpad_look_up(clpad, clpad_address(${name}), ${spaceName})`);
}

function stringPointer(out: Rewriter, node: ExpressionOf<'string'>): Tracked {
  const sizeBytes = out.unit.layoutOf(out.typeOf(node))?.sizeBytes;
  const number = out.program.table.objectNumber(node, () => ({
    name: node.text.length > 20 ? 'a string' : node.text,
    space: 'constant',
    sizeBytes,
    elementBytes: 1,
    lengths: [sizeBytes ?? 0],
  }));
  return withNewRef(
    out,
    node,
    (name) => `clpad_variable(clpad_address(${name}), sizeof(${node.text}), ${number}, CLPAD_CONSTANT)`,
  );
}

function holdsPointers(unit: UnitModel, declaration: Declaration): boolean {
  const type = storageOf(unit, declaration);
  return type.kind === 'pointer' || (type.kind === 'record' && type.fields.some((each) => holdsPointers(unit, each)));
}

/** Statements that make known the strings and the program's variables which a table of pointers starts with. */
export function pointeesText(out: Rewriter, declaration: Declaration, hidden = new Set<string>()): string {
  const { unit } = out;
  if (out.refs.has(declaration) || !holdsPointers(unit, declaration) || !declaration.init) return '';
  return partsOfExpression(declaration.init)
    .flatMap((node) => {
      if (node.kind === 'string') {
        const { value, ref } = stringPointer(out, node);
        return `${value}; clpad_know(clpad, ${ref});`;
      }
      const variable = node.kind === 'name' && !node.local && !hidden.has(node.name) && declarationOf(unit, node);
      return variable ? `clpad_know(clpad, ${variableRef(out, node, variable)});` : [];
    })
    .join(' ');
}

function chosenPointer(out: Rewriter, node: ExpressionOf<'conditional'>, whenTrue: Expression): Tracked {
  const [ref, like, condition] = [out.refVariable(), out.unevaluated(node), out.text(node.condition)];
  const [first, second] = [whenTrue, node.whenFalse].map((each) => storingRef(out, like, out.pointer(each), ref));
  return { value: `(${condition} ? ${first} : ${second})`, ref };
}

function computedPointer(out: Rewriter, node: Expression): Tracked | undefined {
  const around = (inner: Expression, value: (text: string) => string): Tracked => {
    const tracked = out.pointer(inner);
    return { value: `(${value(tracked.value)})`, ref: tracked.ref };
  };
  switch (node.kind) {
    case 'unary':
      return node.operator === '&' ? addressOf(out, node.operand, '&') : undefined;
    case 'binary':
      return isPointer(out.unit.typeOf(node.left))
        ? around(node.left, (text) => `${text} ${node.operator} ${out.text(node.right)}`)
        : around(node.right, (text) => `${out.text(node.left)} + ${text}`);
    case 'comma':
      return around(node.right, (text) => `${out.text(node.left)}, ${text}`);
    case 'cast':
      if (integerOf(out.unit, node.operand) === 0) return { value: out.text(node), ref: noRef };
      return isPointer(out.unit.typeOf(node.operand))
        ? around(node.operand, (text) => `(${typeText(node.type)})${text}`)
        : undefined;
    case 'conditional':
      return node.whenTrue && chosenPointer(out, node, node.whenTrue);
    case 'call':
      if (isOwnCall(out, node)) return withNewRef(out, node, () => 'clpad->returned');
      return node.args[0] && node.callee.startsWith('to_')
        ? around(node.args[0], (text) => `${node.callee}(${text})`)
        : undefined;
    default:
      return undefined;
  }
}

/** A sampler's ref holds its flags. */
function samplerRef(out: Rewriter, node: Expression): string {
  if (node.kind !== 'name' || !declarationOf(out.unit, node)) return `clpad_sampler(${out.unevaluated(node)})`;
  const init = declarationOf(out.unit, node)?.init;
  return refVariableOf(out, node) ?? (init ? samplerRef(out, init) : noRef);
}

export const isSampler = (type?: TypeSyntax) => type?.kind === 'named' && type.name === 'sampler_t';

export const samplerOf = (out: Rewriter, node: Expression): Tracked => ({
  value: out.unevaluated(node),
  ref: samplerRef(out, node),
});

export function trackPointer(out: Rewriter, node: Expression): Tracked {
  const ref = refVariableOf(out, node.kind === 'assign' || node.kind === 'update' ? node.target : node);
  if (ref) return { value: out.text(node), ref };
  const type = out.typeOf(node);
  if (node.kind === 'number' || numericOf(out.unit, type)) return { value: out.text(node), ref: noRef };
  if (node.kind === 'string') return stringPointer(out, node);
  if (type.kind === 'array') return addressOf(out, node, '');
  return computedPointer(out, node) ?? lookedUp(out, node);
}
