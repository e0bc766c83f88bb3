import { fstatSync, ftruncateSync } from 'node:fs';
import { limits } from '../../core/limits';
import { Owner } from '../opencl/owned';
import { flushNativeOutput } from '../opencl/system';
import { type CapturedOutput, readCaptured } from '../common/process/captured';

// The supervisor points these at files in the worker's folder. Unlike pipes, files never block a kernel's printf.
const descriptors = [1, 2];

/** What has been printed since the last call. */
export function takeOutput(): CapturedOutput {
  flushNativeOutput();
  if (descriptors.every((descriptor) => fstatSync(descriptor).size === 0)) return { printf: '', driverOutput: '' };
  const output = readCaptured('.');
  for (const descriptor of descriptors) ftruncateSync(descriptor, 0);
  return output;
}

/** Keeps a kernel that prints without end from filling the disk. */
export function capOutput(): Disposable {
  const keptBytes = limits.outputBytes + 1;
  const timer = setInterval(() => {
    for (const descriptor of descriptors)
      if (fstatSync(descriptor).size > keptBytes) ftruncateSync(descriptor, keptBytes);
  }, 100);
  return { [Symbol.dispose]: () => clearInterval(timer) };
}

/** For runs that are only measured or compared, whose printing is of no use to anyone. */
export function discardOutput(): Disposable {
  const owner = new Owner();
  owner.own(capOutput());
  owner.own({ [Symbol.dispose]: takeOutput });
  return owner;
}
