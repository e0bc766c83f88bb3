import type { Column } from '../../../core/data/columns';
import type { DataTarget } from '../../../core/data/source';
import type { DeviceBuffer } from '../../opencl/buffer';
import type { Event } from '../../opencl/event';

export interface TypedBuffer extends DataTarget {
  name: string;
  memory: DeviceBuffer;
}

/** One of the commands that put a buffer's data in place. The caller owns the event. */
export interface FillEvent {
  kind: 'write' | 'fill';
  event: Event;
  bytes: number;
}

/** A column of one buffer, with the buffer of the same layout that it is compared with or reduced by. */
export interface DeviceColumn extends Column {
  memory: DeviceBuffer;
  other?: DeviceBuffer;
}
