// An output is compared with how it began, in a few windows, so that the cost does not grow with its size.
import { formatCount, plural } from '../format';
import type { PlannedBuffer } from '../plan/plan';
import { elementCount } from '../types/cl-type';
import { formatIndex } from './remarks';
import type { Note } from './report';

const windowBytes = 2 ** 16;
const windowCount = 4;
/** After so many changed elements in a row, an unchanged end is unlikely to be chance. */
const tellingRun = 32;

/** All of a small buffer, or parts spread over a large one. The last ends where the buffer does. */
export function windowsOf({ type, shape, sizeBytes }: PlannedBuffer): { offsetBytes: number; sizeBytes: number }[] {
  const length = Math.ceil(windowBytes / type.sizeBytes);
  const spare = elementCount(shape) - length;
  if (spare <= (windowCount - 1) * length) return [{ offsetBytes: 0, sizeBytes }];
  return Array.from({ length: windowCount }, (_, at) => ({
    offsetBytes: Math.floor((spare * at) / (windowCount - 1)) * type.sizeBytes,
    sizeBytes: length * type.sizeBytes,
  }));
}

/** `before` is missing for a buffer that began as zeros. Both hold the bytes of each of `windowsOf`. */
export function unwrittenNotes(buffer: PlannedBuffer, after: Uint8Array[], before?: Uint8Array[]): Note[] {
  const { name, type, shape } = buffer;
  /** Where a window last changed, at or before a byte; -1 if it did not. */
  const lastChange = (window: number, from = Infinity) => {
    const [now = new Uint8Array(), then] = [after[window], before?.[window]];
    let at = Math.min(from, now.length - 1);
    while (at >= 0 && now[at] === (then?.[at] ?? 0)) at--;
    return at;
  };
  const changedWindow = after.findLastIndex((_, window) => lastChange(window) >= 0);
  if (changedWindow < 0) {
    const where = after.length > 1 ? ', in each part that was looked at' : '';
    const message = `${name} is as it was before the run${where}: it was never written, or only with the same values.`;
    return before ? [{ kind: 'never-written', buffer: name, message }] : [];
  }

  const lastChanged = Math.floor(lastChange(changedWindow) / type.sizeBytes);
  const firstUnchanged = (windowsOf(buffer)[changedWindow]?.offsetBytes ?? 0) / type.sizeBytes + lastChanged + 1;
  const left = elementCount(shape) - firstUnchanged;
  if (left === 0 || buffer.shapeGuessed || lastChanged + 1 < tellingRun) return [];
  for (let element = lastChanged; element > lastChanged - tellingRun; element--)
    if (lastChange(changedWindow, (element + 1) * type.sizeBytes - 1) < element * type.sizeBytes) return [];
  const state = before ? 'unchanged' : 'still zero';
  const extent =
    changedWindow === after.length - 1
      ? `it is ${state} from ${name}${formatIndex(firstUnchanged, shape)} on, in the last ${plural(left, 'element')}`
      : `at least its last ${formatCount((after.at(-1)?.length ?? 0) / type.sizeBytes)} elements are ${state}`;
  return [
    {
      kind: 'partly-written',
      buffer: name,
      message: `${name} may be only partly written: ${extent}. Is the global size large enough?`,
    },
  ];
}
