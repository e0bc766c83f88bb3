import { freemem } from 'node:os';
import { type Evidence, judge, type Judged } from '../../../core/check/doubt';
import { describeReports, mergeRemarks, type Naming, relianceNote } from '../../../core/check/findings';
import {
  bytesOf,
  type Coverage,
  firstReadsOfZeros,
  groupCountOf,
  isAffordable,
  type Launch,
  raceShadowFactor,
  sampledGroupsOf,
  sampledRaceBytes,
} from '../../../core/check/sampling';
import { placeKey } from '../../../core/check/tally';
import { formatBytes } from '../../../core/format';
import { launchesOf, type Plan, sampledLaunches, touchesOf } from '../../../core/plan/plan';
import type { Note, RunResult } from '../../../core/run/report';
import type { DeviceBuffers } from '../run/device-buffers';
import { namingOf } from './naming';
import { emulate, type Emulation, type EmulationOrder } from './emulation';

/** How long each emulation of the deeper pass may take. */
const deepPatienceMs = 10_000;

/** How long to look for a use of a buffer's first zeros, which is only worth a note. */
const reliancePatienceMs = 3000;

/** Beside a device, the emulator runs a whole plan only if that takes about half a second. In executed instructions. */
const affordableBesideDevice = 1e6;

/** The outcome of running the plan once, whole or in samples. */
export interface Pass extends Coverage {
  emulations: Emulation[];
  remarks: Pick<RunResult, 'findings' | 'notes'>[];
}

function coverageOf(emulations: Emulation[], groupsOf: (launch: Launch) => number): Coverage {
  const launches = emulations.flatMap(({ finished }) => finished).filter((command) => command.kind === 'launch');
  const unfinished = emulations.at(-1)?.unfinished;
  return {
    checkedLaunches: launches.length,
    checkedGroups: launches.reduce((sum, launch) => sum + groupsOf(launch), 0),
    unfinished: unfinished && (unfinished.kind === 'launch' ? unfinished.kernel : 'A copy'),
  };
}

/** The instructions that each sampled launch executed. */
const costsOf = ({ emulations }: Pass) =>
  new Map(
    emulations.flatMap(({ finished: [launch], instructions }) =>
      launch?.kind === 'launch' ? [[launch, instructions[0]?.total ?? 0] as const] : [],
    ),
  );

/** Takes a plan through the emulator, whole or in samples. */
export class Checker {
  constructor(
    private readonly plan: Plan,
    private readonly deviceBuffers: DeviceBuffers,
    private readonly source: Pick<Naming, 'locate'> & Pick<Evidence, 'atomicsMayOrder' | 'guessesImageFormat'>,
    private readonly settings: Pick<EmulationOrder, 'binary' | 'tracksValues' | 'deadlineMs'>,
  ) {}

  /**
   * Watching only bounds and barriers is five times quicker. So samples of that come first, each within `patienceMs`,
   * and tell what a deeper pass would cost. If the deeper pass ends in time, its result replaces theirs.
   */
  async withinBudget(patienceMs: number): Promise<Pass> {
    const quick = await this.samples('bounds', patienceMs);
    if (quick.unfinished) return quick;
    const deep = await (isAffordable(this.plan, costsOf(quick))
      ? this.whole(deepPatienceMs)
      : this.samples('everything', deepPatienceMs));
    if (!deep.unfinished) return deep;
    const remarks = mergeRemarks([mergeRemarks(quick.remarks), mergeRemarks(deep.remarks)], Math.max);
    const message = 'Time ran out before the search for races and uninitialised values ended. Check a smaller size.';
    remarks.notes.push({ kind: 'not-checked', message });
    return { ...quick, remarks: [remarks], unfinished: deep.unfinished, sawBounds: true };
  }

  /** Only values that were never set, beside a check on a device. A large plan is sampled unless `full`. */
  async values(full: boolean, patienceMs: number): Promise<Pass> {
    if (full) return this.whole(patienceMs, false);
    const sample = await this.samples('values', patienceMs);
    const isWhole =
      launchesOf(this.plan).length === 1 && launchesOf(this.plan).every((each) => groupCountOf(each) <= 2);
    if (sample.unfinished || isWhole || !isAffordable(this.plan, costsOf(sample), affordableBesideDevice))
      return sample;
    const whole = await this.whole(deepPatienceMs, false);
    return whole.unfinished ? { ...sample, unfinished: whole.unfinished } : whole;
  }

  async whole(patienceMs = Infinity, wantsRaces = true): Promise<Pass> {
    const { plan } = this;
    await this.deviceBuffers.restart(plan);
    const shadowBytes = raceShadowFactor * bytesOf(plan.buffers);
    const findsRaces = wantsRaces && shadowBytes <= Math.max(raceShadowFactor * sampledRaceBytes, freemem() / 2);
    const emulation = await this.emulate({
      ...this.settings,
      patienceMs,
      plan,
      blanks: new Set(),
      findsRaces,
      samples: false,
      keepsResults: true,
    });
    const remarks = this.describe(emulation, false);
    if (wantsRaces && !findsRaces) {
      const message = `Races were not looked for: that would take ${formatBytes(shadowBytes)} of memory. Use smaller buffers.`;
      remarks.notes.push({ kind: 'not-checked', message });
    }
    return { ...coverageOf([emulation], groupCountOf), emulations: [emulation], remarks: [remarks] };
  }

