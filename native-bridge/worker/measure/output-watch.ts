import type { Comparison } from '../../../core/data/results';
import { exact, instabilityRemarks } from '../../../core/measure/agreement';
import { outputsOf } from '../../../core/measure/outputs';
import { sum } from '../../../core/measure/statistics';
import type { Plan, PlannedBuffer } from '../../../core/plan/plan';
import type { Remarks } from '../../common/protocol/measure';
import { dispose, Owner } from '../../opencl/owned';
import type { TypedBuffer } from '../data/buffer-ops';
import type { DeviceBuffers } from '../run/device-buffers';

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
