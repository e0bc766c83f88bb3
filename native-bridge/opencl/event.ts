import { call, type Handle, query } from './api';
import { Owned } from './owned';

const CL_EVENT_COMMAND_EXECUTION_STATUS = 0x11d3;
const profilingCodes = { queued: 0x1280, submitted: 0x1281, start: 0x1282, end: 0x1283 };

export type Moment = keyof typeof profilingCodes;

const time = new BigUint64Array(1);

/** The device's clock as the driver gives it, which may not be in nanoseconds. */
export function ticksAt(handle: Handle<'event'>, moment: Moment): bigint {
  call('clGetEventProfilingInfo', handle, profilingCodes[moment], 8, time, null);
  return time[0] ?? 0n;
}

export class Event extends Owned<'event'> {
  constructor(
    handle: Handle<'event'>,
    /** The time of a moment in the life of a complete command. */
    readonly timeNs: (moment: Moment) => bigint,
  ) {
    super(handle, 'clReleaseEvent');
  }

  /** Zero once the command is complete, and an error code when it failed. */
  get status(): number {
    return query('clGetEventInfo', this.handle, CL_EVENT_COMMAND_EXECUTION_STATUS).readInt32LE();
  }

  get durationNs(): number {
    return Number(this.timeNs('end') - this.timeNs('start'));
  }
}
