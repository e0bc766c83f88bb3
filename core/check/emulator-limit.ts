import type { Failure } from '../outcome';

/** Type 0 is LLVM's half. */
const halfArithmetic = /^Unsupported (float size: 2 bytes|constant type: 0)$/;

/** Whether a fatal report is about something that the emulator lacks, rather than something that the program does. */
export const isEmulatorLimit = (reason: string) => reason.startsWith('Unsupported ');

/** `reason` is the emulator's own, as it gave up. One that is no known limit, such as a trap, may be the kernel's fault. */
export function emulatorLimit(reason: string, kernel = 'this kernel'): Failure {
  if (!isEmulatorLimit(reason)) {
    return { status: 'crashed', message: `The emulator cannot run ${kernel}: ${reason}. Use a real device.` };
  }
  const message = halfArithmetic.test(reason)
    ? `The emulator has no half-precision arithmetic, so it cannot run or check ${kernel}. This is a limit of Oclgrind, not a fault in the kernel. Run it on a device with cl_khr_fp16. To check it, compute in float, and load and store with vload_half and vstore_half.`
    : `The emulator cannot run or check ${kernel}: ${reason}. This is a limit of Oclgrind, not a fault in the kernel. Run it on a real device.`;
  return { status: 'unavailable', message };
}
