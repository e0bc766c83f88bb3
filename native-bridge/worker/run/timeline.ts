import type { Command } from '../../../core/plan/plan';
import type { RunEvent } from '../../../core/run/report';
import type { Event } from '../../opencl/event';
import type { DeviceBuffers } from './device-buffers';

type Entry = Omit<RunEvent, 'queuedNs' | 'submittedNs' | 'startNs' | 'durationNs' | 'after'>;

export function entryOf(command: Command, deviceBuffers: DeviceBuffers): Entry {
  if (command.kind === 'copy')
    return {
      kind: 'copy',
      name: `${command.from} → ${command.to}`,
      bytes: deviceBuffers.get(command.to).planned.sizeBytes,
    };
  const { kernel, bytes, flops, timed } = command;
  return { kind: 'kernel', name: kernel, bytes, flops, timed };
}

export const kernelTimeNs = (events: readonly RunEvent[]) =>
  events.reduce((sum, { timed, durationNs }) => sum + (timed ? durationNs : 0), 0);

/** Collects a run's commands, and reads their times once all are complete. It owns no event. */
export class Timeline {
  private readonly entries = new Map<Event, { index: number; entry: Entry; first: Event; after: readonly Event[] }>();

  /** A transfer in several pieces is one entry, from its `first` event to this one. */
  add(event: Event, entry: Entry, after: readonly Event[] = [], first = event): void {
    this.entries.set(event, { index: this.entries.size, entry, first, after });
  }

  read(): RunEvent[] {
    const [earliest] = this.entries.values();
    const origin = earliest?.first.timeNs('queued') ?? 0n;
    return [...this.entries].map(([last, { entry, first, after }]) => {
      const since = (moment: 'queued' | 'submitted' | 'start') => Math.max(0, Number(first.timeNs(moment) - origin));
      return {
        ...entry,
        queuedNs: since('queued'),
        submittedNs: since('submitted'),
        startNs: since('start'),
        durationNs: Number(last.timeNs('end') - first.timeNs('start')),
        after: after.flatMap((awaited) => this.entries.get(awaited)?.index ?? []),
      };
    });
  }
}
