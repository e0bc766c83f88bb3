import type { DeclaredArg } from '../../core/types/declared';
import { asSizes, asText, call, create, query, tryQuery } from './api';
import type { ClDevice } from './device';
import { Owned } from './owned';

const CL_KERNEL_NUM_ARGS = 0x1191;
const CL_KERNEL_ARG_TYPE_CONST = 1;
const argCodes = { space: 0x1196, access: 0x1197, type: 0x1198, qualifiers: 0x1199, name: 0x119a };
const groupCodes = { maxSize: 0x11b0, requiredSize: 0x11b1, localBytes: 0x11b2 };

const spaces: Record<number, DeclaredArg['space']> = { 0x119b: 'global', 0x119c: 'local', 0x119d: 'constant' };
const accesses: Record<number, DeclaredArg['access']> = { 0x11a0: 'read', 0x11a1: 'write', 0x11a2: 'readWrite' };

/** A value's bytes, an object, a null pointer, or room in local memory. */
export type KernelArgValue = ArrayBufferView | Owned<'memory'> | Owned<'sampler'> | null | { localBytes: number };

export class Kernel extends Owned<'kernel'> {
  constructor(
    program: Owned<'program'>,
    name: string,
    private readonly device: ClDevice,
  ) {
    super(create('clCreateKernel', program.handle, name), 'clReleaseKernel');
  }

  setArgs(values: readonly KernelArgValue[]): this {
    values.forEach((value, index) => {
      if (value === null || value instanceof Owned) {
        call('clSetKernelArg', this.handle, index, 8, BigUint64Array.of(value?.handle ?? 0n));
      } else if ('localBytes' in value) call('clSetKernelArg', this.handle, index, value.localBytes, null);
      else call('clSetKernelArg', this.handle, index, value.byteLength, value);
    });
    return this;
  }

  get argCount(): number {
    return query('clGetKernelInfo', this.handle, CL_KERNEL_NUM_ARGS).readUInt32LE();
  }

  /** Undefined when the program carries no argument information. */
  declaredArgs(): DeclaredArg[] | undefined {
    const count = this.argCount;
    if (count > 0 && !tryQuery('clGetKernelArgInfo', this.handle, 0, argCodes.name)) return undefined;
    return Array.from({ length: count }, (_, index) => {
      const ask = (code: number) => query('clGetKernelArgInfo', this.handle, index, code);
      return {
        name: asText(ask(argCodes.name)),
        type: asText(ask(argCodes.type)),
        space: spaces[ask(argCodes.space).readUInt32LE()] ?? 'private',
        access: accesses[ask(argCodes.access).readUInt32LE()],
        isConst: (ask(argCodes.qualifiers).readUInt32LE() & CL_KERNEL_ARG_TYPE_CONST) !== 0,
      };
    });
  }

  /** `localBytes` includes the `local` arguments that have been set. */
  groupInfo(name: keyof typeof groupCodes): [number, number, number] {
    const [x = 0, y = 0, z = 0] = asSizes(
      query('clGetKernelWorkGroupInfo', this.handle, this.device.handle, groupCodes[name]),
    );
    return [x, y, z];
  }
}
