import { sum } from '../../../core/measure/statistics';
import { needsRestoring, type TimedStep } from '../../../core/measure/timed-steps';
import { type Plan, type PlannedBuffer, writtenBuffers } from '../../../core/plan/plan';
import type { Event } from '../../opencl/event';
import { dispose, Owner } from '../../opencl/owned';
import type { Built } from '../build/built';
import { runCommands } from '../run/launch';
import type { DeviceBuffers } from '../run/device-buffers';
import { instancesFor } from '../run/launch-facts';
import type { MemoryReader } from './peaks';

const longestBurst = { runs: 32, commands: 1024, restoredBytes: 2 ** 26 };

/** Runs one plan again and again, each time from its initial data. Putting that back is no part of any time. */
export class Runs {
  private readonly written: Set<string>;
  private readonly restored: PlannedBuffer[];
  private readonly instances: Built['instances'];

  constructor(
    readonly plan: Plan,
    private readonly steps: TimedStep[],
    private readonly built: Pick<Built, 'kernels' | 'model' | 'instances'>,
    private readonly deviceBuffers: DeviceBuffers,
  ) {
    this.written = writtenBuffers(plan);
    this.restored = needsRestoring(plan);
    this.instances = instancesFor(built, plan);
  }

  /** For a run whose outputs are looked at: what it leaves unwritten must be the initial data too. */
  async fromScratch(): Promise<void> {
    await this.run(1, this.plan.buffers);
  }

  /** For each run, the time of each step. There is one run at least. */
  async sample(count: number, forMs: number, evictor?: MemoryReader): Promise<number[][]> {
    const { plan, written, restored } = this;
    const restoredBytes = sum(restored.map(({ name, sizeBytes }) => (written.has(name) ? sizeBytes : 0)));
    // On a CPU device, enqueueing would take a core from the run in progress.
    const isGpu = this.deviceBuffers.session.type === 'GPU';
    const mayBurst =
      isGpu && !evictor && !this.instances && !plan.outOfOrder && restoredBytes <= longestBurst.restoredBytes;
    const mostRuns = mayBurst ? Math.min(longestBurst.runs, longestBurst.commands / plan.commands.length) : 1;
    const runsNs: number[][] = [];
    const startMs = performance.now();
    for (let runs = 1; runs >= 1;) {
      runsNs.push(...(await this.run(Math.max(1, Math.floor(Math.min(runs, mostRuns))), restored, evictor)));
      const elapsedMs = performance.now() - startMs;
      runs = Math.min(count - runsNs.length, Math.ceil(((forMs - elapsedMs) / elapsedMs) * runsNs.length));
    }
    return runsNs;
  }

  /**
   * Several runs are enqueued back to back. A launch into an idle GPU is stamped as started while the host is still
   * sending it, which adds up to a microsecond.
   */
  private async run(count: number, reset: PlannedBuffer[], evictor?: MemoryReader): Promise<number[][]> {
    const { plan, deviceBuffers, written } = this;
    const { queue } = deviceBuffers.session;
    using owner = new Owner();
    const restorers = count > 1 ? await this.restorers() : [];
    for (const { name } of reset) {
      for (const { events } of await deviceBuffers.get(name).reset(written.has(name))) dispose(...events);
    }
    await this.instances?.beginRun(false);
    await evictor?.read();

    const { length } = plan.commands;
    const commands = Array.from({ length: count }, () => plan.commands).flat();
    let enqueued = 0;
    const restoreBetweenRuns = () => {
      if (enqueued > 0 && enqueued % length === 0) for (const restore of restorers) dispose(restore());
      enqueued++;
      return [];
    };
    const events = await runCommands({ ...plan, commands }, this.built.kernels, deviceBuffers, owner, {
      alsoAfter: restoreBetweenRuns,
    });

    for (const { image, memory } of [...written].map((name) => deviceBuffers.get(name).storage)) {
      if (!image) continue;
      dispose(queue.copy(image, memory));
      await queue.finish();
    }
    deviceBuffers.applySwaps(plan);
    return Array.from({ length: count }, (_, run) =>
      this.steps.map(({ indices }) => sum(indices.map((index) => events[run * length + index]?.durationNs ?? 0))),
    );
  }

  /** Call it after a run. Each enqueues a copy of one buffer's initial data, and waits for nothing. */
  private async restorers(): Promise<(() => Event)[]> {
    const restorers: (() => Event)[] = [];
    for (const { name } of this.restored.filter((buffer) => this.written.has(buffer.name))) {
      const held = this.deviceBuffers.get(name);
      const { memory } = await held.before();
      restorers.push(() => this.deviceBuffers.session.queue.copy(memory, held.storage.image ?? held.storage.memory));
    }
    return restorers;
  }
}
