import { randomUUID } from 'node:crypto';
import {
  accessSync,
  closeSync,
  constants,
  fchmodSync,
  mkdirSync,
  openSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { encodeNpyHeader, packedItem } from '../../../core/data/formats/npy';
import { convertItems, itemOf, sameLayout } from '../../../core/data/formats/stored';
import { dataFormatOf } from '../../../core/data/source';
import { elementCount, sizeOf } from '../../../core/types/cl-type';
import { fileRefusal } from '../../common/files/errors';
import { reserveFileSpace } from '../../opencl/system';
import type { Transfers } from './transfers';
import type { TypedBuffer } from './typed-buffer';

type Append = (contents: string | Uint8Array) => void;

/** Like `saveFile`, for contents too large to hold: write-file-atomic takes only one block. */
async function saveInPieces(path: string, leastBytes: number, write: (append: Append) => Promise<void>): Promise<void> {
  let temporary: string | undefined;
  try {
    mkdirSync(dirname(path), { recursive: true });
    const old = statSync(path, { throwIfNoEntry: false });
    if (old) accessSync(path, constants.W_OK);
    const destination = old ? realpathSync(path) : path;
    const name = join(dirname(destination), `.clpad-${randomUUID()}.part`);
    const descriptor = openSync(name, 'wx');
    temporary = name;
    try {
      if (old) fchmodSync(descriptor, old.mode);
      reserveFileSpace(descriptor, leastBytes);
      await write((contents) => writeFileSync(descriptor, contents));
    } finally {
      closeSync(descriptor);
    }
    renameSync(temporary, destination);
  } catch (error) {
    if (temporary) rmSync(temporary, { force: true });
    throw fileRefusal('write', path, error);
  }
}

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

/** The path's extension picks the format. A failure leaves any old file as it was. */
export async function exportBuffer(target: TypedBuffer, transfers: Transfers, path: string): Promise<void> {
  const format = dataFormatOf(path);
  const leastBytes = {
    npy: elementCount(target.shape) * packedItem(target.type).sizeBytes,
    bin: sizeOf(target),
    csv: 0,
    png: 0,
  };
  await saveInPieces(path, leastBytes[format], (append) => writers[format](target, transfers, append));
}
