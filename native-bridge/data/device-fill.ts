import { randomKeys } from '../../core/data/random';
import { isFloat } from '../../core/data/scalar';
import type { DataSource } from '../../core/data/source';
import { emptyScope, evaluate } from '../../core/expr/evaluate';
import { scalars } from '../../core/types/cl-type';
import type { Event } from '../opencl/event';
import { double, type Helpers, ulong } from './helpers';
import type { DeviceColumn } from './typed-buffer';

export type Formula = Extract<DataSource, { kind: 'range' | 'random' }>;

const maxItems = 1 << 18;

/** Whether the device's arithmetic gives exactly the host's bits. */
export function fillsExactly({ scalar, firstLane }: DeviceColumn, formula: Formula, hasDoubles: boolean): boolean {
  if (!isFloat(scalar)) return true;
  // Some drivers round a double to a half in two steps.
  if (formula.kind === 'range') return hasDoubles && scalar !== 'half';
  if (scalar === 'double') return hasDoubles;
  // A device may flush subnormal floats to zero, which matters only when nothing larger is added to them.
  const { first, last } = formula.lanes[firstLane]!;
  return Math.max(Math.abs(Number(first)), Math.abs(Number(last))) > 2 ** -60;
}

function termsOf({ scalar, firstLane }: DeviceColumn, formula: Formula): ArrayBufferView[] {
  const term = (text: string) => {
    const value = evaluate(text, emptyScope);
    if (!isFloat(scalar)) return ulong(value);
    return formula.kind === 'range' || scalar === 'double' ? double(Number(value)) : Float32Array.of(Number(value));
  };
  if (formula.kind === 'range') return [term(formula.start), term(formula.step)];
  const { first, last } = formula.lanes[firstLane]!;
  return [randomKeys(formula.seed), term(first), term(last)];
}

/** Runs assets/kernels/fill.cl. */
export function fillColumn(helpers: Helpers, column: DeviceColumn, formula: Formula): Promise<Event> {
  const { memory, scalar, offsetBytes, count, firstLane, laneStep } = column;
  const place = [offsetBytes / scalars[scalar].bytes, count, firstLane, laneStep].map(ulong);
  const args = [memory, ...place, ...termsOf(column, formula)];
  return helpers.launch('fill', column, `fill_${formula.kind}`, args, helpers.range(count, maxItems));
}
