// Frozen: a seed gives the same data in every release. docs/data.md specifies it, and assets/kernels/fill.cl repeats it.
import { emptyScope, evaluate } from '../expr/evaluate';
import type { Value } from '../expr/value';
import type { ScalarName } from '../types/cl-type';
import { isFloat } from './scalar';
import type { RandomBounds } from './source';

/** The low and high halves of SplitMix64's first two outputs. */
export function randomKeys(seed: string): Int32Array {
  const outputs = [1n, 2n].map((turn) => {
    let z = BigInt.asUintN(64, BigInt(seed) + turn * 0x9e3779b97f4a7c15n);
    z = BigInt.asUintN(64, (z ^ (z >> 30n)) * 0xbf58476d1ce4e5b9n);
    z = BigInt.asUintN(64, (z ^ (z >> 27n)) * 0x94d049bb133111ebn);
    return z ^ (z >> 31n);
  });
  return new Int32Array(BigUint64Array.from(outputs).buffer);
}

function mix(x: number): number {
  x = Math.imul(x ^ (x >>> 16), 0x7feb352d);
  x = Math.imul(x ^ (x >>> 15), 0x846ca68b | 0);
  return x ^ (x >>> 16);
}

const outerKeyAt = (index: number, outer: number) => (outer + Math.imul((index * 2 ** -32) | 0, 0x9e3779b9 | 0)) | 0;

const scramble = (counter: number, outerKey: number) => mix(mix(counter) ^ outerKey);

/** 32 bits, as a signed integer. */
const word = (index: number, inner: number, outer: number) =>
  scramble(((index | 0) + inner) | 0, outerKeyAt(index, outer));

function randomFloat(bits: number, first: number, last: number): number {
  const share = (bits >>> 8) * 2 ** -24;
  const value = Math.fround(Math.fround(first * (1 - share)) + Math.fround(last * share));
  return value < first ? first : value > last ? last : value;
}

function fillRun(into: Float32Array, counter: number, outerKey: number, first: number, last: number): void {
  for (let j = 0; j < into.length; j++) into[j] = randomFloat(scramble((counter + j) | 0, outerKey), first, last);
}

/** A power of two, so that the high half of the index is the same throughout a run. */
const runLength = 4096;

/** The common case, in a loop of its own. */
export function fillRandomFloats(into: Float32Array, firstIndex: number, keys: Int32Array, bounds: RandomBounds): void {
  const [inner, outer, first, last] = [keys[0]!, keys[1]!, Number(bounds.first), Number(bounds.last)];
  for (let start = 0, end; start < into.length; start = end) {
    const index = firstIndex + start;
    end = start + runLength - (index % runLength);
    fillRun(into.subarray(start, end), ((index | 0) + inner) | 0, outerKeyAt(index, outer), first, last);
  }
}

/** The value of the lane with a given index in the buffer. */
export function randomValues(scalar: ScalarName, keys: Int32Array, bounds: RandomBounds): (index: number) => Value {
  const [a = 0, b = 0, c = 0, d = 0] = keys;
  const [first, last] = [Number(bounds.first), Number(bounds.last)];
  if (scalar === 'double') {
    return (index) => {
      const share = ((word(index, a, b) >>> 0) * 2 ** 21 + (word(index, c, d) >>> 11)) * 2 ** -53;
      const value = first * (1 - share) + last * share;
      return value < first ? first : value > last ? last : value;
    };
  }
  if (isFloat(scalar)) return (index) => randomFloat(word(index, a, b), first, last);
  const [least = 0n, most = 0n] = [bounds.first, bounds.last].map((text) => BigInt(evaluate(text, emptyScope)));
  const span = most - least + 1n;
  if (span > 2 ** 32 || !Number.isSafeInteger(first) || !Number.isSafeInteger(last)) {
    return (index) =>
      least + ((((BigInt(word(index, a, b) >>> 0) << 32n) | BigInt(word(index, c, d) >>> 0)) * span) >> 64n);
  }
  // The same product, 16 bits at a time, which doubles hold exactly.
  const count = Number(span);
  const carry = (sum: number, limb: number) => Math.floor((sum + limb * count) * 2 ** -16);
  return (index) => {
    const high = word(index, a, b);
    const low = word(index, c, d);
    return first + carry(carry(carry(carry(0, low & 0xffff), low >>> 16), high & 0xffff), high >>> 16);
  };
}
