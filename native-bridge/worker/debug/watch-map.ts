import { randomUUID } from 'node:crypto';
import type { WatchMap } from '../../../core/debug/result';
import type { Reading } from '../../../core/debug/run/readings';
import type { Plan, PlannedBuffer } from '../../../core/plan/plan';
import { type ClType, numericType, sizeOf } from '../../../core/types/cl-type';
import type { DeviceBuffer } from '../../opencl/buffer';
import { dispose } from '../../opencl/owned';
import { DeviceBuffers } from '../run/device-buffers';
import { describeResults } from '../run/results';

const noPlan: Plan = {
  buffers: [],
  steps: [],
  commands: [],
  finalHolders: {},
  outOfOrder: false,
  findings: [],
  notes: [],
};

/** The buffers of a watch over the whole launch. They outlast runs, and the viewers read them by an id of their own. */
export class WatchMapBuffers implements Disposable {
  runId: string | undefined;
  readonly buffers: DeviceBuffers;

  constructor(private readonly runs: DeviceBuffers) {
    this.buffers = new DeviceBuffers(runs.session, undefined, runs.ops);
  }

  /** Takes them from the memory of a run that has ended. */
  async take({ pass, layout, mapped, hasMapProblems }: Reading, memory: DeviceBuffer, name: string, type: ClType) {
    const { launch } = pass.map ?? pass;
    const shape = launch.global.slice(0, launch.rank).reverse();
    const planned = (own: string, element: ClType): PlannedBuffer => ({
      name: own,
      path: [],
      type: element,
      shape,
      sizeBytes: sizeOf({ type: element, shape }),
      access: 'readWrite',
      init: { kind: 'zeros' },
      hasInit: false,
      shapeGuessed: false,
    });
    const [values, visits] = [planned(`(${name})`, type), planned('visits', numericType('uint'))];
    const plan = { ...noPlan, buffers: [values, visits] };
    this.runId = undefined;
    await this.buffers.allocate(plan);
    for (const [buffer, at] of [
      [values, layout.mapAt],
      [visits, layout.mapVisitsAt],
    ] as const) {
      const held = this.buffers.get(buffer.name);
      dispose(this.runs.session.queue.copyRange(memory, at, held.storage.memory, 0, buffer.sizeBytes));
      held.markChanged();
    }
    const { buffers } = await describeResults(plan, this.buffers, 'partial');
    const named = (buffer: PlannedBuffer) =>
      ({ name: buffer.name, result: buffers[buffer.name] }) as WatchMap['values'];
    const runId = (this.runId = randomUUID());
    return {
      runId,
      launch,
      values: named(values),
      visits: named(visits),
      reached: mapped,
      hasProblems: hasMapProblems,
    };
  }

  async drop(): Promise<void> {
    this.runId = undefined;
    await this.buffers.allocate(noPlan);
  }

  [Symbol.dispose](): void {
    dispose(this.buffers);
  }
}
