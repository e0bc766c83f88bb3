import { type Plan, type PlannedBuffer, touchesOf } from '../../../core/plan/plan';
import type { Note, RunResult } from '../../../core/run/report';
import { unwrittenNotes, windowsOf } from '../../../core/run/unwritten';
import type { DeviceBuffers } from './device-buffers';

async function look(buffer: PlannedBuffer, deviceBuffers: DeviceBuffers): Promise<Uint8Array[]> {
  const { memory } = deviceBuffers.get(buffer.name).storage;
  const windows: Uint8Array[] = [];
  for (const { offsetBytes, sizeBytes } of windowsOf(buffer))
    windows.push(await deviceBuffers.session.queue.readBytes(memory, offsetBytes, sizeBytes));
  return windows;
}

/** Call it once the initial data is in place, and what it gives after the run. `expect` says more where there is one. */
export async function watchOutputs(plan: Plan, deviceBuffers: DeviceBuffers) {
  const touches = plan.commands.flatMap(touchesOf);
  const outputs = new Set(touches.flatMap(({ buffer, writes, certain }) => (writes && certain ? [buffer] : [])));
  const watched = plan.buffers.filter(
    ({ name, expect, hasInit }) =>
      outputs.has(name) && !(expect && hasInit) && (plan.finalHolders[name] ?? name) === name,
  );
  const before = new Map<string, Uint8Array[]>();
  for (const buffer of watched) if (buffer.hasInit) before.set(buffer.name, await look(buffer, deviceBuffers));

  return async (results: RunResult['buffers']): Promise<Note[]> => {
    const notes: Note[] = [];
    for (const buffer of watched.filter(({ name }) => !results[name]?.comparison?.passed))
      notes.push(...unwrittenNotes(buffer, await look(buffer, deviceBuffers), before.get(buffer.name)));
    return notes;
  };
}
