import { closeSync, openSync, writeFileSync } from 'node:fs';
import { encodeNpyHeader, packedItem } from '../../../core/data/formats/npy';
import { convertItems, itemOf, sameLayout } from '../../../core/data/formats/stored';
import { type DataFormat, dataFormatOf } from '../../../core/data/source';
import { elementCount, sizeOf } from '../../../core/types/cl-type';
import { fileRefusal } from '../../common/files/errors';
import { reserveFileSpace } from '../../opencl/system';
import type { Transfers } from './transfers';
import type { TypedBuffer } from './typed-buffer';

type Append = (contents: string | Uint8Array) => void;

function writeNpy(target: TypedBuffer, transfers: Transfers, append: Append): Promise<void> {
  const [held, packed] = [itemOf(target.type), packedItem(target.type)];
  append(encodeNpyHeader(target));
  if (sameLayout(held, packed)) return transfers.download(target, append);
  return transfers.download(target, (chunk) => {
    const bytes = new Uint8Array((chunk.length / held.sizeBytes) * packed.sizeBytes);
    convertItems(chunk, held, bytes, packed);
    append(bytes);
  });
}

async function writeCsv(target: TypedBuffer, transfers: Transfers, append: Append): Promise<void> {
  const { csvHeader, csvText } = await import('../../../core/data/formats/csv');
  append(csvHeader(target.type));
  await transfers.download(target, (chunk, first) => append(csvText(chunk, first, target)));
}

async function writePng(target: TypedBuffer, transfers: Transfers, append: Append): Promise<void> {
  const { encodePicture, pictureSize } = await import('../../../core/data/formats/png');
  // Refuses what no PNG can hold before the memory is taken.
  pictureSize(target);
  const bytes = new Uint8Array(sizeOf(target));
  await transfers.download(target, (chunk, first) => bytes.set(chunk, first * target.type.sizeBytes));
  append(encodePicture(bytes, target));
}

const writeRaw = (target: TypedBuffer, transfers: Transfers, append: Append) => transfers.download(target, append);

const writers = { npy: writeNpy, csv: writeCsv, png: writePng, bin: writeRaw };

/** Streams a buffer into a file of the Workbench's, or one that `Contents.receive` gave. */
export async function exportBuffer(
  target: TypedBuffer,
  transfers: Transfers,
  path: string,
  format: DataFormat = dataFormatOf(path),
): Promise<void> {
  const leastBytes = {
    npy: elementCount(target.shape) * packedItem(target.type).sizeBytes,
    bin: sizeOf(target),
    csv: 0,
    png: 0,
  };
  let descriptor: number | undefined;
  try {
    const opened = (descriptor = openSync(path, 'w'));
    reserveFileSpace(opened, leastBytes[format]);
    await writers[format](target, transfers, (contents) => writeFileSync(opened, contents));
  } catch (error) {
    throw fileRefusal('write', path, error);
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}
