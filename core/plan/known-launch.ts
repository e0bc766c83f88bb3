import { decodeLanes } from '../data/encode';
import { lanesOf } from '../types/cl-type';
import type { KernelArg } from '../types/signature';
import type { BufferTable } from './buffer-table';
import type { KnownLaunch } from './guess';
import type { PlannedArg } from './plan';

/** An argument with its value, or the name of its buffer, where that is settled. */
export interface SettledArg {
  arg: KernelArg;
  buffer?: string;
  planned?: PlannedArg;
}

/** What a guess must fit. */
export function knownLaunch(
  { global, local, offset }: Pick<KnownLaunch, 'global' | 'local' | 'offset'>,
  args: readonly SettledArg[],
  table: BufferTable,
): KnownLaunch {
  // With no prototype, so that an argument may be called `constructor`.
  const known: KnownLaunch = { global, local, offset, scalars: Object.create(null), shapes: Object.create(null) };
  for (const { arg, buffer, planned } of args) {
    if (planned?.kind === 'value') {
      const values = decodeLanes(planned.bytes, planned.type, 1);
      lanesOf(planned.type, arg.name).forEach(({ name }, lane) => (known.scalars[name] = Number(values[lane])));
    }
    const shape =
      buffer !== undefined && (arg.kind === 'buffer' || arg.kind === 'image') && table.knownShape(buffer, arg);
    if (shape) known.shapes[arg.name] = shape;
  }
  return known;
}
