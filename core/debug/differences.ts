// Whether recording changed a result.
import { decodeLane } from '../data/encode';
import { isFloat, viewOf } from '../data/scalar';
import { positionText } from '../data/view/position';
import { laneText } from '../data/view/table';
import type { BufferResult, Note } from '../run/report';
import { lanesOf } from '../types/cl-type';

/** A buffer's contents in brief: a digest of them all, and their start. */
export interface Fingerprint {
  digest: string;
  start: Uint8Array;
}

export const fingerprintBytes = 2 ** 20;

/** Undefined where the two agree, or differ only in padding or in which NaN they hold. */
export function differenceOf(
  name: string,
  { layout, shape }: Pick<BufferResult, 'layout' | 'shape'>,
  recorded: Fingerprint,
  plain: Fingerprint,
): Note | undefined {
  if (recorded.digest === plain.digest) return undefined;
  const lanes = lanesOf(layout);
  const [one, other] = [viewOf(recorded.start), viewOf(plain.start)];
  const end = Math.min(recorded.start.length, plain.start.length) - layout.sizeBytes;
  let example = '';
  let isRounding = false;
  for (let byte = 0; byte < end + layout.sizeBytes && !example; byte++) {
    const at = byte - (byte % layout.sizeBytes);
    if (recorded.start[byte] === plain.start[byte] || at > end) continue;
    const lane = lanes.find((each) => !Object.is(decodeLane(one, at, each), decodeLane(other, at, each)));
    if (!lane) continue;
    const [got, usual] = [decodeLane(one, at, lane), decodeLane(other, at, lane)];
    const place = `${name}${positionText(at / layout.sizeBytes, shape)}${lane.name && `.${lane.name}`}`;
    example = ` ${place} is ${laneText(got)} here, and ${laneText(usual)} in a plain run.`;
    isRounding = isFloat(lane.scalar) && Math.abs(Number(got) - Number(usual)) <= 1e-3 * Math.abs(Number(usual));
  }
  if (!example && plain.start.length < fingerprintBytes) return undefined;
  const cause = isRounding
    ? 'The compiler may fuse a multiply and an add in only one of them, or atomics may come in another order.'
    : 'It may depend on a race or a value that was never set, which Check finds, or on rounding.';
  return { kind: 'changed-by-recording', buffer: name, message: `Recording changed ${name}.${example} ${cause}` };
}
