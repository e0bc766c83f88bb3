import { asSizes, asText, check, create, type Handle, handleArray, query, tryCallAside } from './api';
import type { Context } from './context';
import { Kernel } from './kernel';
import { addressesOf, sizeArray } from './native';
import { Owned, Owner } from './owned';

const CL_PROGRAM_BINARY_SIZES = 0x1165;
const CL_PROGRAM_BINARIES = 0x1166;
const CL_PROGRAM_NUM_KERNELS = 0x1167;
const CL_PROGRAM_KERNEL_NAMES = 0x1168;
const CL_PROGRAM_BUILD_LOG = 0x1183;

/** How a build, compile or link ended. A code of zero is success. */
export interface CompilerAnswer {
  call: 'clBuildProgram' | 'clCompileProgram' | 'clLinkProgram';
  code: number;
  log: string;
}

const cString = (text: string) => Buffer.from(`${text}\0`);

export class Program extends Owned<'program'> {
  private constructor(
    handle: Handle<'program'>,
    private readonly context: Context,
  ) {
    super(handle, 'clReleaseProgram');
  }

  static fromSource(context: Context, text: string): Program {
    const source = cString(text);
    return new Program(create('clCreateProgramWithSource', context.handle, 1, addressesOf([source]), null), context);
  }

  static fromBinary(context: Context, binary: Uint8Array): Program {
    const contents = [sizeArray([binary.length]), addressesOf([binary]), null];
    const handle = create<'program'>(
      'clCreateProgramWithBinary',
      context.handle,
      1,
      handleArray([context.device]),
      ...contents,
    );
    return new Program(handle, context);
  }

  /** Some drivers give no program, and so no log, when a link fails. */
  static async link(
    context: Context,
    inputs: Program[],
    options: string,
  ): Promise<CompilerAnswer & { program?: Program }> {
    const code = new Int32Array(1);
    const args = [context.handle, 1, handleArray([context.device]), options, inputs.length, handleArray(inputs)];
    const handle = await tryCallAside<Handle<'program'> | null>('clLinkProgram', ...args, null, null, code);
    const program = handle ? new Program(handle, context) : undefined;
    return { call: 'clLinkProgram', code: code[0] ?? 0, log: program?.log ?? '', program };
  }

  async build(options: string): Promise<CompilerAnswer> {
    const code = await tryCallAside('clBuildProgram', this.handle, 0, null, options, null, null);
    return { call: 'clBuildProgram', code, log: this.log };
  }

  async compile(options: string, headers: readonly { name: string; text: string }[]): Promise<CompilerAnswer> {
    using owner = new Owner();
    const programs = headers.map(({ text }) => owner.own(Program.fromSource(this.context, `${text}\n`)));
    const names = headers.map(({ name }) => cString(name));
    const embedded = [names.length, handleArray(programs), names.length > 0 ? addressesOf(names) : null];
    // The driver sees only the names' addresses, so they must be held until it is done.
    owner.own({ [Symbol.dispose]: () => void names.splice(0) });
    const code = await tryCallAside('clCompileProgram', this.handle, 0, null, options, ...embedded, null, null);
    return { call: 'clCompileProgram', code, log: this.log };
  }

  get log(): string {
    return asText(query('clGetProgramBuildInfo', this.handle, this.context.device.handle, CL_PROGRAM_BUILD_LOG));
  }

  async binary(): Promise<Uint8Array> {
    // PoCL generates machine code when asked for the size.
    const sizes = Buffer.alloc(8);
    await this.fetch(CL_PROGRAM_BINARY_SIZES, sizes);
    const binary = Buffer.alloc(asSizes(sizes)[0] ?? 0);
    if (binary.length > 0) await this.fetch(CL_PROGRAM_BINARIES, addressesOf([binary]));
    return binary;
  }

  get kernelNames(): string[] {
    // NVIDIA's driver crashes when asked for the names of none.
    if (asSizes(query('clGetProgramInfo', this.handle, CL_PROGRAM_NUM_KERNELS))[0] === 0) return [];
    return asText(query('clGetProgramInfo', this.handle, CL_PROGRAM_KERNEL_NAMES))
      .split(';')
      .filter(Boolean);
  }

  createKernel(name: string): Kernel {
    return new Kernel(this, name, this.context.device);
  }

  private async fetch(code: number, into: ArrayBufferView): Promise<void> {
    check('clGetProgramInfo', await tryCallAside('clGetProgramInfo', this.handle, code, into.byteLength, into, null));
  }
}