  /**
   * A buffer with no `init` holds zeros. To see whether a kernel relies on them, its first launch is sampled again with
   * the buffer left uninitialised. This comes last, so that it can change no verdict.
   */
  async findRelianceOnZeros(pass: Pass): Promise<{ notes: Note[]; isUnfinished: boolean }> {
    const notes: Note[] = [];
    const placesOf = ({ tallied }: Emulation) =>
      tallied.flatMap((each) =>
        each.report.kind === 'uninitialized' ? { each, key: String(each.report.sites.map(placeKey)) } : [],
      );
    const known = new Set(pass.emulations.flatMap(placesOf).map(({ key }) => key));
    for (const [name, launch] of this.settings.tracksValues ? firstReadsOfZeros(this.plan) : []) {
      const emulation = await this.emulate({
        plan: this.planOf(launch),
        blanks: new Set([name]),
        startsOver: true,
        samples: true,
        tracksValues: true,
        findsRaces: false,
        keepsResults: false,
        patienceMs: reliancePatienceMs,
      });
      const use = placesOf(emulation).find(({ key }) => !known.has(key));
      if (use) notes.push(relianceNote(name, use.each, this.source));
      if (emulation.unfinished) return { notes, isUnfinished: true };
    }
    return { notes, isUnfinished: false };
  }

  /** One launch, with only its own buffers. */
  private planOf(launch: Launch): Plan {
    const buffers = this.plan.buffers.filter(({ name }) => touchesOf(launch).some(({ buffer }) => buffer === name));
    return { ...this.plan, buffers, commands: [launch] };
  }

  /** Each sample runs alone. What skipped work would have written is left uninitialised, so that its uses show. */
  private async samples(depth: 'bounds' | 'values' | 'everything', patienceMs: number): Promise<Pass> {
    const { plan } = this;
    const isDeep = depth === 'everything';
    const tracksValues = depth !== 'bounds' && this.settings.tracksValues;
    await this.deviceBuffers.restart(plan);
    const sampled = new Set(sampledLaunches(plan));
    const unknown = new Set<string>();
    const emulations: Emulation[] = [];
    const remarks: Pass['remarks'] = [];
    for (const command of plan.commands) {
      const touches = touchesOf(command);
      const hasStandIns = touches.some(({ buffer, reads }) => reads && unknown.has(buffer));
      const isSampled = command.kind === 'launch' && sampled.has(command);
      if (isSampled) {
        const order = {
          plan: this.planOf(command),
          blanks: unknown,
          samples: true,
          tracksValues,
          patienceMs,
        };
        const findsRaces = isDeep && bytesOf(order.plan.buffers) <= sampledRaceBytes;
        const races = findsRaces || !isDeep ? undefined : await this.racesInPrefixes(order);
        const emulation = races?.emulation.unfinished
          ? races.emulation
          : await this.emulate({ ...order, findsRaces, keepsResults: true });
        emulations.push(emulation);
        remarks.push(this.describe(emulation, hasStandIns, races?.judged));
        if (emulation.unfinished) break;
      }
      const isComputed = isSampled && !hasStandIns && sampledGroupsOf(command) === groupCountOf(command);
      for (const { buffer } of touches.filter(({ writes }) => writes)) {
        if (!isComputed) unknown.add(buffer);
      }
    }
    return { ...coverageOf(emulations, sampledGroupsOf), emulations, remarks };
  }

  /** Looks for races with only the start of each large buffer there. A read past it gives an uninitialised value. */
  private async racesInPrefixes(
    order: Pick<EmulationOrder, 'plan' | 'blanks' | 'samples' | 'tracksValues' | 'patienceMs'>,
  ) {
    const shareBytes = Math.floor(sampledRaceBytes / 4 / order.plan.buffers.length);
    const buffers = order.plan.buffers.map((buffer) =>
      buffer.image ? buffer : { ...buffer, sizeBytes: Math.min(buffer.sizeBytes, shareBytes) },
    );
    const all = await this.emulate({
      ...order,
      plan: { ...order.plan, buffers },
      findsRaces: true,
      keepsResults: false,
    });
    const tallied = all.tallied.filter(({ report }) => report.kind === 'race' || report.kind === 'uninitialized');
    return {
      emulation: { ...all, tallied: [] },
      judged: judge({ ...all, ...this.source, tallied, hasStandIns: true }),
    };
  }

  private emulate(order: Omit<EmulationOrder, 'source' | 'binary' | 'deadlineMs'>): Promise<Emulation> {
    return emulate({ ...this.settings, ...order, source: this.deviceBuffers });
  }

  private describe(emulation: Emulation, hasStandIns: boolean, races: Judged[] = []) {
    const judged = [...races, ...judge({ ...emulation, ...this.source, hasStandIns }, races)];
    return describeReports(judged, namingOf(this.plan, this.source.locate, emulation.slots));
  }
}
