// From a step's counts to its accesses, lines and loops.
import { groupCountsOf } from '../check/sampling';
import { sum } from '../measure/statistics';
import type { SourceLine } from '../nvidia/listing';
import type { RecordedLaunch } from '../record/layout';
import type { Expression } from '../source/ast';
import { expressionText } from '../source/print/print';
import { elementCount } from '../types/cl-type';
import { operationCost, unitCost } from './cost';
import { idle, pieceBytesOf } from './hardware';
import type { Mark, Part, ProgramOutline } from './outline';
import type { AccessProfile, LineProfile, LoopProfile } from './result';
import type { StepCounts } from './step-counts';
import { stridesOf } from './stride';
import type { Specimen, Tally } from './tally';
import { byPlace, lineKey } from './words';

/** An access with what the advice needs of it. */
export interface CountedAccess {
  profile: AccessProfile;
  node: Expression;
  builtIn?: string;
  usesLanes?: boolean;
  specimen: Specimen;
  specimens: Specimen[];
}

export interface MarkCounts {
  lanes: number;
  warps: number;
  /** The warps that would do if the active work-items sat side by side, within their groups if those have barriers. */
  packedWarps: number;
  /** Of its operations, and of its accesses to local memory without their conflicts. */
  cost: number;
}

type CountedLine = Omit<LineProfile, 'text'>;

const longestText = 60;

export class StepSummary {
  readonly accesses: CountedAccess[];
  readonly marks = new Map<Mark, MarkCounts>();
  readonly lines: CountedLine[];
  readonly loops: LoopProfile[];
  readonly cost: number;
  /** As from a queue. Which lanes get the work then depends on the device. */
  readonly takesWorkInTurns: boolean;

  /** `launchAt` takes a number among all the plan's launches. With no barrier, work may move from group to group. */
  constructor(
    private readonly counts: StepCounts,
    readonly outline: ProgramOutline,
    readonly warpWidth: number,
    private readonly launchAt: (index: number) => RecordedLaunch | undefined,
    hasBarrier: boolean,
  ) {
    this.takesWorkInTurns = !counts.code.maySkipGroups;
    const packsGroups = !hasBarrier && !this.takesWorkInTurns;
    this.accesses = counts.code.accessSites
      .flatMap((site) => counts.tallies.of(site).flatMap((tally) => this.access(site, tally) ?? []))
      .sort((a, b) => byPlace(a.profile, b.profile) || a.profile.column - b.profile.column);
    for (const mark of outline.marks) {
      const [tally] = counts.tallies.of(mark.site);
      if (!tally) continue;
      const [lanes = 0, warps = 0, packedWarps = 0] = (['lanes', 'units', 'ideal'] as const).map((measure) =>
        counts.measure(mark.site, tally, measure),
      );
      this.marks.set(mark, { lanes, warps, packedWarps: packsGroups ? lanes / warpWidth : packedWarps, cost: 0 });
    }
    const lines = this.countLines();
    this.cost = sum(lines.map(({ costShare }) => costShare)) || 1;
    this.lines = lines.map((line) => ({
      ...line,
      costShare: line.costShare / this.cost,
      wasteShare: line.wasteShare / this.cost,
      idleShare: line.idleShare / this.cost,
    }));
    for (const { profile } of this.accesses) profile.wasteShare /= this.cost;
    this.loops = outline.loops.flatMap(({ node, site, index, body }) => {
      const entries = counts.total(site);
      const [leastTurns, mostTurns] = counts.range(counts.code.slots.loopsAt + 2 * index);
      const { file, line } = node.position;
      return entries > 0
        ? { file, line, entries, leastTurns, meanTurns: counts.total(body.site) / entries, mostTurns }
        : [];
    });
  }

