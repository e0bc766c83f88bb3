import { atomicOrderOf } from '../../../core/check/atomic-order';
import type { Evidence } from '../../../core/check/doubt';
import { emulatorLimit } from '../../../core/check/emulator-limit';
import type { Naming } from '../../../core/check/findings';
import type { Tallied } from '../../../core/check/tally';
import { groupSizeOf } from '../../../core/check/sampling';
import { Refusal } from '../../../core/outcome';
import { launchesOf, type Plan, type PlannedBuffer } from '../../../core/plan/plan';
import { predefinedMacros } from '../../../core/source/predefined';
import { takeSnapshot } from '../../common/program/snapshot';
import type { OpenDevice } from '../open-device';
import type { Prepared } from '../prepare';

/** The user's position for a place in any of the program's units. */
export function locatorOf({ project, built }: Prepared, { session }: OpenDevice): Naming['locate'] {
  const { units } = takeSnapshot(project, predefinedMacros(session.traits, built.flags));
  return (...place) => units.map((unit) => unit.locate(...place)).find(Boolean);
}

/** Asks the source about a race. A saved binary has none, so there atomics may order anything. */
export function atomicOrderIn({ built: { model } }: Prepared, locate: Naming['locate']): Evidence['atomicsMayOrder'] {
  return (kernel, sites) => {
    const [a, b] = sites.map(({ place, instruction }) => ({
      position: place && locate(place.file, place.line, place.byteColumn),
      writes: !/= load |@_Z\d+vload/.test(instruction),
    }));
    return !model || !a || !b || atomicOrderOf(model, kernel)(a, b);
  };
}

export function namingOf(plan: Plan, locate: Naming['locate'], slots: ReadonlyMap<number, PlannedBuffer>): Naming {
  const launches = (kernel: string) => launchesOf(plan).filter((launch) => launch.kernel === kernel);
  return {
    locate,
    bufferAt: (slot) => slots.get(slot),
    rankOf: (kernel) => launches(kernel).reduce((rank, { global }) => Math.max(rank, global.length), 1),
    chosenGroupOf: (kernel) =>
      launches(kernel).flatMap((launch) => (launch.local || launch.global.length < 2 ? [] : [groupSizeOf(launch)]))[0],
  };
}

/** The emulator gives up on what it does not implement, and the launch still looks complete. */
export function refuseIfFatal(tallied: readonly Tallied[]): void {
  for (const { report } of tallied) {
    if (report.kind === 'fatal') throw Refusal.of(emulatorLimit(report.text, report.kernel));
  }
}
