import { Refusal } from '../../../core/outcome';
import { unevenGroups } from '../../../core/plan/launch-limits';
import type { Command, LaunchStep, Plan, PlannedArg } from '../../../core/plan/plan';
import { ClError } from '../../opencl/errors';
import type { Event } from '../../opencl/event';
import type { Kernel, KernelArgValue } from '../../opencl/kernel';
import type { Owner } from '../../opencl/owned';
import { Sampler } from '../../opencl/sampler';
import type { DeviceBuffers } from './device-buffers';

const CL_INVALID_WORK_GROUP_SIZE = -54;

/** The device faulted. NVIDIA's driver is of no more use in this process. */
class DeviceFault extends Refusal {
  constructor(cause: ClError) {
    super(`A kernel faulted on the device (${cause.call}: ${cause.codeName}, ${cause.code}).`, {
      status: 'crashed',
      isMemoryFault: true,
    });
  }
}

function refusedLaunch(step: LaunchStep, error: unknown): unknown {
  if (!(error instanceof ClError)) return error;
  const uneven = error.code === CL_INVALID_WORK_GROUP_SIZE ? unevenGroups(step) : undefined;
  return (
    uneven ?? new Refusal(`${step.kernel} did not launch. ${error.message}`, { ...error.failure, padPath: step.path })
  );
}

export interface Additions {
  /** Adds to a command's wait list. */
  alsoAfter?(this: void, command: Command): Event[];
  /** Given to each kernel after its own arguments. */
  hiddenArgs?: KernelArgValue[];
}

/** Enqueues a plan's commands, waits for them, and gives their events, which `owner` holds. */
export async function runCommands(
  plan: Plan,
  kernels: ReadonlyMap<string, Kernel>,
  deviceBuffers: DeviceBuffers,
  owner: Owner,
  { alsoAfter = () => [], hiddenArgs = [] }: Additions = {},
): Promise<Event[]> {
  const { session } = deviceBuffers;
  const queue = plan.outOfOrder ? session.outOfOrderQueue : session.queue;
  const memoryOf = (name: string) => deviceBuffers.get(name).storage.argument;
  const valueOf = (arg: PlannedArg): KernelArgValue => {
    if (arg.kind === 'value') return arg.bytes;
    if (arg.kind === 'buffer') return memoryOf(arg.buffer);
    if (arg.kind === 'local') return { localBytes: arg.sizeBytes };
    return arg.kind === 'sampler' ? owner.own(new Sampler(session.context, arg)) : null;
  };
  const launch = (step: LaunchStep, after: Event[]) => {
    const kernel = kernels.get(step.kernel);
    if (!kernel) throw new Error(`The plan names ${step.kernel}, which was not built`);
    try {
      return queue.launch(kernel.setArgs([...step.args.map(valueOf), ...hiddenArgs]), step, after);
    } catch (error) {
      throw refusedLaunch(step, error);
    }
  };

  const events: Event[] = [];
  let refusal: unknown;
  deviceBuffers.markWritten(plan);
  if (queue !== session.queue) await session.queue.finish();
  try {
    for (const command of plan.commands) {
      const after = [...command.waitsFor.flatMap((index) => events[index] ?? []), ...alsoAfter(command)];
      const event =
        command.kind === 'launch'
          ? launch(command, after)
          : queue.copy(memoryOf(command.from), memoryOf(command.to), after);
      events.push(owner.own(event));
    }
  } catch (error) {
    refusal = error;
  }
  // Also after a refusal: earlier commands are in flight, and a fault in one of them may be its cause.
  await queue.finish().catch((error: unknown) => {
    throw error instanceof ClError ? new DeviceFault(error) : error;
  });
  if (refusal) throw refusal;
  const failed = events.findLast((event) => event.status < 0);
  if (failed) throw new DeviceFault(new ClError('clEnqueueNDRangeKernel', failed.status));
  return events;
}