  private access(site: number, tally: Tally): CountedAccess | undefined {
    const { position, end, access } = this.counts.code.table.sites[site] ?? {};
    const wasteOf = ({ count, units, ideal }: Specimen) => count * (units - ideal);
    const specimens = [...tally.specimens.values()].sort(
      (a, b) => wasteOf(b) - wasteOf(a) || b.count - a.count || b.units - a.units,
    );
    const [specimen] = specimens;
    const launch = specimen && this.launchAt(specimen.launch);
    if (!position || !end || !access || !launch) return undefined;
    const [lanes = 0, requests = 0, units = 0, ideal = 0] = (['lanes', 'requests', 'units', 'ideal'] as const).map(
      (measure) => this.counts.measure(site, tally, measure),
    );
    const { object, shape, offsets, group, warp } = specimen;
    const groups = groupCountsOf(launch);
    const text = expressionText(access.node);
    const profile: AccessProfile = {
      ...position,
      end,
      text: text.length > longestText ? `${text.slice(0, longestText - 1)}…` : text,
      buffer: object.name,
      space: shape.space,
      operation: access.operation,
      lanes,
      requests,
      units,
      ideal,
      bytesPerLane: shape.bytes,
      pieceBytes: pieceBytesOf(offsets, shape),
      ...stridesOf(offsets, warp, launch.local),
      example: {
        group: groups.map((count, axis) => Math.floor(group / elementCount(groups.slice(0, axis))) % count),
        warp,
        offsets: offsets.map((offset) => (offset === idle ? null : offset)),
        units: specimen.units,
        ideal: specimen.ideal,
      },
      wasteShare: Math.max(0, units - ideal) * unitCost[shape.space],
    };
    return { profile, node: access.node, builtIn: access.builtIn, usesLanes: access.usesLanes, specimen, specimens };
  }

  /** A loop's condition is tested once more than its body runs. */
  private warpsOf({ site, mark, role }: Part): number {
    const { lanes = 0, warps = 0 } = this.marks.get(mark) ?? {};
    const own = this.counts.total(site);
    if (role !== 'test') return lanes > 0 ? warps * Math.min(1, own / lanes) : 0;
    const entered = mark.branch?.kind === 'do' ? 0 : ((mark.outer && this.marks.get(mark.outer)?.warps) ?? 0);
    return Math.min(own, warps + entered);
  }

  /** Its shares are still costs. */
  private countLines(): CountedLine[] {
    const lines = new Map<string, CountedLine>();
    const shown = new Map<CountedLine, Part>();
    const lineAt = ({ file, line }: SourceLine) => {
      const key = lineKey({ file, line });
      const empty = { file, line, executions: 0, activeShare: 0, costShare: 0, wasteShare: 0, idleShare: 0 };
      return lines.get(key) ?? lines.set(key, empty).get(key) ?? empty;
    };
    const charge = (at: SourceLine, mark: Mark | undefined, cost: number) => {
      const [line, counted] = [lineAt(at), mark && this.marks.get(mark)];
      line.costShare += cost;
      if (!counted) return;
      const waste = cost * Math.max(0, 1 - counted.packedWarps / counted.warps);
      counted.cost += cost;
      line.wasteShare += waste;
      line.idleShare += waste;
    };
    const ran = this.outline.parts.filter(({ site }) => this.counts.total(site) > 0);
    const loopsWithBodies = new Set(
      ran.flatMap(({ role, mark, position }) => (role === 'statement' ? `${mark.site} ${lineKey(position)}` : [])),
    );
    for (const part of ran) {
      const { position, mark, role, flops, integerOps } = part;
      const [line, executions, warps] = [lineAt(position), this.counts.total(part.site), this.warpsOf(part)];
      charge(position, mark, warps * (flops + integerOps) * operationCost);
      // A loop on one line shows its body.
      const isShown = role === 'statement' || (role && !loopsWithBodies.has(`${mark.site} ${lineKey(position)}`));
      if (isShown ? shown.has(line) && executions <= line.executions : line.executions > 0) continue;
      Object.assign(line, { executions, activeShare: this.shareOf(executions, warps) });
      if (isShown) shown.set(line, part);
    }
    for (const { profile } of this.accesses) {
      const { lanes, requests, units, space, wasteShare } = profile;
      const line = lineAt(profile);
      // Idle lanes cost global memory nothing.
      charge(profile, space === 'global' ? undefined : shown.get(line)?.mark, units * unitCost[space] - wasteShare);
      line.costShare += wasteShare;
      line.wasteShare += wasteShare;
      if (line.executions === 0) Object.assign(line, { executions: lanes, activeShare: this.shareOf(lanes, requests) });
    }
    return [...lines.values()].sort(byPlace);
  }

  private shareOf(lanes: number, warps: number): number {
    return Math.min(1, lanes / (warps * this.warpWidth));
  }
}
