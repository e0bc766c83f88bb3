/** One for each exponent of a double. The last holds infinities and NaNs. */
const exponentCount = 2048;

/** Values that lie together by chance leave a gap this unlikely, or less, only once in 10,000 outputs. */
const unlikelyGap = 1e4;
const narrowestGap = 4;
/** The smallest of many values is a poor guide to their scale, so it is given this much room. */
const roomForSmallest = 100;
/** Other values are few among zeros up to this count, or up to this share of the zeros. */
const few = { count: 64, share: 1 / 50 };
const scaleOfZeros = 0.1;

interface Bin {
  /** One value that is repeated, as a sentinel is, counts once. */
  count: number;
  withRepeats: number;
  least: number;
  most: number;
}

/** The scale of the smallest family of values in an output. */
export interface Scale {
  typical: number;
  largest: number;
}

/** Counts zeros, and other finite values by their binary exponent. */
export class Magnitudes {
  private zeros = 0;
  private readonly counts = new Float64Array(exponentCount);
  private readonly least = new Float64Array(exponentCount).fill(Infinity);
  private readonly most = new Float64Array(exponentCount);

  add(values: Float64Array): void {
    const { counts, least, most } = this;
    const words = new Uint32Array(values.buffer, values.byteOffset, 2 * values.length);
    for (let j = 0; j < values.length; j++) {
      const size = Math.abs(values[j]!);
      if (size === 0) {
        this.zeros++;
        continue;
      }
      const exponent = (words[2 * j + 1]! >>> 20) & (exponentCount - 1);
      counts[exponent]!++;
      if (size < least[exponent]!) least[exponent] = size;
      if (size > most[exponent]!) most[exponent] = size;
    }
  }

  get largest(): number {
    return this.bins().at(-1)?.most ?? 0;
  }

  /**
   * Sums that cancel spread evenly around zero, so a tenth as many of them are a tenth as large. Small values that
   * are commoner than that, or lie below a gap, have a scale of their own, and the larger ones say nothing about it.
   */
  get smallestScale(): Scale {
    const bins = belowFirstGap(this.bins());
    const total = bins.reduce((sum, { count }) => sum + count, 0);
    const half = total / 2;
    let [typical, below] = [bins.length > 0 ? Infinity : 0, 0];
    for (const { count, most } of bins) {
      below += count;
      typical = Math.min(typical, below >= half ? most : most * (half / below) * roomForSmallest ** (1 / below));
    }
    // Zeros have no scale of their own, and a few large values among them must not lend them one.
    const isMostlyZeros = total <= this.zeros && total <= Math.max(few.count, few.share * this.zeros);
    return { typical: isMostlyZeros ? Math.min(typical, scaleOfZeros) : typical, largest: bins.at(-1)?.most ?? 0 };
  }

  /** In ascending order. */
  private bins(): Bin[] {
    return [...this.counts.subarray(0, -1).entries()].flatMap(([exponent, count]) => {
      const [least, most] = [this.least[exponent]!, this.most[exponent]!];
      return count === 0 ? [] : [{ count: least === most ? 1 : count, withRepeats: count, least, most }];
    });
  }
}

/** Among evenly spread values, the chance of a gap of `ratio` above the lowest `k` is `ratio ** -k`. */
function belowFirstGap(bins: Bin[]): Bin[] {
  let below = 0;
  const last = bins.findIndex(({ withRepeats, most }, index) => {
    const ratio = (bins[index + 1]?.least ?? Infinity) / most;
    return ratio ** (below += withRepeats) > unlikelyGap && ratio > narrowestGap;
  });
  return bins.slice(0, last + 1);
}
