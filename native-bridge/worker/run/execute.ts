import { findingsOfRun, type Command, type Plan, touchesOf, writtenBuffers } from '../../../core/plan/plan';
import { overrunFinding, unguardedNotes } from '../../../core/run/remarks';
import type { Finding, RunResult } from '../../../core/run/report';
import type { Event } from '../../opencl/event';
import type { Kernel } from '../../opencl/kernel';
import { Owner } from '../../opencl/owned';
import { capOutput, takeOutput } from '../output';
import type { Transfer } from './held-buffer';
import { runCommands } from './launch';
import { describeResults } from './results';
import { reviewTimes } from './review-times';
import { entryOf, kernelTimeNs, Timeline } from './timeline';
import { watchOutputs } from './unwritten';
import type { DeviceBuffers } from './device-buffers';

export interface Execution {
  plan: Plan;
  kernels: ReadonlyMap<string, Kernel>;
  deviceBuffers: DeviceBuffers;
  /** Start from the buffers as the last run left them. */
  continues: boolean;
  /** More runs will follow, so initial data is worth keeping on the device. */
  willRerun: boolean;
}

/** Every write to a guard region since the last look. */
export async function findOverruns({ buffers }: Plan, deviceBuffers: DeviceBuffers): Promise<Finding[]> {
  const findings: Finding[] = [];
  for (const planned of buffers) {
    const overruns = await deviceBuffers.get(planned.name).storage.findOverruns(planned.type.sizeBytes);
    findings.push(...overruns.map((overrun) => overrunFinding(planned, overrun)));
  }
  if (findings.length > 0) deviceBuffers.markAllChanged();
  return findings;
}

/** Runs a plan once, and describes what came of it. */
export async function execute(execution: Execution): Promise<Omit<RunResult, 'runId'>> {
  const { plan, kernels, deviceBuffers, continues, willRerun } = execution;
  const { queue } = deviceBuffers.session;
  using owner = new Owner();
  owner.own(capOutput());
  const timeline = new Timeline();
  const written = writtenBuffers(plan);
  const record = (name: string, { kind, events }: Transfer, bytes: number) => {
    const last = events.map((event) => owner.own(event)).at(-1);
    if (last) timeline.add(last, { kind, name, bytes }, [], events[0]);
    return last;
  };

  await deviceBuffers.allocate(plan);
  const uploads = new Map<string, Event | undefined>();
  for (const { name, sizeBytes } of plan.buffers) {
    const held = deviceBuffers.get(name);
    if (continues) held.carryOn();
    const transfers = continues ? [] : await held.reset(willRerun && written.has(name));
    for (const transfer of transfers) uploads.set(name, record(name, transfer, sizeBytes));
  }

  const findUnwritten = continues ? undefined : await watchOutputs(plan, deviceBuffers);

  const firstUploads = new Map<Command, Event[]>();
  const unused = new Map(uploads);
  for (const command of plan.commands) {
    if (unused.size === 0) break;
    const names = new Set(touchesOf(command).map(({ buffer }) => buffer));
    firstUploads.set(
      command,
      [...names].flatMap((name) => unused.get(name) ?? []),
    );
    for (const name of names) unused.delete(name);
  }
  takeOutput();
  const events = await runCommands(plan, kernels, deviceBuffers, owner, {
    alsoAfter: (command) => firstUploads.get(command) ?? [],
  });
  const output = takeOutput();
  plan.commands.forEach((command, index) => {
    const event = events[index];
    const after = [
      ...command.waitsFor.flatMap((awaited) => events[awaited] ?? []),
      ...(firstUploads.get(command) ?? []),
    ];
    if (event) timeline.add(event, entryOf(command, deviceBuffers), after);
  });

  for (const name of written) {
    const { image, memory } = deviceBuffers.get(name).storage;
    if (image) record(name, { kind: 'copy', events: [queue.copy(image, memory)] }, memory.sizeBytes);
  }
  const findings = [...findingsOfRun(plan), ...(await findOverruns(plan, deviceBuffers))];
  const { buffers, notes } = await describeResults(
    plan,
    deviceBuffers,
    continues ? 'continued' : 'whole',
    (name, event, bytes) => record(name, { kind: 'read', events: [event] }, bytes),
  );
  notes.push(...((await findUnwritten?.(buffers)) ?? []));
  for (const { name } of plan.buffers) notes.push(...unguardedNotes(name, deviceBuffers.get(name).storage.unguarded));
  if (continues && plan.buffers.some(({ expect, name }) => expect && !buffers[name]?.comparison)) {
    notes.push({
      kind: 'continued',
      message: 'This run continued from the last result, so it was not checked against "expect".',
    });
  }
  await queue.finish();
  const { events: all, notes: timeNotes } = reviewTimes(timeline.read(), plan, deviceBuffers.session);
  notes.push(...timeNotes);
  return { events: all, kernelNs: kernelTimeNs(all), buffers, findings, notes: [...plan.notes, ...notes], ...output };
}
