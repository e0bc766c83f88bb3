import { planData, planExpect } from '../data/source';
import { formatBytes } from '../format';
import type { Json } from '../outcome';
import { offerChoices } from '../text';
import { elementCount, lanesOf, sizeOf } from '../types/cl-type';
import { describeBuffer, type SettledBuffer } from './buffer-table';
import { cannotLaunch } from './launch-limits';
import type { Pairing } from './pairings';
import type { PlannedBuffer } from './plan';
import type { Planning } from './planning';
import { padFix, reading, refuseAt } from './refuse';

/** Tells the form what a buffer has come to. */
export function noteBuffer({ resolved }: Planning, buffer: SettledBuffer): void {
  const { path, declared, image } = buffer;
  resolved.note([...path, 'type'], buffer.type.name, buffer.guessedType !== undefined);
  resolved.replace([...path, 'shape'], buffer.shape, buffer.shapeGuessed);
  resolved.note([...path, 'init'], (declared?.init ?? buffer.guessedInit ?? { fill: 0 }) as Json, !declared);
  resolved.note([...path, 'image'], image && { order: image.order, channelType: image.channelType }, !declared?.image);
}

/** Declared buffers that no kernel takes are still made, where the pad says enough about them. */
function settleTheRest(planning: Planning, paired: readonly string[]): void {
  const { table, selection, notes } = planning;
  const isOwn = (name: string) => !selection.isPartial && table.pathOf(name).length === selection.home.length + 2;
  const compared = [...table.settled.values()].flatMap(({ declared }) => declared?.expect?.buffer ?? []);
  const wanted = new Set([...paired, ...(selection.isPartial ? [] : compared), ...table.names.filter(isOwn)]);
  // Twice, since one may take after another that comes later.
  for (const name of [...wanted, ...wanted])
    if (selection.buffers.has(name) || paired.includes(name)) table.settleAlone(name);
  for (const name of wanted) {
    const declared = selection.buffers.get(name);
    if (table.settled.has(name) || (!declared && !paired.includes(name))) continue;
    const path = table.pathOf(name);
    const choices = offerChoices(name, [...table.settled.keys()]);
    if (!declared) throw refuseAt(path, `A step copies or swaps "${name}", which is no buffer. ${choices}`);
    if (paired.includes(name) || compared.includes(name)) {
      throw refuseAt(path, `No kernel takes the buffer ${name}, so it needs a "type" and a "shape".`);
    }
    if (declared.value.expect) {
      const message = `No step uses the buffer "${name}", so its "expect" cannot be checked. Name it after an argument. ${choices}`;
      throw refuseAt(path, message, padFix(`Remove the buffer ${name}`, path));
    }
    if (!planning.hasOtherUsers(name))
      notes.push({ kind: 'unused-buffer', buffer: name, message: `No step uses the buffer ${name}.` });
  }
}

function planBuffer(planning: Planning, buffer: SettledBuffer, swapped: readonly string[]): PlannedBuffer {
  const { device, table, selection } = planning;
  const { name, type, shape, image, shapeGuessed, declared, path } = buffer;
  const sizeBytes = sizeOf(buffer);
  if (sizeBytes > device.maxAllocationBytes) {
    throw cannotLaunch(
      [...path, 'shape'],
      `${describeBuffer(buffer)} takes ${formatBytes(sizeBytes)}, and the device's largest buffer is ${formatBytes(device.maxAllocationBytes)}. Make it smaller.`,
    );
  }
  const data = declared?.init ?? buffer.guessedInit;
  const init = reading([...path, 'init'], () => planData(data, buffer, planning));
  if (declared?.scratch && declared.expect) {
    const message = `${name} has an "expect", and "scratch" says that its contents do not matter. Keep one of them.`;
    throw refuseAt([...path, 'scratch'], message, padFix('Remove "scratch"', [...path, 'scratch']));
  }
  const wanted = selection.isPartial ? undefined : declared?.expect;
  const expect = wanted && reading([...path, 'expect'], () => planExpect(wanted, buffer, planning));
  if (expect?.source.kind === 'buffer') {
    const other = table.settled.get(expect.source.name);
    const refuse = (problem: string) => refuseAt([...path, 'expect', 'buffer'], problem);
    if (!other)
      throw refuse(
        `${name} is compared with "${expect.source.name}", which is no buffer. ${offerChoices(expect.source.name, table.names)}`,
      );
    if (other === buffer) throw refuse(`${name} is compared with itself, which always passes. Name another buffer.`);
    if (elementCount(shape) !== elementCount(other.shape) || lanesOf(type).length !== lanesOf(other.type).length)
      throw refuse(
        `${describeBuffer(buffer)} cannot be compared with ${describeBuffer(other)}. Give them as many elements and lanes.`,
      );
  }
  // After a swap, memory that was only read under one name is written under another.
  const trades =
    swapped.includes(name) && swapped.some((other) => table.settled.get(other)?.declared?.access !== declared?.access);
  return {
    name,
    path,
    type,
    shape,
    sizeBytes,
    image,
    shapeGuessed,
    init,
    expect,
    hasInit: !!data,
    scratch: declared?.scratch,
    access: (trades ? undefined : declared?.access) ?? 'readWrite',
  };
}

export function planBuffers(planning: Planning, pairings: readonly Pairing[]): PlannedBuffer[] {
  settleTheRest(
    planning,
    pairings.flatMap(({ names }) => names),
  );
  const swapped = pairings.flatMap(({ kind, names }) => (kind === 'swap' ? names : []));
  const settled = [...planning.table.settled.values()];
  for (const buffer of settled) noteBuffer(planning, buffer);
  const buffers = settled.map((buffer) => planBuffer(planning, buffer, swapped));
  const totalBytes = buffers.reduce((sum, buffer) => sum + buffer.sizeBytes, 0);
  if (totalBytes > planning.device.globalBytes) {
    throw cannotLaunch(
      [...planning.selection.home, 'buffers'],
      `The buffers take ${formatBytes(totalBytes)} together, and the device has ${formatBytes(planning.device.globalBytes)}. Make them smaller.`,
    );
  }
  return buffers;
}
