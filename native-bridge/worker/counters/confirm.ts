import { usesAtomics } from '../../../core/counters/cuda-ptx';
import { ElementDigest } from '../../../core/counters/element-digest';
import type { ConfirmedOutput } from '../../../core/counters/result';
import { chunksOf } from '../../../core/data/chunks';
import { differenceText, type OutputDifference } from '../../../core/measure/agreement';
import { Refusal } from '../../../core/outcome';
import type { PlannedBuffer } from '../../../core/plan/plan';
import { elementCount } from '../../../core/types/cl-type';
import type { Reference } from '../../common/protocol/measure';
import { dispose } from '../../opencl/owned';
import type { DeviceSession } from '../../opencl/session';
import { ChunkFile } from '../measure/chunk-files';
import { LoadedReference } from '../measure/reference';
import { Runs } from '../measure/runs';
import { launchable, type Prepared } from '../prepare';
import { DeviceBuffers } from '../run/device-buffers';
import { cudaOutputPath } from './stage';

function digestOf(path: string, { type, shape }: PlannedBuffer): string {
  const digest = new ElementDigest(type.sizeBytes);
  using file = new ChunkFile(path, 'read');
  for (const { count } of chunksOf(0, elementCount(shape), type.sizeBytes))
    digest.add(file.read(new Uint8Array(count * type.sizeBytes)));
  return digest.value;
}

function unconfirmed(difference: OutputDifference, isUnstable: boolean): Refusal {
  const remedy = isUnstable
    ? 'It also differs between OpenCL\'s own runs. Check finds a data race. If the order of atomics is the cause, give it an "expect" with a tolerance, or mark it "scratch".'
    : 'Check finds a data race, or a read of memory that was never written.';
  return new Refusal(
    `The run that was measured is not OpenCL's: under CUDA, ${difference.buffer} ${differenceText(difference)}. ${remedy}`,
    { status: 'wrong-result' },
  );
}

/** Refuses unless the launcher's outputs are OpenCL's. */
export async function confirmCudaRun(
  prepared: Prepared,
  session: DeviceSession,
  reference: Reference,
): Promise<ConfirmedOutput[]> {
  const plan = launchable(prepared);
  using deviceBuffers = new DeviceBuffers(session);
  using loaded = new LoadedReference(deviceBuffers);
  await deviceBuffers.allocate(plan);
  for (const { buffer, path } of reference.outputs) {
    const pieces = await deviceBuffers.ops.fill(deviceBuffers.get(buffer).current, {
      kind: 'file',
      path: cudaOutputPath(path),
    });
    dispose(...pieces.map(({ event }) => event));
  }

  const isReordered = (name: string) => {
    const { planned } = deviceBuffers.get(name);
    const path = reference.outputs.find(({ buffer }) => buffer === name)?.path;
    if (!path || !usesAtomics(prepared.built.report.nvidia?.ptx ?? '')) return false;
    return digestOf(path, planned) === digestOf(cudaOutputPath(path), planned);
  };
  const confirmed: ConfirmedOutput[] = [];
  for (const difference of await loaded.compare(plan, reference)) {
    const { buffer, comparison } = difference;
    if (comparison?.passed)
      confirmed.push({ buffer, agreement: comparison.maxAbsoluteError === 0 ? 'identical' : 'within-tolerance' });
    else if (isReordered(buffer)) confirmed.push({ buffer, agreement: 'reordered' });
    else {
      await new Runs(plan, [], prepared.built, deviceBuffers).fromScratch();
      const again = (await loaded.compare(plan, reference)).find((other) => other.buffer === buffer);
      throw unconfirmed(difference, again?.comparison?.maxAbsoluteError !== 0);
    }
  }
  return confirmed;
}
