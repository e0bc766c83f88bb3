import { join } from 'node:path';
import type { ToleranceRequest } from '../../../core/contract/measure';
import type { Comparison } from '../../../core/data/results';
import { exact, instabilityRemarks, type OutputDifference, usualTolerance } from '../../../core/measure/agreement';
import { sum } from '../../../core/measure/statistics';
import { outputsOf } from '../../../core/measure/timed-steps';
import type { Plan, PlannedBuffer } from '../../../core/plan/plan';
import { lanesOf, type ScalarName } from '../../../core/types/cl-type';
import type { TypedBuffer } from '../data/buffer-ops';
import { exportBuffer } from '../data/export';
import { dispose, Owner } from '../../opencl/owned';
import type { DeviceBuffers } from '../run/device-buffers';
import type { Reference, Remarks } from '../../common/protocol/measure';

/** A vector width that is being tuned changes the type and the shape, and leaves the values where they were. */
function layoutOf({ type, sizeBytes }: PlannedBuffer): string {
  const lanes = lanesOf(type);
  const isPlain = type.kind === 'numeric' && type.width !== 3;
  return JSON.stringify([isPlain ? lanes[0]?.scalar : lanes, sizeBytes]);
}

/** Writes the outputs of the run that has just ended. */
export async function saveReference(
  plan: Plan,
  deviceBuffers: DeviceBuffers,
  folder: string,
  asked: ToleranceRequest = {},
) {
  const reference: Reference = [];
  for (const planned of outputsOf(plan)) {
    const { current } = deviceBuffers.get(planned.name);
    const path = join(folder, `${reference.length}.bin`);
    await exportBuffer(current, deviceBuffers.ops.transfers, path);
    const summarize = (scalar: ScalarName) => deviceBuffers.ops.summarize(current, { scalar });
    const tolerance = planned.expect?.tolerance ?? (await usualTolerance(planned.type, summarize, asked));
    reference.push({ buffer: planned.name, layout: layoutOf(planned), path, tolerance });
  }
  return reference;
}

/** Another run's outputs, each brought to the device when first needed. */
export class LoadedReference implements Disposable {
  private readonly loaded = new Map<string, TypedBuffer['memory']>();

  constructor(private readonly deviceBuffers: DeviceBuffers) {}

  async compare(plan: Plan, reference: Reference): Promise<OutputDifference[]> {
    const { deviceBuffers } = this;
    const differences: OutputDifference[] = [];
    for (const { buffer, layout, path, tolerance } of reference) {
      const planned = plan.buffers.find(({ name }) => name === buffer);
      if (!planned || layoutOf(planned) !== layout) {
        differences.push({ buffer });
        continue;
      }
      const { current } = deviceBuffers.get(buffer);
      const known = this.loaded.get(path);
      const wanted = { ...current, memory: known ?? deviceBuffers.session.createBuffer(planned.sizeBytes) };
      this.loaded.set(path, wanted.memory);
      if (!known) dispose(...(await deviceBuffers.ops.fill(wanted, { kind: 'file', path })).map(({ event }) => event));
      differences.push({ buffer, comparison: await deviceBuffers.ops.compare(current, wanted, tolerance) });
    }
    return differences;
  }

  [Symbol.dispose](): void {
    dispose(...this.loaded.values());
    this.loaded.clear();
  }
}

const alwaysCompared = 3;
const largestShareOfTime = 0.3;

/** Notices outputs that differ from one run of a plan to the next. */
export class OutputWatch implements Disposable {
  private readonly owner = new Owner();
  private first: { planned: PlannedBuffer; copy: TypedBuffer }[] | undefined;
  private readonly unstable = new Map<PlannedBuffer, Comparison>();
  private readonly startMs = performance.now();
  private spentMs = 0;
  private comparisons = 0;

  constructor(
    private readonly plan: Plan,
    private readonly deviceBuffers: DeviceBuffers,
  ) {}

  /** Call it after a run. It gives all that it has noticed so far. */
  async look(): Promise<Remarks> {
    const { plan, deviceBuffers } = this;
    const bytesOf = (buffers: PlannedBuffer[]) => sum(buffers.map(({ sizeBytes }) => sizeBytes));
    // Beside the buffers there may be copies of their initial and expected data.
    if (2 * bytesOf([...plan.buffers, ...outputsOf(plan)]) > deviceBuffers.session.traits.globalBytes) {
      const message = 'The outputs are too large to keep twice, so runs were not compared with each other.';
      return { findings: [], notes: [{ kind: 'runs-not-compared', message }] };
    }
    const nowMs = performance.now();
    if (!this.first) this.first = outputsOf(plan).map((planned) => ({ planned, copy: this.copyOf(planned) }));
    else if (this.comparisons++ < alwaysCompared || this.spentMs < largestShareOfTime * (nowMs - this.startMs)) {
      for (const { planned, copy } of this.first.filter(({ planned }) => !this.unstable.has(planned))) {
        const { current } = deviceBuffers.get(planned.name);
        const comparison = await deviceBuffers.ops.compare(current, copy, planned.expect?.tolerance ?? exact);
        if (!comparison.passed) this.unstable.set(planned, comparison);
      }
    }
    await deviceBuffers.session.queue.finish();
    this.spentMs += performance.now() - nowMs;
    return instabilityRemarks([...this.unstable].map(([planned, comparison]) => ({ planned, comparison })));
  }

  [Symbol.dispose](): void {
    dispose(this.owner);
  }

  private copyOf({ name, sizeBytes }: PlannedBuffer): TypedBuffer {
    const { session } = this.deviceBuffers;
    const { current } = this.deviceBuffers.get(name);
    const memory = this.owner.own(session.createBuffer(sizeBytes));
    dispose(session.queue.copy(current.memory, memory));
    return { ...current, memory };
  }
}
