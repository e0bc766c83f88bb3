// What one warp's access costs an NVIDIA GPU, as Nsight Compute counts it. test/fixtures/profile/ has the measurements.
import type { Operation } from '../record/table';
import type { SharedSpace } from './result';

export const sectorBytes = 32;
export const bankBytes = 4;
export const bankCount = 32;
export const passBytes = bankBytes * bankCount;
/** One instruction moves at most this much for a lane. */
export const widestBytes = 16;
/** The address of a lane that takes no part. */
export const idle = -1;

export interface Cost {
  units: number;
  ideal: number;
}

export interface AccessShape {
  space: SharedSpace;
  operation: Operation;
  bytes: number;
  /** What the compiler knows of the address. */
  alignment: number;
}

/** What one instruction moves of an access. */
interface Piece {
  skip: number;
  bytes: number;
  operation: Operation;
}

// These are used for every traced request, so they are made once.
const found = new Float64Array(64);
const loads = new Uint8Array(bankCount);

/** Puts the different blocks that some lanes touch into `found`, and gives their number. */
function distinct(lanes: ArrayLike<number>, from: number, to: number, skip: number, blockBytes: number): number {
  let count = 0;
  let highest = -1;
  for (let lane = from; lane < to; lane++) {
    const address = lanes[lane] ?? idle;
    if (address === idle) continue;
    const block = Math.floor((address + skip) / blockBytes);
    let at = block > highest ? -1 : count - 1;
    while (at >= 0 && found[at] !== block) at--;
    if (at < 0) found[count++] = block;
    if (block > highest) highest = block;
  }
  return count;
}

function activeIn(lanes: ArrayLike<number>, from: number, to: number): number {
  let count = 0;
  for (let lane = from; lane < to; lane++) if (lanes[lane] !== idle) count++;
  return count;
}

/** Whether each lane wants the same address as the next, or each as the next but one. `idleFits` lets either be idle. */
function isPaired(lanes: ArrayLike<number>, from: number, to: number, idleFits: boolean): boolean {
  return [1, 2].some((distance) => {
    for (let lane = from; lane < to; lane++) {
      const own = lanes[lane];
      const other = lanes[lane ^ distance];
      if (own !== other && !(idleFits && (own === idle || other === idle))) return false;
    }
    return true;
  });
}

/** The most that any one bank is asked for. Lanes share a word, except in an atomic. */
function deepestBank(lanes: ArrayLike<number>, from: number, to: number, { skip, bytes, operation }: Piece): number {
  const blockBytes = Math.max(bytes, bankBytes);
  let count = 0;
  if (operation !== 'atomic') count = distinct(lanes, from, to, skip, blockBytes);
  else
    for (let lane = from; lane < to; lane++)
      if (lanes[lane] !== idle) found[count++] = Math.floor((lanes[lane] ?? 0) / blockBytes);
  let most = 0;
  loads.fill(0);
  for (let at = 0; at < count; at++) {
    const bank = (found[at] ?? 0) % (passBytes / blockBytes);
    most = Math.max(most, (loads[bank] = (loads[bank] ?? 0) + 1));
  }
  return most;
}

/**
 * For 32 lanes. A pass serves 128 bytes of lanes, so wide accesses go a half or a quarter of them at a time. Two such
 * parts are read in one pass where their lanes read in pairs, and no bank is asked twice.
 */
function passesOf(lanes: ArrayLike<number>, from: number, piece: Piece): number {
  const to = from + bankCount;
  if (piece.bytes <= bankBytes) return deepestBank(lanes, from, to, piece);
  const part = passBytes / piece.bytes;
  const isRead = piece.operation === 'read';
  if (isRead && activeIn(lanes, from, to) <= 2 * part && distinct(lanes, from, to, 0, 1) === 1) return 1;
  let passes = 0;
  for (let first = from; first < to; first += 2 * part) {
    const end = first + 2 * part;
    // As measured, the first half of a 16-byte read needs no pairs if the last lane is idle, and otherwise whole ones.
    const mayJoin = isRead && ((end < to && lanes[to - 1] === idle) || isPaired(lanes, first, end, end === to));
    passes +=
      mayJoin && deepestBank(lanes, first, end, piece) === 1
        ? 1
        : deepestBank(lanes, first, first + part, piece) + deepestBank(lanes, first + part, end, piece);
  }
  return passes;
}

/** The widest access that the hardware can make of these bytes. */
export function pieceBytesOf(lanes: ArrayLike<number>, { bytes, alignment }: AccessShape): number {
  let bits = widestBytes | bytes | alignment;
  for (let lane = 0; lane < lanes.length; lane++) if (lanes[lane] !== idle) bits |= lanes[lane] ?? 0;
  return bits & -bits;
}

/** `lanes` holds a warp's addresses. The ideal is what its active lanes would take if they lay side by side. */
export function costOf(lanes: ArrayLike<number>, shape: AccessShape): Cost {
  const { space, operation } = shape;
  const cost = { units: 0, ideal: 0 };
  const add = (units: number, ideal: number) => {
    cost.units += units;
    cost.ideal += Math.min(units, Math.ceil(ideal));
  };
  const [bytes, width] = [pieceBytesOf(lanes, shape), lanes.length];
  for (let skip = 0; skip < shape.bytes; skip += bytes) {
    if (space === 'global')
      add(distinct(lanes, 0, width, skip, sectorBytes), (activeIn(lanes, 0, width) * bytes) / sectorBytes);
    else if (space === 'constant') add(distinct(lanes, 0, width, 0, 1), 1);
    else
      for (let from = 0; from < width; from += bankCount)
        add(
          passesOf(lanes, from, { skip, bytes, operation }),
          (activeIn(lanes, from, from + bankCount) * bytes) / passBytes,
        );
  }
  return cost;
}
