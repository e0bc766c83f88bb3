// Which groups of a step are counted. Edges often differ from the inside, so each kind of place is sampled by itself.
import { groupCountsOf } from '../check/sampling';
import { seededRandom } from '../measure/random';
import { sum } from '../measure/statistics';
import type { LaunchStep } from '../plan/plan';
import { elementCount } from '../types/cl-type';
import { binCount } from './layout';

type Span = [from: number, length: number];

/** Groups of one launch that lie alike. */
interface Box {
  launch: number;
  counts: number[];
  spans: Span[];
  size: number;
}

/** Its sample is dealt into several bins, whose differences give the error. */
interface Stratum {
  size: number;
  taken: number;
  bins: number[];
}

/** The first, the last and those between. */
const spansOf = (count: number): Span[] =>
  (
    [
      [0, 1],
      [count - 1, Math.min(1, count - 1)],
      [1, count - 2],
    ] as Span[]
  ).filter(([, length]) => length > 0);

function boxesByKind(launches: readonly LaunchStep[]): Box[][] {
  const kinds = new Map<string, Box[]>();
  launches.forEach((step, launch) => {
    const counts = groupCountsOf(step);
    let boxes = [{ kind: launch === 0 ? 'a' : launch === launches.length - 1 ? 'b' : 'c', spans: [] as Span[] }];
    for (const count of counts)
      boxes = boxes.flatMap(({ kind, spans }) =>
        spansOf(count).map((span, at) => ({ kind: kind + at, spans: [...spans, span] })),
      );
    for (const { kind, spans } of boxes) {
      if (!kinds.has(kind)) kinds.set(kind, []);
      kinds.get(kind)?.push({ launch, counts, spans, size: elementCount(spans.map(([, length]) => length)) });
    }
  });
  return [...kinds.values()];
}

function groupIn({ counts, spans }: Box, index: number): number {
  let [group, stride] = [0, 1];
  spans.forEach(([from, length], axis) => {
    group += (from + (index % length)) * stride;
    index = Math.floor(index / length);
    stride *= counts[axis] ?? 1;
  });
  return group;
}

export class GroupSample {
  readonly total: number;
  /** For each launch, the bin of each group that is counted. Missing when all are. */
  readonly chosen: Map<number, number>[] | undefined;
  private readonly strata: Stratum[] = [];
  private readonly sizes = new Float64Array(binCount);
  private readonly weights = new Float64Array(binCount).fill(1);

  /** About `wanted` groups, and some more at the edges. */
  constructor(
    launches: readonly LaunchStep[],
    readonly wanted: number,
  ) {
    this.total = sum(launches.map((launch) => elementCount(groupCountsOf(launch))));
    if (3 * wanted >= this.total) return;
    const chosen = (this.chosen = launches.map(() => new Map<number, number>()));
    const kinds = boxesByKind(launches);
    const binsEach = Math.min(8, Math.ceil(wanted / 2), Math.floor((binCount - 1) / kinds.length));
    const random = seededRandom(wanted);
    for (const boxes of kinds) {
      const size = sum(boxes.map((box) => box.size));
      const taken = Math.min(size, Math.max(binsEach, Math.ceil(wanted * Math.max(size / this.total, 1 / 16))));
      const bins = Array.from({ length: Math.min(taken, binsEach) }, (_, at) => 1 + this.strata.length * binsEach + at);
      this.strata.push({ size, taken, bins });
      let [boxAt, passed] = [0, 0];
      // One from each equal stretch follows a trend, and its random place keeps clear of any period.
      for (let at = 0; at < taken; at++) {
        const [from = 0, to = 0] = [at, at + 1].map((each) => Math.floor((each * size) / taken));
        const index = from + Math.floor(random() * (to - from));
        while (index - passed >= (boxes[boxAt]?.size ?? Infinity)) passed += boxes[boxAt++]?.size ?? 0;
        const [box, bin = 0] = [boxes[boxAt], bins[at % bins.length]];
        if (box) chosen[box.launch]?.set(groupIn(box, index - passed), bin);
        this.sizes[bin] = (this.sizes[bin] ?? 0) + 1;
        this.weights[bin] = size / taken;
      }
    }
  }

  get isWhole(): boolean {
    return !this.chosen;
  }

  get taken(): number {
    return this.isWhole ? this.total : sum(this.strata.map(({ taken }) => taken));
  }

  /** The whole step's total of something that each bin has counted. */
  estimate(inBin: (bin: number) => number): number {
    let total = 0;
    for (let bin = 1; bin < binCount; bin++) total += (this.weights[bin] ?? 1) * inBin(bin);
    return total;
  }

  /** The standard error of that, as a share of it. */
  errorOf(inBin: (bin: number) => number): number {
    const variances = this.strata.map(({ size, taken, bins }) => {
      if (taken === size) return 0;
      const means = bins.map((bin) => inBin(bin) / (this.sizes[bin] ?? 1));
      const mean = sum(means) / means.length;
      const spread = sum(means.map((each) => (each - mean) ** 2)) / (means.length - 1);
      return (size ** 2 * (1 - taken / size) * spread) / means.length;
    });
    return Math.sqrt(sum(variances)) / (this.estimate(inBin) || 1);
  }
}
