// Runs a plan's recorded kernels until every timed step has been counted.
import { groupCountOf } from '../../../core/check/sampling';
import { sum } from '../../../core/measure/statistics';
import { timedSteps } from '../../../core/measure/timed-steps';
import { roundUp } from '../../../core/numbers';
import { Refusal } from '../../../core/outcome';
import { type Plan, touchesOf } from '../../../core/plan/plan';
import { branchesUnevenly, groupsMayMeet, indexesByData } from '../../../core/profile/dependence';
import {
  addressesOf,
  offsetShiftOf,
  type Region,
  regionAt,
  settingsOf,
  type TracePlan,
} from '../../../core/profile/layout';
import type { ProfileQuestion } from '../../../core/profile/question';
import { type CountOptions, StepCounts } from '../../../core/profile/step-counts';
import type { LaunchObjects } from '../../../core/profile/tally';
import { type Fault, faultKinds, type RecordedLaunch } from '../../../core/record/layout';
import { NotFollowed } from '../../../core/record/table';
import { codeOf, kernelsOf } from '../../../core/run/kernel-code';
import { usesProgramVariables } from '../../../core/run/program-variables';
import type { DeviceBuffer } from '../../opencl/buffer';
import { dispose, Owner } from '../../opencl/owned';
import type { Built } from '../build/built';
import type { OpenDevice } from '../open-device';
import { recordedLaunches, type Recording } from '../record/recording';
import { runCommands } from '../run/launch';

const mostPasses = 24;
const mostBytes = 2 ** 28;
const quickPassMs = 200;

/** Whether running it twice leaves what running it once does. */
function isRepeatable(launch: RecordedLaunch): boolean {
  const touches = touchesOf(launch);
  return !touches.some(({ buffer, writes }) => writes && touches.some((each) => each.buffer === buffer && each.reads));
}

export class Passes implements Disposable {
  readonly launches: RecordedLaunch[];
  readonly steps: StepCounts[];
  /** By the launch's number, for those that have been counted. */
  readonly objects = new Map<number, LaunchObjects>();
  /** The first of each kind at each site. */
  readonly faults = new Map<string, Fault>();
  /** For each launch of a timed step, that step and the launch's place in it. */
  private readonly places = new Map<number, { step: StepCounts; turn: number; command: number }>();
  /** The ordinary kernels have variables of their own, so they cannot stand in for the recorded ones. */
  private readonly keepsState: boolean;
  private memory: DeviceBuffer | undefined;

  /** Every launch of the plan has a group size. */
  constructor(
    private readonly plan: Plan,
    private readonly recording: Recording<ProfileQuestion>,
    private readonly built: Built,
    private readonly opened: OpenDevice,
    private readonly options: CountOptions,
  ) {
    const { question, table, model } = recording;
    this.launches = recordedLaunches(plan, opened.session.traits);
    this.keepsState = usesProgramVariables(model, kernelsOf(plan));
    let launchesSeen = 0;
    const numbers = plan.commands.map(({ kind }) => (kind === 'launch' ? launchesSeen++ : -1));
    this.steps = timedSteps(plan).map(({ indices }) => {
      const launches = indices.flatMap((command) => this.launches[numbers[command] ?? -1] ?? []);
      const kernel = launches[0]?.kernel ?? '';
      const code = codeOf(model, [kernel]);
      const functions = new Set<string | undefined>(code.map(({ definition }) => definition.name));
      const own = table.sites.flatMap((site, number) =>
        site && functions.has(question.functionAt(number)) ? { ...site, number } : [],
      );
      // With no space it is to a private array, or through a pointer that may lead anywhere.
      const accesses = own.filter(
        ({ access }) => access && (access.space || !access.indices?.length) && !access.builtIn?.includes('_image'),
      );
      const step = new StepCounts(
        launches,
        {
          table,
          slots: question.slotsOf(table),
          accessSites: accesses.map(({ number }) => number),
          markSites: own.filter(({ kind }) => kind === 'mark').map(({ number }) => number),
          workSites: question.outline.marks.flatMap(({ site, functionName, isExit }) =>
            functions.has(functionName) && !isExit ? site : [],
          ),
          isUneven: branchesUnevenly(code) || (options.traces && indexesByData(code)),
          hasLoops: own.some(({ kind }) => kind === 'loop' || kind === 'jump'),
          maySkipGroups: !groupsMayMeet(code) && !this.keepsState,
        },
        options,
      );
      indices.forEach((command, turn) => this.places.set(numbers[command] ?? -1, { step, turn, command }));
      return step;
    });
  }

