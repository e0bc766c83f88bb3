import { groupSizeOf } from '../../../core/check/sampling';
import { type Plan, writtenBuffers } from '../../../core/plan/plan';
import {
  type BoundObject,
  decodeFaults,
  type Fault,
  type LaunchSettings,
  launchTable,
  loggedBytes,
  logOffsetBytes,
  objectsOf,
  type RecordedLaunch,
  rowsBytes,
  rowsOffsetBytes,
} from '../../../core/record/layout';
import type { Question } from '../../../core/record/rewriter';
import type { SiteTable } from '../../../core/record/table';
import type { ProgramModel } from '../../../core/source/model';
import type { CapturedOutput } from '../../common/process/captured';
import type { DeviceBuffer } from '../../opencl/buffer';
import type { Kernel } from '../../opencl/kernel';
import { dispose, Owner } from '../../opencl/owned';
import { capOutput, takeOutput } from '../output';
import type { DeviceBuffers } from '../run/device-buffers';
import { runCommands } from '../run/launch';

export interface RecordedKernels extends Disposable {
  kernels: ReadonlyMap<string, Kernel>;
}

/** What a question needs of one run. */
export interface RecordedRun {
  /** The kernels' `clpad->memory`. */
  memory: DeviceBuffer;
  /** Called before each launch, with the device idle. `index` counts the plan's launches. Nothing leaves it out. */
  before(
    launch: RecordedLaunch,
    index: number,
    objects: (BoundObject | undefined)[],
  ): LaunchSettings | undefined | Promise<LaunchSettings | undefined>;
  /** Called once the launch has ended. */
  after?(launch: RecordedLaunch, index: number): void | Promise<void>;
}

/** A plan's launches as a recording makes them. One with no group size gets the same on every device. */
export const recordedLaunches = ({ commands }: Plan, { maxGroupSize }: { maxGroupSize: number }): RecordedLaunch[] =>
  commands.flatMap((each) => (each.kind === 'launch' ? { ...each, local: groupSizeOf(each, maxGroupSize) } : []));

const zero = new Uint32Array(1);

/** A built program that records what it does. */
export class Recording<Asked extends Question> {
  constructor(
    readonly question: Asked,
    readonly model: ProgramModel,
    readonly table: SiteTable,
    private readonly nextKernels: () => Promise<RecordedKernels>,
    private readonly deviceBuffers: DeviceBuffers,
  ) {}

  /** Runs a plan from its initial data, one command at a time. Call it inside `changeBuffers`. */
  async run(plan: Plan, run: RecordedRun): Promise<CapturedOutput & { faults: Fault[] }> {
    const { deviceBuffers } = this;
    const { session } = deviceBuffers;
    const { queue } = session;
    const { kernels } = await this.nextKernels();
    using owner = new Owner();
    owner.own(capOutput());
    await deviceBuffers.restart(plan);
    const faults = owner.own(session.createBuffer(rowsOffsetBytes + rowsBytes(this.table)));
    dispose(
      queue.fill(faults, zero, 0, logOffsetBytes),
      queue.fill(faults, zero, rowsOffsetBytes, rowsBytes(this.table)),
    );
    takeOutput();

    const launches = recordedLaunches(plan, session.traits);
    let tables: DeviceBuffer | undefined;
    let index = 0;
    for (const command of plan.commands) {
      using events = new Owner();
      const launch = command.kind === 'launch' ? launches[index] : undefined;
      if (launch) {
        const objects = objectsOf(this.table, plan, launch);
        const settings = await run.before(launch, index, objects);
        if (!settings) {
          await run.after?.(launch, index++);
          continue;
        }
        const table = launchTable(objects, launch, index, settings);
        if (!tables || tables.sizeBytes < table.byteLength)
          tables = owner.own(session.createBuffer(2 * table.byteLength));
        events.own(await queue.write(tables, 0, table));
      }
      const alone = { ...plan, outOfOrder: false, commands: [{ ...(launch ?? command), waitsFor: [] }] };
      await runCommands(alone, kernels, deviceBuffers, events, { hiddenArgs: tables && [tables, faults, run.memory] });
      if (!launch) continue;
      await run.after?.(launch, index);
      index++;
    }
    for (const name of writtenBuffers(plan)) {
      const { image, memory } = deviceBuffers.get(name).storage;
      if (image) dispose(queue.copy(image, memory));
    }
    return { ...takeOutput(), faults: await this.readFaults(faults) };
  }

  private async readFaults(faults: DeviceBuffer): Promise<Fault[]> {
    const { queue } = this.deviceBuffers.session;
    const [logged = 0] = new Uint32Array((await queue.readBytes(faults, 0, 4)).buffer);
    if (logged === 0) return [];
    const log = await queue.readBytes(faults, logOffsetBytes, loggedBytes(logged));
    return decodeFaults(log, await queue.readBytes(faults, rowsOffsetBytes, rowsBytes(this.table)));
  }
}
