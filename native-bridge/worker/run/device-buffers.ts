import { Refusal } from '../../../core/outcome';
import { type Plan, writtenBuffers } from '../../../core/plan/plan';
import { offerChoices } from '../../../core/text';
import { BufferOps, type DeviceThresholds, type TypedBuffer } from '../data/buffer-ops';
import { dispose } from '../../opencl/owned';
import type { DeviceSession } from '../../opencl/session';
import { HeldBuffer, layoutKey } from './held-buffer';
import { Storage } from './storage';

/** The buffers of one device, by name. Call its methods only while the device is idle. */
export class DeviceBuffers implements Disposable {
  readonly ops: BufferOps;
  private readonly held = new Map<string, HeldBuffer>();

  /** `lent` are another's, whose helper kernels then need no second build. */
  constructor(
    readonly session: DeviceSession,
    thresholds?: DeviceThresholds,
    private readonly lent?: BufferOps,
  ) {
    this.ops = lent ?? new BufferOps(session, thresholds);
  }

  get(name: string): HeldBuffer {
    const held = this.held.get(name);
    if (!held) throw new Refusal(`The run has no buffer "${name}". ${offerChoices(name, [...this.held.keys()])}`);
    return held;
  }

  holdsAllOf({ buffers }: Plan): boolean {
    return buffers.every((planned) => {
      const held = this.held.get(planned.name);
      return held && layoutKey(held.planned) === layoutKey(planned);
    });
  }

  /** Makes the held buffers those of the plan, keeping each whose layout has not changed. */
  async allocate({ buffers }: Plan): Promise<void> {
    const layouts = new Map(buffers.map((planned) => [planned.name, layoutKey(planned)]));
    for (const [name, held] of this.held) {
      if (layouts.get(name) === layoutKey(held.planned)) continue;
      dispose(held);
      this.held.delete(name);
    }
    for (const planned of buffers) {
      const held = this.held.get(planned.name);
      if (held) held.planned = planned;
      else {
        const storage = await Storage.create(this.session, planned, this.unusedVariant());
        this.held.set(planned.name, new HeldBuffer(planned, storage, this.session, this.ops));
      }
    }
  }

  /** Gives the plan's buffers their initial data, for commands that will be enqueued without it being timed. */
  async restart(plan: Plan): Promise<void> {
    await this.allocate(plan);
    for (const { name } of plan.buffers)
      dispose(...(await this.get(name).reset(false)).flatMap(({ events }) => events));
    await this.session.queue.finish();
    this.markWritten(plan);
  }

  /** Call it before the plan's commands are enqueued, so that it holds even if they fail. */
  markWritten(plan: Plan): void {
    for (const name of writtenBuffers(plan)) this.get(name).markChanged();
  }

  /** After a stray write, no buffer can be trusted. */
  markAllChanged(): void {
    for (const held of this.held.values()) held.markChanged();
  }

  /** After the plan's commands, gives each name the memory that its swaps left it with. */
  applySwaps({ finalHolders }: Plan): void {
    const moves = Object.entries(finalHolders)
      .filter(([name, holder]) => name !== holder)
      .map(([name, holder]) => ({ held: this.get(name), storage: this.get(holder).storage }));
    for (const { held, storage } of moves) {
      held.storage = storage;
      held.markChanged();
    }
  }

  async view(name: string, view: 'after' | 'before' | 'expected'): Promise<TypedBuffer> {
    const held = this.get(name);
    if (view !== 'expected') return view === 'after' ? held.current : held.before();
    const source = held.planned.expect?.source;
    if (!source) throw new Refusal(`${name} has no "expect".`);
    return source.kind === 'buffer' ? held.expectedFrom(this.get(source.name)) : held.expected(source);
  }

  [Symbol.dispose](): void {
    dispose(...this.held.values(), this.lent ? undefined : this.ops);
    this.held.clear();
  }

  private unusedVariant(): number {
    const used = new Set([...this.held.values()].map(({ storage }) => storage.variant));
    let variant = 0;
    while (used.has(variant)) variant++;
    return variant;
  }
}
