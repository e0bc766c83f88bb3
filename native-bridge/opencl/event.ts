import { call, type Handle, query } from './api';
import { Owned } from './owned';

const CL_EVENT_COMMAND_EXECUTION_STATUS = 0x11d3;
const profilingCodes = { queued: 0x1280, submitted: 0x1281, start: 0x1282, end: 0x1283 };

const time = new BigUint64Array(1);

export class Event extends Owned<'event'> {
  constructor(handle: Handle<'event'>) {
    super(handle, 'clReleaseEvent');
  }

  /** Zero once the command is complete, and an error code when it failed. */
  get status(): number {
    return query('clGetEventInfo', this.handle, CL_EVENT_COMMAND_EXECUTION_STATUS).readInt32LE();
  }

  /** The device's clock at a moment in the life of a complete command. */
  timeNs(moment: keyof typeof profilingCodes): bigint {
    call('clGetEventProfilingInfo', this.handle, profilingCodes[moment], 8, time, null);
    return time[0] ?? 0n;
  }

  get durationNs(): number {
    return Number(this.timeNs('end') - this.timeNs('start'));
  }
}
