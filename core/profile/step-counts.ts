// Decides, pass by pass, what is still to be counted of one step. docs/recorder.md gives the rules.
import { sum } from '../measure/statistics';
import type { RecordedLaunch } from '../record/layout';
import type { SiteTable } from '../record/table';
import { elementCount } from '../types/cl-type';
import { GroupSample } from './groups';
import { binCount, type CountSlots, pickCount, type TracePlan } from './layout';
import { type LaunchObjects, type Measure, Tallies, type Tally } from './tally';

export interface CountOptions {
  warpWidth: number;
  /** Samples nothing, however long that takes. */
  full: boolean;
  /** False when only totals are wanted, and nothing about warps. */
  traces: boolean;
  /** How many times faster than a CPU the device is taken to be. */
  speed: number;
}

export interface StepCode {
  table: SiteTable;
  slots: CountSlots;
  /** The kernel's accesses that may leave private memory, except to images, and its marks. */
  accessSites: number[];
  markSites: number[];
  /** The marks that do some work. One that a sample never saw may run in another group. */
  workSites: number[];
  /** Whether a few groups may differ greatly from the rest. */
  isUneven: boolean;
  hasLoops: boolean;
  /** False where every group of a launch has to run, counted or not. */
  maySkipGroups: boolean;
}

/** A loop can make one group take long, so such a kernel starts with the fewest. */
const groupsSampled = { fewest: 4, usual: 64, wary: 256 };
/** Visits that a CPU counts in a moment, and in a second or two. Starting and ending a work-item is worth a few. */
const visits = { cheap: 2 ** 24, affordable: 2 ** 28, perItem: 8, perMs: 1e5 };
const launchMs = 0.5;
/** Up to `exact` requests are all traced. Beyond that the sites share `sampled`. */
const requests = { exact: 2 ** 18, sampled: 2 ** 17, least: 512, most: 4096 };
const entries = { least: 2 ** 12, first: 2 ** 17, most: 2 ** 20 };
/** Standard errors. Three of them stay within 2%. */
const allowed = { ofRequests: 0.004, ofGroups: 0.0065 };

const powerOfTwo = (least: number) => 2 ** Math.ceil(Math.log2(least));

export class StepCounts {
  groups: GroupSample;
  tallies: Tallies;
  /** What the next pass is to do. Missing once the step is done. */
  next: TracePlan | undefined;
  private rows: Uint32Array = new Uint32Array();
  /** For each site, the picks below this have been traced. */
  private covered = new Map<number, number>();
  /** Grows when requests turn out to have fewer lanes than was guessed. */
  private caution = 1;
  private nextGroups: GroupSample | undefined;
  private readonly groupSize: number;

  constructor(
    readonly launches: RecordedLaunch[],
    readonly code: StepCode,
    private readonly options: CountOptions,
  ) {
    this.groupSize = elementCount(launches[0]?.local ?? []);
    const isLight = !code.hasLoops && options.speed >= 1;
    const isWhole = options.full || (!code.maySkipGroups && launches.length === 1);
    this.groups = new GroupSample(launches, isWhole ? Infinity : groupsSampled[isLight ? 'usual' : 'fewest']);
    this.tallies = new Tallies(code.table, options.warpWidth);
    this.next = this.firstTrace(this.groups);
  }

  /** The groups that the next pass counts. */
  get groupsToCount(): GroupSample {
    return this.nextGroups ?? this.groups;
  }

  /** Roughly how long the next pass will take. The last one's time would include the driver's compiler. */
  get nextMs(): number {
    return (this.work * this.groupsToCount.taken) / this.groups.total / visits.perMs;
  }

  /** The same for a pass that counts every group. */
  get wholeMs(): number {
    return this.work / visits.perMs + this.launches.length * launchMs;
  }

  get isSampled(): boolean {
    return !this.groups.isWhole || this.visitedSites.some((site) => this.shareOf(site) < 1);
  }

  /** Whether every site that ran has some traced request. */
  get isUsable(): boolean {
    return this.rows.length > 0 && this.visitedSites.every((site) => this.shareOf(site) > 0 && this.tracedAt(site) > 0);
  }

