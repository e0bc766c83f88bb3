// The writes to one element of a buffer.
import { decodeLane } from '../../data/encode';
import { viewOf } from '../../data/scalar';
import { laneText } from '../../data/view/table';
import { formatCount } from '../../format';
import { Refusal } from '../../outcome';
import type { Plan, PlannedBuffer } from '../../plan/plan';
import { pixelBytes } from '../../record/layout';
import type { Names } from '../../record/names';
import { offerChoices, own } from '../../text';
import { type ClType, elementCount, lanesOf, scalars } from '../../types/cl-type';
import type { DebugProgram } from '../program';
import type { CellWrite, CellWrites } from '../result';
import { unknownText } from '../values';
import { type Cell, writeHeadBytes } from './memory';
import type { Reading } from './readings';

function bufferNamed({ buffers }: Plan, name: string): PlannedBuffer {
  const buffer = buffers.find((each) => each.name === name);
  if (buffer) return buffer;
  throw new Refusal(
    `The launch has no buffer "${name}". ${offerChoices(
      name,
      buffers.map((each) => each.name),
    )}`,
  );
}

export const hasCell = ({ buffers }: Plan, { buffer, index }: { buffer: string; index: number }) =>
  buffers.some(({ name, shape }) => name === buffer && index < elementCount(shape));

export function cellOf(
  plan: Plan,
  { buffer: name, index, first = 0 }: { buffer: string; index: number; first?: number },
): Cell {
  const { shape, image, type } = bufferNamed(plan, name);
  const count = elementCount(shape);
  if (index >= count)
    throw new Refusal(`${name} has no element ${index}. Its flat index goes from 0 to ${formatCount(count - 1)}.`);
  const bytes = image ? pixelBytes : type.sizeBytes;
  return { holder: own(plan.finalHolders, name) ?? name, at: index * bytes, bytes, first };
}

function writtenValue(type: ClType, offset: number, bytes: Uint8Array, keeps: (lane: number) => boolean) {
  const all = lanesOf(type).filter((_, lane) => keeps(lane));
  const lanes = all.filter(
    ({ offsetBytes, scalar }) => offsetBytes >= offset && offsetBytes + scalars[scalar].bytes <= offset + bytes.length,
  );
  if (lanes.length === 0) {
    const digits = Array.from(bytes, (byte) => byte.toString(16).padStart(2, '0'));
    return { text: `bytes ${digits.join(' ')} at ${offset}` };
  }
  const values = lanes.map((lane) => decodeLane(viewOf(bytes), -offset, lane));
  const isWhole = lanes.length === all.length;
  const texts = values.map(
    (value, at) => (isWhole && type.kind === 'numeric' ? '' : `${lanes[at]?.name}: `) + laneText(value),
  );
  return {
    value: values.length === 1 ? values[0] : values,
    lanes: isWhole ? undefined : lanes.map(({ name }) => name),
    text: texts.length === 1 ? texts.join() : `(${texts.join(', ')})`,
  };
}

function copiesTo({ commands }: Plan, holder: string): CellWrite[] {
  let launch = 0;
  return commands.flatMap((command) => {
    if (command.kind === 'launch') launch++;
    return command.kind === 'copy' && command.to === holder
      ? { launch, ordinal: 0, copiedFrom: command.from, text: `copied from ${command.from}` }
      : [];
  });
}

export async function readWrites(
  { pass: { cell }, layout, writes: count, read }: Reading,
  { plan, table, launches }: Names,
  { stores }: DebugProgram,
  { buffer: name, index }: { buffer: string; index: number },
): Promise<CellWrites> {
  const { first = 0, holder = name } = cell ?? {};
  const { at, kept, bytes: entryBytes } = layout.writes;
  const { type, image } = bufferNamed(plan, name);
  const length = Math.max(0, Math.min(kept, count - first));
  const entries = await read(at, length * entryBytes);
  const channels = /^s?[RGBA]+$/.test(image?.order ?? '') ? (image?.order ?? '') : 'R';
  const logged = Array.from({ length }, (_, number) => {
    const entry = entries.slice(number * entryBytes, (number + 1) * entryBytes);
    const [
      site = 0,
      launch = 0,
      x = 0,
      y = 0,
      z = 0,
      group = 0,
      place = 0,
      barriers = 0,
      ordinal = 0,
      offset = 0,
      bytes = 0,
      hasValue,
    ] = new Uint32Array(entry.buffer, 0, 12);
    const { position, access } = table.sites[site] ?? {};
    const value = entry.subarray(writeHeadBytes, writeHeadBytes + bytes);
    const keeps = (lane: number) => !image || channels.includes('RGBA'.charAt(lane));
    const write: CellWrite = {
      ...position,
      launch,
      kernel: launches[launch]?.kernel,
      item: [x, y, z],
      ordinal,
      builtIn: access?.builtIn,
      ...(hasValue ? writtenValue((image && stores[site]?.type) || type, offset, value, keeps) : { text: unknownText }),
    };
    // Atomics are ordered by when they came, and plain writes only by their own item and its group's barriers.
    return { write, order: access?.operation === 'atomic' ? undefined : [group, barriers, place, ordinal] };
  });
  const hasAtomics = new Set(logged.flatMap(({ write, order }) => (order ? [] : write.launch)));
  logged.sort(
    (a, b) =>
      a.write.launch - b.write.launch ||
      (hasAtomics.has(a.write.launch)
        ? 0
        : (a.order?.map((part, axis) => part - (b.order?.[axis] ?? 0)).find(Boolean) ?? 0)),
  );
  const writes = [...copiesTo(plan, holder), ...logged.map(({ write }) => write)].sort((a, b) => a.launch - b.launch);
  return { buffer: name, index, count, first, kept, writes };
}
