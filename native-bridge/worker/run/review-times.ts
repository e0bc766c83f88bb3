import { clockNoteOf } from '../../../core/measure/clock';
import { isBeyond, rateLimitsOf, removedWorkNote, storesNothing } from '../../../core/measure/rate-limits';
import type { Plan } from '../../../core/plan/plan';
import type { Note, RunEvent } from '../../../core/run/report';
import type { DeviceSession } from '../../opencl/session';

/** Takes the amounts from kernels that cannot have done them, so that no view shows a rate, and says whose clock it was. */
export function reviewTimes(events: RunEvent[], { commands }: Plan, { device, clock }: DeviceSession) {
  const limits = rateLimitsOf(device.info);
  const idle = new Set(commands.flatMap((each) => (each.kind === 'launch' && storesNothing(each) ? each.kernel : [])));
  const isRemoved = (event: RunEvent) =>
    event.kind === 'kernel' &&
    (event.bytes || event.flops) &&
    (idle.has(event.name) || isBeyond(limits, event, event.durationNs));
  const removed = new Set(events.filter(isRemoved).map(({ name }) => name));
  const message = clockNoteOf(clock.source);
  const notes: Note[] = [...(message ? [{ kind: 'clock', message }] : []), ...[...removed].map(removedWorkNote)];
  const reviewed = (event: RunEvent) =>
    event.kind === 'kernel' && removed.has(event.name) ? { ...event, bytes: undefined, flops: undefined } : event;
  return { events: events.map(reviewed), notes };
}
