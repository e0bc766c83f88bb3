// A small value may be what is left of large terms, and then carries their rounding errors. To tell, the reference
// runs again with its inputs nudged: such a value moves with its terms, and any other with itself.
import { loadBlock } from '../../../core/data/analysis/block';
import type { FieldTolerance } from '../../../core/data/results';
import { codecs, isFloat, viewOf } from '../../../core/data/scalar';
import { inputsOf } from '../../../core/measure/outputs';
import { seededRandom } from '../../../core/measure/random';
import type { Plan, PlannedBuffer } from '../../../core/plan/plan';
import { lanesOf } from '../../../core/types/cl-type';
import type { Reference } from '../../common/protocol/measure';
import { dispose, Owner } from '../../opencl/owned';
import type { TypedBuffer } from '../data/buffer-ops';
import type { DeviceBuffers } from '../run/device-buffers';
import { ChunkFile, floatColumns } from './chunk-files';

/** Inputs shrink by up to these shares. A value that does not move in proportion has jumped, as at a threshold. */
const [largeNudge, smallNudge] = [2 ** -5, 2 ** -8];
/** Under one random pattern, a value's terms may happen to move against each other. */
const patterns = 4;
/** A value may be off by this share of the relative tolerance, times its terms. */
const shareOfTolerance = 1 / 4;

/** Writes a buffer's data with each float a little nearer zero, which keeps a coordinate inside its table. */
async function writeNudged({ ops }: DeviceBuffers, initial: TypedBuffer, path: string, nudge: number, seed: number) {
  const random = seededRandom(seed);
  using file = new ChunkFile(path, 'write');
  await ops.transfers.download(initial, (chunk) => {
    const view = viewOf(chunk);
    for (const { scalar, offsetBytes, strideBytes } of floatColumns(chunk, initial.type)) {
      const { read, write } = codecs[scalar];
      for (let at = offsetBytes; at < chunk.length; at += strideBytes)
        write(view, at, Number(read(view, at)) * (1 - nudge * random()));
    }
    file.write(chunk);
  });
}

/** Each pattern reads one file and writes the other. */
const termsSuffix = (pattern: number) => `.terms-${pattern % 2}`;

/** Keeps the larger of the terms found so far and this pattern's. `output` holds the result under the small nudge. */
async function addTerms({ ops }: DeviceBuffers, output: TypedBuffer, path: string, pattern: number): Promise<void> {
  using files = new Owner();
  const open = (suffix: string, mode: 'read' | 'write') => files.own(new ChunkFile(path + suffix, mode));
  const [own, large, next] = [open('', 'read'), open('.large', 'read'), open(termsSuffix(pattern), 'write')];
  const earlier = pattern > 0 ? open(termsSuffix(pattern - 1), 'read') : undefined;
  await ops.transfers.download(output, (chunk) => {
    const chunks = [own.read(new Uint8Array(chunk.length)), large.read(new Uint8Array(chunk.length)), chunk];
    for (const column of floatColumns(chunk, output.type)) {
      const [values, far, near] = chunks.map((each) => loadBlock(each, column).values);
      const terms = new Float64Array(column.count);
      earlier?.read(terms);
      for (let j = 0; j < terms.length; j++) {
        const byLarge = (far![j]! - values![j]!) / largeNudge;
        const proportion = (near![j]! - values![j]!) / smallNudge / byLarge;
        if (proportion > 0.5 && proportion < 2) terms[j] = Math.max(terms[j]!, Math.abs(byLarge));
      }
      next.write(terms);
    }
  });
}

/**
 * Gives the reference with the size of each value's terms, where the plan has floating-point inputs to nudge.
 * `run` runs a changed plan, and throws unless its outputs can be read.
 */
export async function measureTerms(
  plan: Plan,
  deviceBuffers: DeviceBuffers,
  reference: Reference,
  run: (plan: Plan) => Promise<void>,
): Promise<Reference> {
  const hasFloats = ({ type }: PlannedBuffer) => lanesOf(type).some(({ scalar }) => isFloat(scalar));
  const inputs = inputsOf(plan).filter((input) => hasFloats(input) && input.init.kind !== 'zeros');
  const outputs = reference.outputs.filter(({ mostRoom }) => mostRoom !== undefined);
  const [first] = outputs;
  if (inputs.length === 0 || !first) return reference;

  async function runNudged(nudge: number, pattern: number): Promise<void> {
    await deviceBuffers.allocate(plan);
    const buffers = [...plan.buffers];
    for (const [index, input] of inputs.entries()) {
      const held = deviceBuffers.get(input.name);
      const path = `${first?.path}.input-${index}.bin`;
      for (const { events } of await held.reset(false)) dispose(...events);
      await writeNudged(deviceBuffers, held.current, path, nudge, 1 + pattern * inputs.length + index);
      buffers[buffers.indexOf(input)] = { ...input, init: { kind: 'file', path } };
    }
    await run({ ...plan, buffers });
  }

  for (let pattern = 0; pattern < patterns; pattern++) {
    await runNudged(largeNudge, pattern);
    for (const { buffer, path } of outputs) {
      using file = new ChunkFile(`${path}.large`, 'write');
      await deviceBuffers.ops.transfers.download(deviceBuffers.get(buffer).current, (chunk) => file.write(chunk));
    }
    await runNudged(smallNudge, pattern);
    for (const { buffer, path } of outputs)
      await addTerms(deviceBuffers, deviceBuffers.get(buffer).current, path, pattern);
  }
  const measured = (output: (typeof outputs)[number]) =>
    outputs.includes(output) ? { ...output, termsPath: output.path + termsSuffix(patterns - 1) } : output;
  return { ...reference, outputs: reference.outputs.map(measured) };
}

/** Puts the reference's value in place of each that differs only by the rounding of its terms. */
export async function excuseCancelling(
  { ops, session }: DeviceBuffers,
  got: TypedBuffer,
  { path, termsPath, tolerance }: { path: string; termsPath: string; tolerance: FieldTolerance },
): Promise<void> {
  using wantedFile = new ChunkFile(path, 'read');
  using termsFile = new ChunkFile(termsPath, 'read');
  await ops.transfers.download(got, async (chunk, firstElement) => {
    const [wantedChunk, view] = [wantedFile.read(new Uint8Array(chunk.length)), viewOf(chunk)];
    for (const column of floatColumns(chunk, got.type)) {
      const { scalar, offsetBytes, strideBytes, count } = column;
      const share = shareOfTolerance * (tolerance.byType?.[scalar] ?? tolerance).rtol;
      const [values, wanted] = [loadBlock(chunk, column).values, loadBlock(wantedChunk, column).values];
      const terms = termsFile.read(new Float64Array(count));
      for (let j = 0; j < count; j++) {
        if (Math.abs(values[j]! - wanted[j]!) <= share * terms[j]!)
          codecs[scalar].write(view, offsetBytes + j * strideBytes, wanted[j]!);
      }
    }
    dispose(await session.queue.write(got.memory, firstElement * got.type.sizeBytes, chunk));
  });
}
