// Numbers the steps, values, variables and loops of a program, and writes the code that records a value.
import { spellDeclaration } from '../../language/spell-type';
import { nameOf, sharedSpaceOf } from '../../record/objects';
import { noRef } from '../../record/pointers';
import { type Rewriter, valueTypeOf } from '../../record/rewriter';
import type { SiteTable } from '../../record/table';
import type { Binding, Declaration } from '../../source/ast';
import type { UnitModel } from '../../source/model';
import { type ClType, scalars } from '../../types/cl-type';
import { type DebugProgram, firstPoint, type Point, type ValuePoint } from '../program';
import { isPointerType } from '../values';
import type { Scope } from './outline';
import { shownType } from './value-types';

/** The bits of a scalar that fits a word, as OpenCL C. */
export function bitsText(type: ClType, value: string): string | undefined {
  if (type.kind !== 'numeric' || type.width > 1) return undefined;
  if (scalars[type.scalar].family !== 'float') return `(clpad_ulong)${value}`;
  return type.scalar === 'float' ? `as_uint(${value})` : undefined;
}

/** A statement that puts a variable's value in the trace. */
export function putText(point: number, type: ClType, name: string, ref = noRef): string {
  if (isPointerType(type)) return `clpad_put_pointer(clpad, ${point}, clpad_address(${name}), ${ref});`;
  const bits = bitsText(type, name);
  if (bits) return `clpad_put(clpad, ${point}, ${bits});`;
  const put = (from: string) => `clpad_put_bytes(clpad, ${point}, (private const void *)&${from}, sizeof(${from}));`;
  // The copy leaves the variable itself in registers.
  return type.kind === 'array' ? put(name) : `{ ${valueTypeOf(name)} clpad_copy = ${name}; ${put('clpad_copy')} }`;
}

export class Points {
  readonly program: DebugProgram = { points: [], variables: [], loops: [], stores: {}, unreached: [] };
  private readonly numbers = new Map<Binding, number | undefined>();

  add(point: Point): number {
    return firstPoint + this.program.points.push(point) - 1;
  }

  /** Missing for a name that is no variable with a value to show. */
  variableOf(binding: Binding): number | undefined {
    return this.numbers.get(binding);
  }

  /** Numbers the variables of a scope, and gives the last. */
  scopeOf(unit: UnitModel, scope: Scope | undefined): number | undefined {
    const fresh: Binding[] = [];
    let at = scope;
    for (; at && this.numbers.get(at.binding) === undefined; at = at.outer) fresh.unshift(at.binding);
    return fresh.reduce(
      (outer, binding) => this.declare(unit, binding, outer) ?? outer,
      at && this.numbers.get(at.binding),
    );
  }

  /** Statements that record whole private variables, once they have been numbered. */
  variablesText(out: Rewriter, kind: ValuePoint['kind'], bindings: Binding[]): string {
    const texts = bindings.map((binding) => {
      const number = this.numbers.get(binding);
      const variable = number === undefined ? undefined : this.program.variables[number];
      if (number === undefined || !variable || variable.isShared) return '';
      const { name, type } = variable;
      const part = { variable: number, offset: 0, indices: [] };
      const point = this.add({ kind, position: binding.position, name: [name], type, part });
      return putText(point, type, name, out.refs.get(binding as Declaration));
    });
    return texts.join(' ').trim();
  }

  /** Call it once the whole program has been rewritten. */
  noteObjects(table: SiteTable): void {
    for (const [binding, number] of this.numbers) {
      const variable = number === undefined ? undefined : this.program.variables[number];
      const object = table.numberOf(binding as Declaration);
      if (variable && object && !table.objects[object]?.argument) variable.object = object;
    }
  }

  private declare(unit: UnitModel, binding: Binding, outer: number | undefined): number | undefined {
    if (!('type' in binding) || binding.isTypedef) return undefined;
    const written = unit.typeOf(nameOf(binding));
    const [type, space] = [shownType(unit, written), sharedSpaceOf(unit, written)];
    if (!type || (space && space !== 'local')) return undefined;
    const typeText = spellDeclaration(unit, binding.type, '');
    const number = this.program.variables.push({ name: binding.name, typeText, type, outer, isShared: !!space }) - 1;
    this.numbers.set(binding, number);
    return number;
  }
}
