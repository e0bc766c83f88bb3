// How many times a plan is run for a check. A right kernel that fits in memory needs one run.
import { type Plan, touchesOf } from '../../plan/plan';
import { type Fault, faultKinds, type LaunchSettings, objectsOf, type RecordedLaunch } from '../../record/layout';
import { NotFollowed, type SiteTable } from '../../record/table';
import {
  bitsFor,
  checkKinds,
  keyOf,
  LaunchShadow,
  mostWatches,
  type Needs,
  type Pass,
  type ShadowDevice,
} from './shadow';

export interface Subject {
  plan: Plan;
  launches: RecordedLaunch[];
  table: SiteTable;
  usesGroups(this: void, kernel: string): boolean;
  ordersGlobal: boolean;
  device: ShadowDevice;
  /** Runs the plan from its start. Each launch's memory is cleared first. */
  run(this: void, launches: (LaunchSettings & { memoryBytes: number })[]): Promise<Fault[]>;
}

/** A fault, with the accesses or the choices that a second run found to conflict with it. */
export type Observed = Fault & { others: Fault[] };

/** Each finer cell or longer epoch costs a run, and few kernels need more than one. */
const mostAttempts = 24;
const mostWatchRuns = 6;

const faultKey = ({ site, kind, first }: Fault) => `${site} ${kind} ${first.object}`;
const isRace = ({ kind }: Fault) => kind === checkKinds.raceInGroup || kind === checkKinds.raceOfGroups;

function shadowsOf({ plan, launches, table, usesGroups, ordersGlobal, device }: Subject, needs: Needs): LaunchShadow[] {
  let blanks = new Set(plan.buffers.flatMap(({ name, hasInit, image }) => (hasInit || image ? [] : name)));
  const shadows: LaunchShadow[] = [];
  for (const command of plan.commands) {
    const launch = command.kind === 'launch' && launches[shadows.length];
    if (launch) {
      const known = { table, needs, blanks, ordersGlobal, usesGroups: usesGroups(launch.kernel) };
      shadows.push(new LaunchShadow(launch, objectsOf(table, plan, launch), known, device));
    }
    const written = touchesOf(command).flatMap(({ buffer, writes }) => (writes && blanks.has(buffer) ? buffer : []));
    if (written.length > 0) blanks = new Set([...blanks].filter((name) => !written.includes(name)));
  }
  return shadows;
}

/** Says whether a run has to be made again. */
function learn(needs: Needs, faults: Fault[], shadows: LaunchShadow[], table: SiteTable): boolean {
  let hasLearnt = false;
  for (const { kind, site, entries } of faults) {
    const position = table.sites[site]?.position;
    if (kind === faultKinds.unknown) throw new NotFollowed('where this pointer leads', position);
    if (kind === faultKinds.cut) throw new NotFollowed('so many turns of loops, since this device cuts them short');
    if (kind === checkKinds.needsSlot) throw new NotFollowed('so many groups at once');
    if (kind !== checkKinds.needsCells && kind !== checkKinds.needsEpochs) continue;
    hasLearnt = true;
    for (const {
      launch,
      object: number,
      values: [count = 0, second = 0],
    } of entries) {
      const object = shadows[launch]?.objects[number];
      const key = second ? 'subBits' : 'epochBits';
      if (kind === checkKinds.needsEpochs) needs[key] = Math.max(needs[key], bitsFor(count + 1));
      else if (object)
        needs.cellBytes.set(keyOf(object), Math.min(second, needs.cellBytes.get(keyOf(object)) ?? second));
    }
  }
  return hasLearnt;
}

/** A `clpad_watch` for the first occurrence of a fault. */
function watchOf({ kind, first }: Fault, shadows: LaunchShadow[]): number[] {
  const [offset = 0, epoch = 0, valueClass = 0, party = 0] = first.values;
  const shadow = shadows[first.launch];
  const object = shadow?.objects[first.object];
  return [
    kind,
    first.launch,
    Number(object?.space === 'local'),
    shadow?.cellAt(object, offset) ?? -1,
    first.group,
    party,
    epoch,
    valueClass,
  ];
}