  /** Three standard errors of the least certain count. */
  get margin(): number {
    return 3 * Math.max(this.groupError(true), ...this.visitedSites.map((site) => this.requestError(site)));
  }

  /** Takes a pass's memory, and plans the next. `table` is missing when it filled up. */
  take(rows: Uint32Array, table: Uint32Array | undefined, launches: ReadonlyMap<number, LaunchObjects>): void {
    if (this.nextGroups) {
      [this.groups, this.nextGroups] = [this.nextGroups, undefined];
      this.tallies = new Tallies(this.code.table, this.options.warpWidth);
      this.covered = new Map();
      this.caution = 1;
    }
    this.rows = rows;
    if (table) {
      this.tallies.read(table, launches);
      for (const [site, [, to]] of this.next?.ranges ?? []) this.covered.set(site, to);
    } else this.caution *= 4;

    let wanted = this.groupsWanted(false);
    this.next = wanted ? undefined : this.furtherTrace();
    if (!this.next) wanted ??= this.groupsWanted(true);
    this.nextGroups = wanted ? new GroupSample(this.launches, wanted) : undefined;
    if (this.nextGroups) this.next = this.firstTrace(this.nextGroups);
  }

  /** A sum over the whole step. */
  total(slot: number): number {
    return Math.round(this.groups.estimate((bin) => this.inBin(bin, slot)));
  }

  /** The least and the greatest of what was seen. */
  range(slot: number): [number, number] {
    const most = (at: number) => Math.max(...Array.from({ length: binCount }, (_, bin) => this.inBin(bin, at)));
    return [2 ** 32 - 1 - most(slot), most(slot + 1)];
  }

  /** A tally's measure over the whole step. Lanes are counted, and the traced requests give the rest for each lane. */
  measure(site: number, tally: Tally, measure: Measure): number {
    const traced = (each: Tally, key: Measure) => this.groups.estimate((bin) => each.bins[key][bin] ?? 0);
    const lanes = sum(this.tallies.of(site).map((each) => traced(each, 'lanes')));
    return Math.round(traced(tally, measure) * (this.total(site) / lanes));
  }

  private inBin(bin: number, slot: number): number {
    const at = 2 * (bin * this.code.slots.count + slot);
    return (this.rows[at] ?? 0) + (this.rows[at + 1] ?? 0) * 2 ** 32;
  }

  /** Of counting every group, in visits on a CPU. */
  private get work(): number {
    const { accessSites, markSites } = this.code;
    const counted = sum([...accessSites, ...markSites].map((site) => this.total(site)));
    return (counted + visits.perItem * this.groups.total * this.groupSize) / this.options.speed;
  }

  private get visitedSites(): number[] {
    const { accessSites, markSites } = this.code;
    return this.options.traces ? [...accessSites, ...markSites].filter((site) => this.total(site) > 0) : [];
  }

  private shareOf(site: number): number {
    return (this.covered.get(site) ?? 0) / pickCount;
  }

  private tracedAt(site: number): number {
    return sum(this.tallies.of(site).map(({ totals }) => totals.requests));
  }

  private requestError(site: number): number {
    return Math.max(0, ...this.tallies.of(site).map(({ error }) => error)) * Math.sqrt(1 - this.shareOf(site));
  }

  private groupError(ofUnits: boolean): number {
    const { groups, code } = this;
    if (groups.isWhole) return 0;
    const ofLanes = [...code.accessSites, ...code.markSites].map((site) => (bin: number) => this.inBin(bin, site));
    const ofTallies = (ofUnits ? code.accessSites : []).flatMap((site) =>
      this.tallies.of(site).map(({ bins, totals }) => (bin: number) => {
        const lanes = bins.lanes[bin] ?? 0;
        return this.inBin(bin, site) * (lanes > 0 ? (bins.units[bin] ?? 0) / lanes : totals.units / totals.lanes);
      }),
    );
    return Math.max(0, ...[...ofLanes, ...ofTallies].map((inBin) => groups.errorOf(inBin)));
  }

