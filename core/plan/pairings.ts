// Copies and swaps, which need their two buffers to be alike.
import type { PadStep } from '../pad/schema';
import { sizeOf } from '../types/cl-type';
import { describeBuffer, type SettledBuffer } from './buffer-table';
import type { Planning } from './planning';
import { refuseAt } from './refuse';
import { type Placed, placeSteps } from './select';

export interface Pairing {
  kind: 'copy' | 'swap';
  names: [string, string];
  path: Placed<PadStep>['path'];
}

export const pairingsOf = (steps: Placed<PadStep>[]): Pairing[] =>
  steps.flatMap(({ value: { copy, swap, steps: inner }, path }): Pairing[] => {
    if (copy) return [{ kind: 'copy', names: copy, path }];
    return swap ? [{ kind: 'swap', names: swap, path }] : pairingsOf(placeSteps(inner, path));
  });

const layoutOf = ({ type }: SettledBuffer) => JSON.stringify({ ...type, name: '' });

/** Once every buffer is settled. */
export function checkPairing({ kind, names, path }: Pairing, { table }: Planning): void {
  const [a, b] = names.map((name) => table.settled.get(name));
  if (!a || !b) return;
  const refuse = (problem: string) => refuseAt([...path, kind], problem);
  if (a === b) throw refuse(`A ${kind} names ${a.name} twice. Name two buffers.`);
  const sameImage = JSON.stringify([a.image, a.image && a.shape]) === JSON.stringify([b.image, b.image && b.shape]);
  if (kind === 'copy' && !(sizeOf(a) === sizeOf(b) && (sameImage || !a.image || !b.image))) {
    throw refuse(
      `${describeBuffer(a)} cannot be copied into ${describeBuffer(b)}. Give them one size, and images one format.`,
    );
  }
  if (kind === 'swap' && !(sizeOf(a) === sizeOf(b) && layoutOf(a) === layoutOf(b) && sameImage)) {
    throw refuse(`${describeBuffer(a)} cannot be swapped with ${describeBuffer(b)}. Give them one type and size.`);
  }
}
