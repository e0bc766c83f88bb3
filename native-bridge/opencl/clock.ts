import { type ClockReading, type TimeSource, timeSourceOf } from '../../core/measure/clock';

/** The quickest of this many is the least vague. */
const tries = 3;

const sleep = (ms: number) => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms);

/** A device's clock, checked once against the wall clock. The check ends just before the first command. */
export class DeviceClock {
  private readonly first: ClockReading;
  private checked: TimeSource | undefined;

  /** `readTicks` runs a tiny command to its end, and gives the device's clock at that end. */
  constructor(private readonly readTicks: () => bigint) {
    this.first = this.read();
  }

  get source(): TimeSource {
    return (this.checked ??= timeSourceOf(this.first, (waitMs) => {
      sleep(waitMs);
      return this.read();
    }));
  }

  /** A reading of the device's clock, in nanoseconds from some fixed moment. */
  toNs(ticks: bigint): bigint {
    const { source } = this;
    return source.kind === 'scaled' ? BigInt(Math.round(Number(ticks - this.first.ticks) * source.nsPerTick)) : ticks;
  }

  private read(): ClockReading {
    const readings = Array.from({ length: tries }, () => {
      const fromNs = process.hrtime.bigint();
      return { fromNs, ticks: this.readTicks(), toNs: process.hrtime.bigint() };
    });
    return readings.reduce((best, each) => (each.toNs - each.fromNs < best.toNs - best.fromNs ? each : best));
  }
}
