// The program that ncu runs: it makes one `CudaRun`, and leaves its outputs in files.
import { readFileSync, writeFileSync } from 'node:fs';
import { environmentVariable, localStartKernel } from '../../../core/counters/cuda-ptx';
import { addressBytes, type CudaLaunch, type CudaRun, resolveArgs } from '../../../core/counters/cuda-run';
import { chunkBytes, chunksOf } from '../../../core/data/chunks';
import { type Failure, failureOf } from '../../../core/outcome';
import { CudaError } from '../../cuda/api';
import { allocate, copy, finish, openDevice, profiling, read, write } from '../../cuda/device';
import { Module } from '../../cuda/module';
import { dieWithParent } from '../../opencl/system';
import { ChunkFile } from '../measure/chunk-files';

/** Under OpenCL a read just outside a buffer lands in its guard region, so here it must not fault either. */
const marginBytes = 2 ** 20;

function findLocalStart(module: Module): number {
  const answer = allocate(4);
  module.launch(localStartKernel, { groups: [1, 1, 1], groupSize: [1, 1, 1], sharedBytes: 4 }, [addressBytes(answer)]);
  const start = new Uint32Array(1);
  read(new Uint8Array(start.buffer), answer);
  return start[0] ?? 0;
}

/** Gives a function that does all that must precede a launch, and gives the launch itself. */
function launchPreparer(module: Module, addressOf: (buffer: string) => bigint) {
  const localStart = findLocalStart(module);
  let written = '';
  return ({ kernel, args, environment, groups, groupSize }: CudaLaunch) => {
    if (written !== environment.join())
      write(module.addressOf(environmentVariable), new Uint8Array(Uint32Array.from(environment).buffer));
    written = environment.join();
    const { values, sharedBytes } = resolveArgs(args, addressOf, localStart + module.sharedBytesOf(kernel));
    return () => module.launch(kernel, { groups, groupSize, sharedBytes }, values);
  };
}

function makeRun(run: CudaRun): void {
  openDevice(run.deviceUuid);
  const module = new Module(readFileSync(run.ptxPath, 'utf8'), run.assembler);
  const buffers = new Map(
    run.buffers.map(({ name, sizeBytes }) => [
      name,
      { sizeBytes, address: allocate(sizeBytes + 2 * marginBytes) + BigInt(marginBytes) },
    ]),
  );
  const buffer = (name: string) => {
    const found = buffers.get(name);
    if (!found) throw new Error(`The run has no buffer ${name}`);
    return found;
  };
  const space = new Uint8Array(chunkBytes);
  const eachChunk = (name: string, move: (chunk: Uint8Array, address: bigint) => void) => {
    const { address, sizeBytes } = buffer(name);
    for (const { first, count } of chunksOf(0, sizeBytes, 1)) move(space.subarray(0, count), address + BigInt(first));
  };
  const prepare = launchPreparer(module, (name) => buffer(name).address);

  for (const { name, initialPath } of run.buffers) {
    if (initialPath === undefined) continue;
    using file = new ChunkFile(initialPath, 'read');
    eachChunk(name, (chunk, address) => write(address, file.read(chunk)));
  }
  for (const command of run.commands) {
    if ('from' in command)
      copy(buffer(command.to).address, buffer(command.from).address, buffer(command.from).sizeBytes);
    else if (command.isMeasured) profiling(prepare(command));
    else prepare(command)();
  }
  finish();
  for (const { name, path } of run.outputs) {
    using file = new ChunkFile(path, 'write');
    eachChunk(name, (chunk, address) => {
      read(chunk, address);
      file.write(chunk);
    });
  }
}

function explain(error: unknown): Failure {
  if (!(error instanceof CudaError)) return failureOf(error);
  const remedy = error.codeName.includes('OUT_OF_MEMORY')
    ? 'Use smaller buffers.'
    : 'Check finds what a kernel does out of bounds.';
  return { status: 'launch-failed', message: `The run failed under CUDA (${error.message}). ${remedy}` };
}

dieWithParent();
const run: CudaRun = JSON.parse(readFileSync(process.argv[2] ?? '', 'utf8'));
try {
  makeRun(run);
} catch (error) {
  writeFileSync(run.failurePath, JSON.stringify(explain(error)));
  process.exitCode = 1;
}
