import { closeSync, openSync, readSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { formatBytes } from '../../../core/format';
import { limits } from '../../../core/limits';

export interface CapturedOutput {
  printf: string;
  driverOutput: string;
}

/** A child's stdout and stderr, in its scratch folder. */
export const capturedFiles = ['stdout', 'stderr'] as const;

function readCapped(path: string): string {
  const sizeBytes = statSync(path, { throwIfNoEntry: false })?.size ?? 0;
  if (sizeBytes === 0) return '';
  const bytes = Buffer.alloc(Math.min(sizeBytes, limits.outputBytes));
  const descriptor = openSync(path, 'r');
  const text = bytes.toString('utf8', 0, readSync(descriptor, bytes, 0, bytes.length, 0));
  closeSync(descriptor);
  return sizeBytes > limits.outputBytes ? `${text}\n[Output was cut at ${formatBytes(limits.outputBytes)}.]\n` : text;
}

export function readCaptured(folder: string): CapturedOutput {
  const [printf = '', driverOutput = ''] = capturedFiles.map((name) => readCapped(join(folder, name)));
  return { printf, driverOutput };
}
