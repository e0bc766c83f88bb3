import { create, handleArray } from './api';
import type { ClDevice } from './device';
import { Owned } from './owned';

const CL_CONTEXT_PLATFORM = 0x1084n;

export class Context extends Owned<'context'> {
  constructor(readonly device: ClDevice) {
    const properties = BigUint64Array.of(CL_CONTEXT_PLATFORM, device.platform, 0n);
    super(create('clCreateContext', properties, 1, handleArray([device]), null, null), 'clReleaseContext');
  }
}
