// Adds up the requests that a pass has traced.
import type { BoundObject } from '../record/layout';
import type { Site, SiteTable } from '../record/table';
import { type AccessShape, costOf, idle, widestBytes } from './hardware';
import { binCount, requestWords } from './layout';
import type { SharedSpace } from './result';

/** One request, standing for all of its site's that cost the same. */
export interface Specimen {
  count: number;
  units: number;
  ideal: number;
  launch: number;
  group: number;
  warp: number;
  object: BoundObject;
  shape: AccessShape;
  /** From the start of the object. */
  offsets: number[];
}

export type Measure = 'lanes' | 'requests' | 'units' | 'ideal';

/**
 * A site's requests in one address space. For a mark, `units` are the warps that ran, and `ideal` those that would have
 * if each group's active work-items sat side by side.
 */
export class Tally {
  readonly bins: Record<Measure, Float64Array> = {
    lanes: new Float64Array(binCount),
    requests: new Float64Array(binCount),
    units: new Float64Array(binCount),
    ideal: new Float64Array(binCount),
  };
  readonly specimens = new Map<number, Specimen>();
  readonly totals: Record<Measure, number> = { lanes: 0, requests: 0, units: 0, ideal: 0 };
  private readonly products = { lanes: 0, units: 0, ideal: 0, unitsByLanes: 0, idealByLanes: 0 };

  constructor(readonly space: SharedSpace | undefined) {}

  add(bin: number, lanes: number, units: number, ideal: number): void {
    const { bins, totals, products } = this;
    bins.lanes[bin] = (bins.lanes[bin] ?? 0) + lanes;
    bins.requests[bin] = (bins.requests[bin] ?? 0) + 1;
    bins.units[bin] = (bins.units[bin] ?? 0) + units;
    bins.ideal[bin] = (bins.ideal[bin] ?? 0) + ideal;
    totals.lanes += lanes;
    totals.requests++;
    totals.units += units;
    totals.ideal += ideal;
    products.lanes += lanes * lanes;
    products.units += units * units;
    products.ideal += ideal * ideal;
    products.unitsByLanes += units * lanes;
    products.idealByLanes += ideal * lanes;
  }

  /** The larger standard error of `units` and `ideal` for each lane, as a share, if these are few of many. */
  get error(): number {
    const { totals, products } = this;
    const errors = (['units', 'ideal'] as const).map((key) => {
      const ratio = totals[key] / totals.lanes;
      const squares = products[key] - 2 * ratio * products[`${key}ByLanes`] + ratio ** 2 * products.lanes;
      return Math.sqrt(Math.max(0, squares)) / totals[key];
    });
    return Math.max(...errors);
  }
}

/** A launch's objects, and the addresses that they were given. */
export interface LaunchObjects {
  objects: (BoundObject | undefined)[];
  addresses: number[];
}

/** Some lanes of a vector are as aligned as their addresses are. NVIDIA's compiler moves at most four lanes at once. */
const alignmentOf = ({ usesLanes, width = 1, unitBytes = 1 }: NonNullable<Site['access']>) =>
  usesLanes ? widestBytes : unitBytes / Math.max(1, width / 4);

export class Tallies {
  readonly bySite = new Map<number, Tally[]>();

  constructor(
    private readonly table: SiteTable,
    private readonly warpWidth: number,
  ) {}

  of(site: number): Tally[] {
    return this.bySite.get(site) ?? [];
  }

  read(words: Uint32Array, launches: ReadonlyMap<number, LaunchObjects>): void {
    const { warpWidth } = this;
    const lanes = new Float64Array(warpWidth);
    for (let at = 0; at < words.length; at += requestWords.lanes + warpWidth) {
      if (words[at] === 0) continue;
      const siteAndBin = words[at + requestWords.siteAndBin] ?? 0;
      const site = siteAndBin >>> 8;
      const access = this.table.sites[site]?.access;
      let [active, total] = [0, 0];
      for (let lane = 0; lane < warpWidth; lane++) {
        const word = words[at + requestWords.lanes + lane] ?? 0;
        lanes[lane] = word - 1;
        total += word;
        if (word !== 0) active++;
      }
      if (!access) {
        this.tally(site, undefined).add(siteAndBin & 255, total, active, Math.ceil(total / warpWidth));
        continue;
      }
      const launch = words[at + requestWords.launch] ?? 0;
      const warpAndObject = words[at + requestWords.warpAndObject] ?? 0;
      const bound = launches.get(launch);
      const object = bound?.objects[warpAndObject & 0xffff];
      if (!object || object.space === 'private') continue;
      const bytes = words[at + requestWords.bytes] ?? 0;
      const shape = { space: object.space, operation: access.operation, bytes, alignment: alignmentOf(access) };
      const { units, ideal } = costOf(lanes, shape);
      const tally = this.tally(site, object.space);
      tally.add(siteAndBin & 255, active, units, ideal);

      // The earliest is kept, so that it does not depend on the order in which the device ran.
      const [group, warp, key] = [words[at + requestWords.group] ?? 0, warpAndObject >>> 16, units * 2 ** 20 + ideal];
      const known = tally.specimens.get(key);
      if (known) known.count++;
      const order = known ? launch - known.launch || group - known.group || warp - known.warp : -1;
      if (order > 0) continue;
      const start = bound.addresses[object.number] ?? 0;
      const offsets = Array.from(lanes, (address) => (address === idle ? idle : (address - start) >>> 0));
      if (known && order === 0 && Math.max(...offsets) >= Math.max(...known.offsets)) continue;
      tally.specimens.set(key, { count: known?.count ?? 1, units, ideal, launch, group, warp, object, shape, offsets });
    }
  }

  private tally(site: number, space: SharedSpace | undefined): Tally {
    const known = this.of(site).find((each) => each.space === space);
    if (known) return known;
    const tally = new Tally(space);
    this.bySite.set(site, [...this.of(site), tally]);
    return tally;
  }
}
