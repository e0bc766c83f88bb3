import { check, create, type Handle, handleArray, tryCallAside } from './api';
import type { ClDevice } from './device';
import { Owned } from './owned';

const CL_CONTEXT_PLATFORM = 0x1084n;

const argsFor = (device: ClDevice) => [
  BigUint64Array.of(CL_CONTEXT_PLATFORM, device.platform, 0n),
  1,
  handleArray([device]),
  null,
  null,
];

export class Context extends Owned<'context'> {
  constructor(
    readonly device: ClDevice,
    handle = create<'context'>('clCreateContext', ...argsFor(device)),
  ) {
    super(handle, 'clReleaseContext');
  }

  /** On another thread: a GPU takes a tenth of a second. */
  static async open(device: ClDevice): Promise<Context> {
    const code = new Int32Array(1);
    const handle = await tryCallAside<Handle<'context'>>('clCreateContext', ...argsFor(device), code);
    check('clCreateContext', code[0] ?? 0);
    return new Context(device, handle);
  }
}
