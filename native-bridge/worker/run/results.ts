import { decodeLanes } from '../../../core/data/encode';
import { type Plan, writtenBuffers } from '../../../core/plan/plan';
import { outputNotes } from '../../../core/run/remarks';
import type { BufferResult, Note, RunResult } from '../../../core/run/report';
import type { Event } from '../../opencl/event';
import { dispose } from '../../opencl/owned';
import type { DeviceBuffers } from './device-buffers';

const headElements = 16;

/** A `continued` run did not start from the declared data, and a `partial` one skipped work. */
export type RunExtent = 'whole' | 'continued' | 'partial';

/** Says what a plan's commands left in the buffers. `takeRead` owns the event of each read. */
export async function describeResults(
  plan: Plan,
  deviceBuffers: DeviceBuffers,
  extent: RunExtent,
  takeRead: (name: string, event: Event, bytes: number) => void = (_, event) => dispose(event),
): Promise<Pick<RunResult, 'buffers' | 'notes'>> {
  deviceBuffers.applySwaps(plan);
  const written = writtenBuffers(plan);
  const buffers = new Map<string, BufferResult>();
  const notes: Note[] = [];
  for (const planned of plan.buffers) {
    const { name, type, shape, image, expect, sizeBytes } = planned;
    const held = deviceBuffers.get(name);
    const head = new Uint8Array(Math.min(sizeBytes, headElements * type.sizeBytes));
    takeRead(name, await deviceBuffers.session.queue.read(held.storage.memory, 0, head), head.length);
    const holder = plan.finalHolders[name] ?? name;
    const isCompared = expect && (extent === 'whole' || (extent === 'continued' && expect.source.kind === 'buffer'));
    const result: BufferResult = {
      type: type.name,
      layout: type,
      shape,
      head: decodeLanes(head, type, head.length / type.sizeBytes),
      written: written.has(holder) || holder !== name,
      guessed: planned.shapeGuessed,
      image: image && { order: image.order, channelType: image.channelType },
      summary: (held.summary ??= await deviceBuffers.ops.summarize(held.current)),
      comparison: isCompared
        ? await deviceBuffers.ops.compare(held.current, await deviceBuffers.view(name, 'expected'), expect.tolerance)
        : undefined,
    };
    if (result.comparison?.passed === false) result.guesses = planned.guesses;
    buffers.set(name, result);
    if (result.written && extent !== 'partial') notes.push(...outputNotes(planned, result));
  }
  return { buffers: Object.fromEntries(buffers), notes };
}