  /**
   * Once every step has some answer, no pass starts that would end after `allowedMs`. A small plan's passes go on, since
   * it was the driver's compiler that took the time.
   */
  async run(allowedMs: number, signal: AbortSignal): Promise<void> {
    const startMs = performance.now();
    for (let pass = 0; ; pass++) {
      const open = this.steps.filter(({ next }) => next);
      const endMs = performance.now() - startMs + sum(open.map(({ nextMs }) => nextMs));
      const isSmall = sum(this.steps.map(({ wholeMs }) => wholeMs)) < quickPassMs;
      const isLate = !this.options.full && ((endMs > allowedMs && !isSmall) || pass >= mostPasses + this.steps.length);
      if (open.length === 0 || (isLate && open.every(({ isUsable }) => isUsable))) return;
      if (signal.aborted) throw new Refusal('A newer request took its place.', { status: 'cancelled' });
      await this.pass(open);
    }
  }

  [Symbol.dispose](): void {
    dispose(this.memory);
  }

  /** The groups' bins, and then a region for each step. Steps that do not fit wait for a later pass. */
  private layOut(open: StepCounts[]) {
    const binned = this.keepsState
      ? this.launches
      : open.flatMap((step) => (step.groupsToCount.isWhole ? [] : step.launches));
    const mostGroups = binned.reduce((most, launch) => Math.max(most, groupCountOf(launch)), 0);
    const parts = new Map<StepCounts, { region: Region; trace: TracePlan }>();
    let end = roundUp(mostGroups, 8) / 4;
    for (const step of open) {
      const region = step.next && regionAt(end, step.code.slots, step.next, this.options.warpWidth);
      if (!region || !step.next || (parts.size > 0 && 4 * region.end > mostBytes)) continue;
      parts.set(step, { region, trace: step.next });
      end = region.end;
    }
    return { parts, end };
  }

  private async pass(open: StepCounts[]): Promise<void> {
    const { plan, recording, options, places } = this;
    const { session, deviceBuffers } = this.opened;
    const { queue } = session;
    const { warpWidth } = options;
    const { parts, end } = this.layOut(open);
    if (this.memory && this.memory.sizeBytes < 4 * end) {
      dispose(this.memory);
      this.memory = undefined;
    }
    const memory = (this.memory ??= session.createBuffer(4 * end));
    dispose(queue.fill(memory, new Uint32Array(2), 0, 4 * end));

    const isCounted = (step: StepCounts, turn: number) =>
      parts.has(step) && step.groupsToCount.chosen?.[turn]?.size !== 0;
    const [lastLaunch, { command: lastCommand = 0 } = {}] = [...places]
      .filter(([, { step, turn }]) => isCounted(step, turn))
      .sort(([a], [b]) => b - a)[0] ?? [0];
    let needsOrdinary = false;
    const { faults } = await recording.run(
      { ...plan, commands: plan.commands.slice(0, lastCommand + 1) },
      {
        memory,
        before: async (launch, index, objects) => {
          const { step, turn = 0 } = places.get(index) ?? {};
          const counts = step && isCounted(step, turn);
          needsOrdinary = !counts && !this.keepsState;
          const part = (counts && parts.get(step)) || [...parts.values()][0];
          if (needsOrdinary || !part) return undefined;
          const chosen = counts ? step.groupsToCount.chosen?.[turn] : new Map<number, number>();
          const skips = !!chosen && !!step?.code.maySkipGroups && (index === lastLaunch || isRepeatable(launch));
          needsOrdinary = skips && index !== lastLaunch;
          if (chosen) {
            const bins = new Uint8Array(groupCountOf(launch));
            for (const [group, bin] of chosen) bins[group] = bin;
            dispose(await queue.write(memory, 0, bins));
          }
          const addresses = addressesOf(objects);
          const { buffers } = recording.question.slotsOf(recording.table);
          this.objects.set(index, { objects, addresses });
          return {
            own: (object) => [buffers.indexOf(object.number) + 1, offsetShiftOf(object), addresses[object.number] ?? 0],
            settings: settingsOf(
              { warpWidth, hasBins: !!chosen, skips },
              part.region,
              part.trace,
              recording.table.sites.length,
            ),
          };
        },
        after: async (launch) => {
          if (!needsOrdinary) return;
          using events = new Owner();
          const alone = { ...plan, outOfOrder: false, commands: [{ ...launch, waitsFor: [] }] };
          await runCommands(alone, this.built.kernels, deviceBuffers, events);
        },
      },
    );
    for (const fault of faults) {
      if (fault.kind === faultKinds.cut)
        throw new NotFollowed('so many turns of loops, since this device cuts them short');
      const key = `${fault.site} ${fault.kind}`;
      this.faults.set(key, this.faults.get(key) ?? fault);
    }
    const words = async (from: number, to: number) =>
      new Uint32Array(
        to > from ? (await queue.readBytes(memory, 4 * from, 4 * (to - from))).buffer : new ArrayBuffer(0),
      );
    for (const [step, { region }] of parts) {
      const rows = await words(region.rowsAt, region.tableAt);
      step.take(rows, rows.at(-1) ? undefined : await words(region.tableAt, region.end), this.objects);
    }
  }
}