class Passes {
  readonly observed = new Map<string, Observed>();
  private readonly shadows: LaunchShadow[];

  constructor(
    private readonly subject: Subject,
    private readonly needs: Needs,
  ) {
    this.shadows = shadowsOf(subject, needs);
  }

  /** False when the shadow proved too coarse. */
  async runAll(): Promise<boolean> {
    const most = (key: 'windows' | 'slices') => this.shadows.reduce((count, shadow) => Math.max(count, shadow[key]), 1);
    for (let window = 0; window < most('windows'); window++) {
      for (const bySubGroup of this.subject.table.needs.subGroups ? [false, true] : [false]) {
        for (let slice = 0; slice < most('slices'); slice++) {
          const pass = { window, slice, bySubGroup };
          const faults = await this.run(pass, []);
          if (learn(this.needs, faults, this.shadows, this.subject.table)) return false;
          await this.explain(pass, faults);
          // Values that looked alike in these bits may differ in others.
          if (slice === 0 && !faults.some(({ kind }) => kind === checkKinds.likeWrites)) break;
        }
      }
    }
    return true;
  }

  private run(pass: Pass, watches: number[][]): Promise<Fault[]> {
    return this.subject.run(
      this.shadows.map((shadow) => ({ ...shadow.settingsFor(pass, watches), memoryBytes: shadow.sizeBytes })),
    );
  }

  private async explain(pass: Pass, faults: Fault[]): Promise<void> {
    const isLocal = ({ first }: Fault) => this.shadows[first.launch]?.objects[first.object]?.space === 'local';
    const watched: Observed[] = [];
    const eitherWay = faults.flatMap((fault) => {
      const isUnsure = fault.kind === checkKinds.raceOfGroups && this.shadows[fault.first.launch]?.cellWords === 1;
      return isUnsure ? [fault, { ...fault, kind: checkKinds.raceInGroup }] : fault;
    });
    for (const fault of eitherWay.filter(({ kind }) => kind !== checkKinds.likeWrites)) {
      const key = faultKey(fault);
      const known = this.observed.get(key);
      // Only races in global memory are shared out among the windows.
      if (known && isRace(fault) && !isLocal(fault) && pass.slice === 0 && !pass.bySubGroup) known.count += fault.count;
      const observed = { ...fault, others: known?.others ?? [] };
      if (!known) this.observed.set(key, observed);
      // A read that races with the first write may come before it, and is then no read of unset memory.
      const mayRace =
        fault.kind === checkKinds.unset &&
        observed.others.length === 0 &&
        faults.some((each) => isRace(each) && isLocal(each));
      if (mayRace || (!known && (isRace(fault) || fault.kind === checkKinds.diverged))) watched.push(observed);
    }
    for (let run = 0; run < mostWatchRuns && watched.length > 0; run++) {
      const batch = watched.splice(0, mostWatches);
      const found = await this.run(
        pass,
        batch.map((fault) => watchOf(fault, this.shadows)),
      );
      for (const other of found) batch[other.kind - checkKinds.watched]?.others.push(other);
    }
    for (const fault of watched) this.observed.delete(faultKey(fault));
  }
}

/** Every fault of a plan. Throws `NotFollowed`. */
export async function observe(subject: Subject): Promise<Observed[]> {
  const needs: Needs = { cellBytes: new Map(), epochBits: 0, subBits: subject.table.needs.subGroups ? 4 : 0 };
  for (let attempt = 0; attempt < mostAttempts; attempt++) {
    const passes = new Passes(subject, needs);
    if (await passes.runAll()) return [...passes.observed.values()];
  }
  throw new NotFollowed('accesses of so many sizes');
}
