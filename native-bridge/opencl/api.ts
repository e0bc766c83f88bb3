import { Refusal } from '../../core/outcome';
import { ClError } from './errors';
import { callAside, type NativeArg, nativeLibrary } from './native';

const signatures = {
  clGetPlatformIDs: 'i:upp',
  clGetPlatformInfo: 'i:puzpp',
  clGetDeviceIDs: 'i:pqupp',
  clGetDeviceInfo: 'i:puzpp',
  clCreateContext: 'p:pupppp',
  clReleaseContext: 'i:p',
  clCreateCommandQueue: 'p:ppqp',
  clReleaseCommandQueue: 'i:p',
  clFinish: 'i:p',
  clCreateBuffer: 'p:pqzpp',
  clCreateSubBuffer: 'p:pqupp',
  clCreateImage: 'p:pqpppp',
  clReleaseMemObject: 'i:p',
  clCreateSampler: 'p:puuup',
  clReleaseSampler: 'i:p',
  clCreateProgramWithSource: 'p:puppp',
  clCreateProgramWithBinary: 'p:puppppp',
  clBuildProgram: 'i:pupspp',
  clCompileProgram: 'i:pupsupppp',
  clLinkProgram: 'p:pupsupppp',
  clGetProgramInfo: 'i:puzpp',
  clGetProgramBuildInfo: 'i:ppuzpp',
  clReleaseProgram: 'i:p',
  clCreateKernel: 'p:psp',
  clSetKernelArg: 'i:puzp',
  clGetKernelInfo: 'i:puzpp',
  clGetKernelArgInfo: 'i:puuzpp',
  clGetKernelWorkGroupInfo: 'i:ppuzpp',
  clReleaseKernel: 'i:p',
  clGetEventInfo: 'i:puzpp',
  clGetEventProfilingInfo: 'i:puzpp',
  clReleaseEvent: 'i:p',
  clEnqueueReadBuffer: 'i:ppuzzpupp',
  clEnqueueWriteBuffer: 'i:ppuzzpupp',
  clEnqueueFillBuffer: 'i:pppzzzupp',
  clEnqueueCopyBuffer: 'i:pppzzzupp',
  clEnqueueCopyImage: 'i:ppppppupp',
  clEnqueueCopyImageToBuffer: 'i:pppppzupp',
  clEnqueueCopyBufferToImage: 'i:pppzppupp',
  clEnqueueMapBuffer: 'p:ppuqzzuppp',
  clEnqueueUnmapMemObject: 'i:pppupp',
  clEnqueueNDRangeKernel: 'i:ppupppupp',
};

export type CallName = keyof typeof signatures;
export type Handle<Kind extends string = string> = bigint & { readonly handleOf: Kind };

const systemLoaders: Partial<Record<NodeJS.Platform, string>> = {
  win32: 'OpenCL.dll',
  darwin: '/System/Library/Frameworks/OpenCL.framework/OpenCL',
};

let library: ReturnType<typeof nativeLibrary<CallName>> | undefined;

/** Loads the system's loader, or a library that stands in for it. A process holds only one. */
export function loadOpenCl(path = systemLoaders[process.platform] ?? 'libOpenCL.so.1'): void {
  try {
    library ??= nativeLibrary(path, signatures);
  } catch (error) {
    throw new Refusal(`Cannot load ${path}: ${(error as Error).message}`, { status: 'no-device' });
  }
}

function native(name: CallName) {
  if (!library) throw new Error('OpenCL is not loaded');
  return library(name);
}

export function check(name: CallName, code: number): void {
  if (code !== 0) throw new ClError(name, code);
}

export const tryCall = (name: CallName, ...args: NativeArg[]): number => native(name)(...args);

export const call = (name: CallName, ...args: NativeArg[]) => check(name, tryCall(name, ...args));

/** For calls that may block, so that the process stays able to answer and to notice that its parent is gone. */
export const tryCallAside = <Result = number>(name: CallName, ...args: NativeArg[]) =>
  callAside<Result>(native(name), args);

/** For calls that return an object and take the error's address last. */
export function create<Kind extends string>(name: CallName, ...args: NativeArg[]): Handle<Kind> {
  const code = new Int32Array(1);
  const handle: Handle<Kind> = native(name)(...args, code);
  check(name, code[0] ?? 0);
  return handle;
}

/** The answer of a `clGet…Info` call, of any length. */
export function query(name: CallName, ...subject: NativeArg[]): Buffer {
  const size = new BigUint64Array(1);
  call(name, ...subject, 0, null, size);
  const bytes = Buffer.alloc(Number(size[0]));
  if (bytes.length > 0) call(name, ...subject, bytes.length, bytes, null);
  return bytes;
}

export function tryQuery(name: CallName, ...subject: NativeArg[]): Buffer | undefined {
  try {
    return query(name, ...subject);
  } catch (error) {
    if (error instanceof ClError) return undefined;
    throw error;
  }
}

export const asText = (bytes: Buffer) => bytes.toString().replaceAll('\0', '');

export const asSizes = (bytes: Buffer) =>
  Array.from({ length: bytes.length / 8 }, (_, index) => Number(bytes.readBigUInt64LE(index * 8)));

export const handleArray = (objects: readonly { handle: bigint }[]) =>
  objects.length > 0 ? BigUint64Array.from(objects, (object) => object.handle) : null;
