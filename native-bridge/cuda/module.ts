import type { AssemblerSettings } from '../../core/nvidia/assembler';
import { Refusal } from '../../core/outcome';
import { addressesOf } from '../opencl/native';
import { ask, call, CudaError } from './api';

const jitOptions = { maxRegisters: 0, errorLog: 5, errorLogBytes: 6, optLevel: 7, lineInfo: 13 };

export interface Shape {
  groups: number[];
  groupSize: number[];
  sharedBytes: number;
}

/** PTX that the driver has assembled for the open device. */
export class Module {
  private readonly handle: bigint;

  constructor(ptx: string, { maxRegisters, optLevel }: AssemblerSettings) {
    const log = Buffer.alloc(8192);
    const settings = [
      [jitOptions.errorLog, addressesOf([log])[0]],
      [jitOptions.errorLogBytes, log.length - 1],
      [jitOptions.lineInfo, 1],
      [jitOptions.maxRegisters, maxRegisters],
      [jitOptions.optLevel, optLevel],
    ].filter(([, value]) => value !== undefined);
    const options = Int32Array.from(settings, ([option]) => Number(option));
    const values = BigUint64Array.from(settings, ([, value = 0]) => BigInt(value));
    try {
      this.handle = ask('cuModuleLoadDataEx', Buffer.from(`${ptx}\0`), settings.length, options, values);
    } catch (error) {
      if (!(error instanceof CudaError)) throw error;
      const [said] = log.toString('utf8', 0, log.indexOf(0)).split('\n');
      throw new Refusal(
        `CUDA cannot load this program (${said?.trim() || error.codeName}). Move the kernel to a file of its own, or leave out what only OpenCL has.`,
        { status: 'unavailable' },
      );
    }
  }

  addressOf(variable: string): bigint {
    return ask('cuModuleGetGlobal_v2', null, this.handle, variable);
  }

  /** Of the variables that a kernel declares itself. */
  sharedBytesOf(kernel: string): number {
    const CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES = 1;
    return Number(ask('cuFuncGetAttribute', CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES, this.entryOf(kernel)));
  }

  launch(kernel: string, { groups, groupSize, sharedBytes }: Shape, args: Uint8Array[]): void {
    // A small typed array lives in the heap, where it may move. These blocks do not.
    const blocks = args.map((bytes) => Buffer.allocUnsafeSlow(bytes.length).fill(bytes));
    call('cuLaunchKernel', this.entryOf(kernel), ...groups, ...groupSize, sharedBytes, null, addressesOf(blocks), null);
    // Keeps the blocks alive until the driver has copied them.
    blocks.length = 0;
  }

  private entryOf(kernel: string): bigint {
    return ask('cuModuleGetFunction', this.handle, kernel);
  }
}
