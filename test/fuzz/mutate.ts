/** A seeded source of whole numbers below a bound. */
export function randomFrom(seed: number) {
  let state = seed >>> 0;
  return (bound: number) => {
    state = (state + 0x6d2b79f5) >>> 0;
    let mixed = Math.imul(state ^ (state >>> 15), state | 1);
    mixed ^= mixed + Math.imul(mixed ^ (mixed >>> 7), mixed | 61);
    return ((mixed ^ (mixed >>> 14)) >>> 0) % Math.max(1, bound);
  };
}

export type Random = ReturnType<typeof randomFrom>;

const maxBytes = 200_000;
const extremes = ['0', '-1', '255', '65536', '2147483648', '4294967296', '1e400', '9'.repeat(30), '0x', '.', ''];

/** Changes a few places. Repeating a short piece thousands of times finds deep recursion and quadratic work. */
export function mutate(samples: Buffer[], words: string[], random: Random): Buffer {
  const pick = <Entry>(entries: Entry[]) => entries[random(entries.length)];
  let bytes = pick(samples);
  for (let count = 1 + random(4); count > 0; count--) {
    const at = random(random(2) ? bytes.length : Math.min(bytes.length, 200));
    const length = 1 + random(random(4) ? 8 : 200);
    const replace = (removed: number, ...added: Buffer[]) =>
      Buffer.concat([bytes.subarray(0, at), ...added, bytes.subarray(at + removed)]).subarray(0, maxBytes);
    const repeated = (piece: Buffer) => Array<Buffer>(pick([2, 30, 1000, 20_000])).fill(piece.subarray(0, 40));
    const [other, word] = [pick(samples), Buffer.from(pick(words))];
    const from = random(other.length);
    bytes = pick([
      () => replace(length),
      () => replace(Infinity),
      () => replace(1, Buffer.of(pick([0, 1, 127, 128, 255, random(256)]))),
      () => replace(0, word),
      () => replace(length, word),
      () => replace(0, ...repeated(word)),
      () => replace(0, ...repeated(bytes.subarray(at, at + length))),
      () => replace(length, other.subarray(from, from + length)),
      () => {
        const text = bytes.toString('latin1');
        return Buffer.from(text.slice(0, at) + text.slice(at).replace(/\d+/, pick(extremes)), 'latin1');
      },
    ])();
  }
  return bytes;
}
