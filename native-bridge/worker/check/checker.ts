import { freemem } from 'node:os';
import { judge, type Judged } from '../../../core/check/doubt';
import { describeReports, mergeRemarks, type Naming } from '../../../core/check/findings';
import {
  blankBuffers,
  bytesOf,
  type Coverage,
  groupCountOf,
  isAffordable,
  type Launch,
  raceShadowFactor,
  sampledGroupsOf,
  sampledLaunches,
  sampledRaceBytes,
} from '../../../core/check/sampling';
import { formatBytes } from '../../../core/format';
import { type Plan, touchesOf } from '../../../core/plan/plan';
import type { RunResult } from '../../../core/run/report';
import { dispose } from '../../opencl/owned';
import type { DeviceBuffers } from '../run/device-buffers';
import { namingOf } from './naming';
import { runTrial, type Trial, type TrialOrder } from './trial';

/** How long each trial of the deeper pass may take. */
const deepPatienceMs = 10_000;

/** What one way through the plan came to. */
export interface Pass extends Coverage {
  trials: Trial[];
  remarks: Pick<RunResult, 'findings' | 'notes'>[];
}

function coverageOf(trials: Trial[], groupsOf: (launch: Launch) => number): Coverage {
  const launches = trials.flatMap(({ finished }) => finished).filter((command) => command.kind === 'launch');
  const unfinished = trials.at(-1)?.unfinished;
  return {
    checkedLaunches: launches.length,
    checkedGroups: launches.reduce((sum, launch) => sum + groupsOf(launch), 0),
    unfinished: unfinished && (unfinished.kind === 'launch' ? unfinished.kernel : 'A copy'),
  };
}

/** Takes a plan through the emulator, whole or in samples. */
export class Checker {
  constructor(
    private readonly plan: Plan,
    private readonly deviceBuffers: DeviceBuffers,
    private readonly locate: Naming['locate'],
    private readonly settings: Pick<TrialOrder, 'binary' | 'tracksValues' | 'deadlineMs'>,
  ) {}

  /**
   * Bounds and barriers alone are five times quicker to watch, so samples of those come first and tell what the rest
   * would cost. The deeper pass takes their place, if it ends in time. `patienceMs` is for each of the first.
   */
  async withinBudget(patienceMs: number): Promise<Pass> {
    const quick = await this.samples('bounds', patienceMs);
    if (quick.unfinished) return quick;
    const costs = quick.trials.flatMap(({ finished: [launch], instructions }) =>
      launch?.kind === 'launch' ? [[launch, instructions[0]?.total ?? 0] as const] : [],
    );
    const deep = await (isAffordable(this.plan, new Map(costs))
      ? this.whole(deepPatienceMs)
      : this.samples('everything', deepPatienceMs));
    if (!deep.unfinished) return deep;
    const remarks = mergeRemarks([mergeRemarks(quick.remarks), mergeRemarks(deep.remarks)], Math.max);
    const message = 'Time ran out before the search for races and uninitialised values ended. Check a smaller size.';
    remarks.notes.push({ kind: 'not-checked', message });
    return { ...quick, remarks: [remarks], unfinished: deep.unfinished, sawBounds: true };
  }

  async whole(patienceMs = Infinity): Promise<Pass> {
    const { plan } = this;
    await this.restart();
    const shadowBytes = raceShadowFactor * bytesOf(plan.buffers);
    const findsRaces = shadowBytes <= Math.max(raceShadowFactor * sampledRaceBytes, freemem() / 2);
    const blanks = blankBuffers(plan);
    const trial = await this.trial({
      ...this.settings,
      patienceMs,
      plan,
      blanks,
      findsRaces,
      samples: false,
      keepsResults: true,
    });
    const remarks = this.describe(trial, blanks, false);
    if (!findsRaces) {
      const message = `Races were not looked for: that would take ${formatBytes(shadowBytes)} of memory. Use smaller buffers.`;
      remarks.notes.push({ kind: 'not-checked', message });
    }
    return { ...coverageOf([trial], groupCountOf), trials: [trial], remarks: [remarks] };
  }

