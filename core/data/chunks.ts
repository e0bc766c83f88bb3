/** Writes the elements from `firstElement` on into a chunk whose padding is already zero. */
export type ChunkFiller = (chunk: Uint8Array, firstElement: number) => void;

/** Small enough to stay in the processor's cache between a read and a write. */
export const chunkBytes = 4 << 20;

/** Splits a range of elements into pieces of about `maxBytes`. Every piece but the last has an even count. */
export function* chunksOf(start: number, end: number, elementBytes: number, maxBytes = chunkBytes) {
  const step = 2 * Math.max(1, Math.floor(maxBytes / elementBytes / 2));
  for (let first = start; first < end; first += step) yield { first, count: Math.min(step, end - first) };
}
