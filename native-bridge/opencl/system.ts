// What differs by operating system inside a worker.
import { Refusal } from '../../core/outcome';
import { formatBytes } from '../../core/format';
import { nativeLibrary } from './native';

const isLinux = process.platform === 'linux';
const isWindows = process.platform === 'win32';

const libc = nativeLibrary(isWindows ? 'ucrtbase.dll' : null, {
  fflush: 'i:p',
  memcpy: 'p:ppz',
  fallocate: 'i:iiqq',
  prctl: 'i:izzzz',
  getrlimit: 'i:ip',
  mmap: 'p:pziiiq',
  mprotect: 'i:pzi',
  madvise: 'i:pzi',
  munmap: 'i:pz',
});

/** Drivers print through C's buffered streams. */
export function flushNativeOutput(): void {
  libc('fflush')(null);
}

/** Copies between a mapped address and an array, because Electron forbids views of foreign memory. */
export function copyMemory(to: bigint | Uint8Array, from: bigint | Uint8Array, sizeBytes: number): void {
  libc('memcpy')(to, from, sizeBytes);
}

/** Ends this process when its parent dies, even in the middle of a driver call. */
export function dieWithParent(): void {
  const [PR_SET_PDEATHSIG, SIGKILL] = [1, 9];
  if (isLinux) libc('prctl')(PR_SET_PDEATHSIG, SIGKILL, 0, 0, 0);
}

/** A large file is written several times faster into blocks that are set aside first. Where that fails, it is only slower. */
export function reserveFileSpace(descriptor: number, sizeBytes: number): void {
  const FALLOC_FL_KEEP_SIZE = 1;
  if (isLinux && sizeBytes >= 2 ** 24) libc('fallocate')(descriptor, FALLOC_FL_KEEP_SIZE, 0, sizeBytes);
}

/** The stack of a thread that a driver starts. On Linux it follows `ulimit -s`. */
export function threadStackBytes(): number {
  if (!isLinux) return isWindows ? 2 ** 20 : 2 ** 19;
  const [RLIMIT_STACK, limits] = [3, new BigInt64Array(2)];
  libc('getrlimit')(RLIMIT_STACK, limits);
  // Without a limit, glibc gives 2 MiB.
  return Number(limits[0]) > 0 ? Number(limits[0]) : 2 ** 21;
}

export interface HostPages extends Disposable {
  address: bigint;
}

const fenceBytes = 2 ** 32;
const hugePageBytes = 2 ** 21;

/**
 * Pages for a CPU device's buffer, with inaccessible ones on both sides so that a far overrun faults at once.
 * They also bypass Electron's allocator, which ends the process at about 1 GiB. Windows leaves this to the driver.
 */
export function allocateHostPages(sizeBytes: number): HostPages | undefined {
  if (isWindows) return undefined;
  const [PROT_NONE, PROT_READ_WRITE, MADV_HUGEPAGE] = [0, 3, 14];
  const privateAnonymous = isLinux ? 0x22 : 0x1002;
  const totalBytes = sizeBytes + 2 * fenceBytes;
  const noMemory = () =>
    new Refusal(`This machine cannot spare ${formatBytes(sizeBytes)} of memory. Use smaller buffers.`, {
      status: 'launch-failed',
    });
  const base: bigint = libc('mmap')(null, totalBytes, PROT_NONE, privateAnonymous, -1, 0);
  if (BigInt.asIntN(64, base) === -1n) throw noMemory();
  const release = () => void libc('munmap')(base, totalBytes);
  const address = (base + BigInt(fenceBytes)) & ~BigInt(hugePageBytes - 1);
  if (libc('mprotect')(address, sizeBytes, PROT_READ_WRITE) !== 0) {
    release();
    throw noMemory();
  }
  if (isLinux && sizeBytes >= 2 * hugePageBytes) libc('madvise')(address, sizeBytes, MADV_HUGEPAGE);
  return { address, [Symbol.dispose]: release };
}