  /** Each sample runs alone. What skipped work would have written is left uninitialised, so that its uses show. */
  private async samples(depth: 'bounds' | 'everything', patienceMs: number): Promise<Pass> {
    const { plan } = this;
    const isDeep = depth === 'everything';
    const tracksValues = isDeep && this.settings.tracksValues;
    await this.restart();
    const sampled = sampledLaunches(plan);
    const unwritten = blankBuffers(plan);
    const unknown = new Set<string>();
    const trials: Trial[] = [];
    const remarks: Pass['remarks'] = [];
    for (const command of plan.commands) {
      const touches = touchesOf(command);
      const hasStandIns = touches.some(({ buffer, reads }) => reads && unknown.has(buffer));
      const isSampled = command.kind === 'launch' && sampled.has(command);
      if (isSampled) {
        const buffers = plan.buffers.filter(({ name }) => touches.some(({ buffer }) => buffer === name));
        const blanks = new Set([...unwritten, ...unknown]);
        const order = {
          plan: { ...plan, buffers, commands: [command] },
          blanks,
          samples: true,
          tracksValues,
          patienceMs,
        };
        const findsRaces = isDeep && bytesOf(buffers) <= sampledRaceBytes;
        const races = findsRaces || !isDeep ? undefined : await this.racesInHeads(order);
        const trial = races?.trial.unfinished
          ? races.trial
          : await this.trial({ ...order, findsRaces, keepsResults: true });
        trials.push(trial);
        remarks.push(this.describe(trial, unwritten, hasStandIns, races?.judged));
        if (trial.unfinished) break;
      }
      const isComputed = isSampled && !hasStandIns && sampledGroupsOf(command) === groupCountOf(command);
      for (const { buffer } of touches.filter(({ writes }) => writes)) {
        unwritten.delete(buffer);
        if (!isComputed) unknown.add(buffer);
      }
    }
    return { ...coverageOf(trials, sampledGroupsOf), trials, remarks };
  }

  /** Looks for races with only the start of each large buffer there. A read past it gives an uninitialised value. */
  private async racesInHeads(order: Pick<TrialOrder, 'plan' | 'blanks' | 'samples' | 'tracksValues' | 'patienceMs'>) {
    const shareBytes = Math.floor(sampledRaceBytes / 4 / order.plan.buffers.length);
    const buffers = order.plan.buffers.map((buffer) =>
      buffer.image ? buffer : { ...buffer, sizeBytes: Math.min(buffer.sizeBytes, shareBytes) },
    );
    const all = await this.trial({ ...order, plan: { ...order.plan, buffers }, findsRaces: true, keepsResults: false });
    const tallied = all.tallied.filter(({ report }) => report.kind === 'race' || report.kind === 'uninitialized');
    return { trial: { ...all, tallied: [] }, judged: judge({ ...all, tallied, hasStandIns: true }) };
  }

  private async restart(): Promise<void> {
    const { plan, deviceBuffers } = this;
    await deviceBuffers.allocate(plan);
    for (const { name } of plan.buffers)
      dispose(...(await deviceBuffers.get(name).reset(false)).flatMap(({ events }) => events));
    await deviceBuffers.session.queue.finish();
    deviceBuffers.markWritten(plan);
  }

  private trial(order: Omit<TrialOrder, 'source' | 'binary' | 'deadlineMs'>): Promise<Trial> {
    return runTrial({ ...this.settings, ...order, source: this.deviceBuffers });
  }

  private describe(trial: Trial, blanks: ReadonlySet<string>, hasStandIns: boolean, races: Judged[] = []) {
    const judged = [...races, ...judge({ ...trial, hasStandIns }, races)];
    return describeReports(judged, namingOf(this.plan, this.locate, trial.slots, blanks));
  }
}
