import { join } from 'node:path';
import { loadBlock } from '../../../core/data/analysis/block';
import type { FieldTolerance } from '../../../core/data/results';
import { exact, mayBeCancelling, type OutputDifference, usualTolerance } from '../../../core/measure/agreement';
import { Magnitudes } from '../../../core/measure/magnitudes';
import { finalOutputsOf, holderOf, outputsOf } from '../../../core/measure/outputs';
import { type Plan, type PlannedBuffer, writtenBuffers } from '../../../core/plan/plan';
import { elementCount, lanesOf, type ScalarName } from '../../../core/types/cl-type';
import { digest } from '../../common/program/digest';
import type { Reference, SaveRequest } from '../../common/protocol/measure';
import { dispose } from '../../opencl/owned';
import type { TypedBuffer } from '../data/buffer-ops';
import type { DeviceBuffers } from '../run/device-buffers';
import { ChunkFile, floatColumns } from './chunk-files';
import { excuseCancelling } from './terms';

/** A vector width that is being tuned changes the type and the shape, and leaves the values where they were. */
function layoutOf({ type, sizeBytes }: PlannedBuffer): string {
  const lanes = lanesOf(type);
  const isPlain = type.kind === 'numeric' && type.width !== 3;
  return JSON.stringify([isPlain ? lanes[0]?.scalar : lanes, sizeBytes]);
}

/** On seeded data, a buffer whose `expect` follows the configuration cannot be compared with another's. */
const seededLayoutOf = (planned: PlannedBuffer) =>
  layoutOf(planned) + (planned.expect ? digest(JSON.stringify(planned.expect.source)) : '');

/** What the pad accepts on its own data may be too tight for seeded data, where sums are no longer exact. */
const atLeast = (usual: FieldTolerance, { expect }: PlannedBuffer): FieldTolerance => ({
  ...usual,
  rtol: Math.max(usual.rtol, expect?.tolerance.rtol ?? 0),
  atol: Math.max(usual.atol, expect?.tolerance.atol ?? 0),
  ulp: expect?.tolerance.ulp ?? 0,
});

/** So few values may all be sums that cancel, and then say nothing about the size of their terms. */
const fewValues = 64;

/** Writes a buffer's bytes to a file, and counts its floating-point values on the way. */
async function saveCounting({ ops }: DeviceBuffers, buffer: TypedBuffer, path: string) {
  const magnitudes = new Map<ScalarName, Magnitudes>();
  using file = new ChunkFile(path, 'write');
  await ops.transfers.download(buffer, (chunk) => {
    file.write(chunk);
    for (const column of floatColumns(chunk, buffer.type)) {
      const counted = magnitudes.get(column.scalar) ?? new Magnitudes();
      magnitudes.set(column.scalar, counted);
      counted.add(loadBlock(chunk, column).values);
    }
  });
  return magnitudes;
}

/** Writes the outputs of the run that has just ended, each with its tolerance. */
export async function saveReference(
  plan: Plan,
  deviceBuffers: DeviceBuffers,
  { folder, tolerance: asked = {}, forTuning, seeds = [] }: SaveRequest,
): Promise<Reference> {
  const isSeeded = seeds.length > 0;
  const compared = forTuning ? finalOutputsOf(plan).filter(({ expect }) => isSeeded || !expect) : outputsOf(plan);
  const outputs: Reference['outputs'] = [];
  for (const planned of compared) {
    const path = join(folder, `${isSeeded ? 'seeded' : 'own'}-${outputs.length}.bin`);
    const magnitudes = await saveCounting(deviceBuffers, deviceBuffers.get(planned.name).current, path);
    const declared = isSeeded ? undefined : planned.expect?.tolerance;
    const tolerance = declared ?? atLeast(usualTolerance(planned.type, magnitudes, asked), planned);
    const largest = Math.max(...[...magnitudes.values()].map((each) => each.largest));
    const mostRoom = elementCount(planned.shape) < fewValues ? Number.MAX_VALUE : 2 * tolerance.rtol * largest;
    outputs.push({
      buffer: planned.name,
      layout: isSeeded ? seededLayoutOf(planned) : layoutOf(planned),
      path,
      tolerance,
      mostRoom: magnitudes.size > 0 && asked.atol === undefined ? Math.min(mostRoom, Number.MAX_VALUE) : undefined,
    });
  }
  const written = writtenBuffers(plan);
  const unwritten = plan.buffers.filter((each) => forTuning && !written.has(holderOf(plan, each)));
  return { outputs, unwritten: unwritten.map(({ name }) => name), seeds };
}

/** Another run's outputs, each brought to the device when first needed. */
export class LoadedReference implements Disposable {
  private readonly loaded = new Map<string, TypedBuffer['memory']>();

  constructor(private readonly deviceBuffers: DeviceBuffers) {}

  async compare(plan: Plan, { outputs, unwritten, seeds }: Reference): Promise<OutputDifference[]> {
    const { deviceBuffers } = this;
    const { ops } = deviceBuffers;
    const isSeeded = seeds.length > 0;
    const differences: OutputDifference[] = [];
    for (const { buffer, layout, path, tolerance, mostRoom, termsPath } of outputs) {
      const planned = plan.buffers.find(({ name }) => name === buffer);
      if (planned?.scratch) continue;
      if (!planned || (isSeeded ? seededLayoutOf(planned) : layoutOf(planned)) !== layout) {
        if (!isSeeded || !planned?.expect) differences.push({ buffer });
        continue;
      }
      const { current } = deviceBuffers.get(buffer);
      const known = this.loaded.get(path);
      const wanted = { ...current, memory: known ?? deviceBuffers.session.createBuffer(planned.sizeBytes) };
      this.loaded.set(path, wanted.memory);
      if (!known) dispose(...(await ops.fill(wanted, { kind: 'file', path })).map(({ event }) => event));
      let comparison = await ops.compare(current, wanted, tolerance);
      if (termsPath && mayBeCancelling(comparison, mostRoom)) {
        deviceBuffers.get(buffer).markChanged();
        await excuseCancelling(deviceBuffers, current, { path, termsPath, tolerance });
        comparison = await ops.compare(current, wanted, tolerance);
      }
      differences.push({ buffer, comparison });
    }
    for (const { name } of finalOutputsOf(plan).filter(({ name, expect }) => !expect && unwritten.includes(name))) {
      const held = deviceBuffers.get(name);
      differences.push({ buffer: name, comparison: await ops.compare(held.current, await held.before(), exact) });
    }
    return differences;
  }

  [Symbol.dispose](): void {
    dispose(...this.loaded.values());
    this.loaded.clear();
  }
}