  /** How many groups to count instead, if these are too few. */
  private groupsWanted(ofUnits: boolean): number | undefined {
    const { groups, code, work } = this;
    if (groups.isWhole) return undefined;
    const mayMiss =
      code.isUneven ||
      code.workSites.some((site) => this.total(site) === 0) ||
      code.accessSites.some((site) => code.table.sites[site]?.access?.space && this.total(site) === 0);
    // On a GPU the rest of a profile is quick too, so a moment is shorter.
    const cheap = visits.cheap / (this.options.speed > 1 ? 16 : 1);
    if (work <= (mayMiss ? visits.affordable : cheap)) return Infinity;
    const usual = Math.min(groupsSampled[mayMiss ? 'wary' : 'usual'], (2 * visits.cheap * groups.total) / work);
    if (usual > 2 * groups.wanted) return Math.ceil(usual);
    const excess = this.groupError(ofUnits) / allowed.ofGroups;
    return excess > 1 ? Math.ceil(groups.wanted * Math.min(32, Math.max(4, 1.5 * excess ** 2))) : undefined;
  }

  private requestsEach(sites: number): number {
    return Math.min(requests.most, Math.max(requests.least, requests.sampled / sites));
  }

  /** Nothing is known yet, so each warp is taken to visit each site a few times. */
  private firstTrace(groups: GroupSample): TracePlan {
    const { accessSites, markSites } = this.code;
    const sites = this.options.traces ? [...accessSites, ...markSites] : [];
    const warps = Math.ceil(this.groupSize / this.options.warpWidth);
    const each = this.requestsEach(sites.length);
    const ranges: TracePlan['ranges'] = new Map();
    let expected = 0;
    for (const site of sites) {
      const isMark = markSites.includes(site);
      // An earlier sample knows how often loops come round.
      const turns = this.rows.length > 0 ? this.total(site) / (groups.total * this.groupSize) : 1;
      const count = Math.max(1, turns) * groups.taken * (isMark ? 1 : warps);
      const share = Math.min(1, each / count);
      ranges.set(site, [0, Math.ceil(share * pickCount)]);
      expected += share * count;
    }
    const room = this.rows.length > 0 ? 2.5 * expected : Math.min(entries.first, 8 * expected);
    return { ranges, entries: sites.length > 0 ? powerOfTwo(Math.max(entries.least, room)) : 0 };
  }

  /** How many requests a site has in the counted groups. */
  private requestsAt(site: number): number {
    const tallies = this.tallies.of(site);
    const traced = this.tracedAt(site);
    const most = this.code.markSites.includes(site) ? Math.min(this.groupSize, 1024) : this.options.warpWidth;
    const lanesEach = traced > 0 ? sum(tallies.map(({ totals }) => totals.lanes)) / traced : most;
    return sum(Array.from({ length: binCount }, (_, bin) => this.inBin(bin, site))) / lanesEach;
  }

  private furtherTrace(): TracePlan | undefined {
    const sites = this.visitedSites.map((site) => ({ site, count: this.requestsAt(site), from: this.shareOf(site) }));
    const isExact =
      this.options.full || (this.groups.isWhole && sum(sites.map(({ count }) => count)) <= requests.exact);
    const each = this.requestsEach(sites.length);
    const open = sites.flatMap(({ site, count, from }) => {
      const [traced, excess] = [this.tracedAt(site), this.requestError(site) / allowed.ofRequests];
      if (from === 1 || (!isExact && traced >= each / 2 && excess <= 1)) return [];
      const to = isExact ? 1 : Math.min(1, Math.max(each / count, from * Math.max(2, 1.3 * excess ** 2)));
      return { site, from, to, added: (to - from) * count * this.caution };
    });
    if (open.length === 0) return undefined;
    const added = sum(open.map((site) => site.added));
    const fits = Math.min(1, entries.most / 2 / added);
    const ranges: TracePlan['ranges'] = new Map();
    for (const { site, from, to } of open)
      ranges.set(site, [from * pickCount, Math.ceil((fits < 1 ? from + fits * (to - from) : to) * pickCount)]);
    return { ranges, entries: Math.min(entries.most, powerOfTwo(Math.max(entries.least, 1.7 * added))) };
  }
}
