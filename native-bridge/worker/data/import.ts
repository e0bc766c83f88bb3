import type { ChunkFiller } from '../../../core/data/chunks';
import { visitFortranOrder } from '../../../core/data/formats/fortran';
import {
  maxNpyHeaderBytes,
  npyElement,
  type NpyHeader,
  npyLaneShape,
  parseNpyHeader,
} from '../../../core/data/formats/npy';
import { checkShape, convertItems, itemOf, laneShape, sameLayout, shapeText } from '../../../core/data/formats/stored';
import { bytesFiller } from '../../../core/data/generate';
import type { DataFormat, DataTarget } from '../../../core/data/source';
import { formatCount } from '../../../core/format';
import { Refusal } from '../../../core/outcome';
import { elementCount, lanesOf, sizeOf } from '../../../core/types/cl-type';
import type { DataFile } from './data-file';
import { readCsv, readPicture } from './decode';

export function readNpyHeader(file: DataFile): NpyHeader {
  const header = parseNpyHeader(file.readStart(maxNpyHeaderBytes));
  const [has, needs] = [file.sizeBytes - header.dataOffset, elementCount(header.shape) * header.item.sizeBytes];
  if (has === needs) return header;
  throw new Refusal(
    `it has ${formatCount(has)} bytes of data, but its header says ${formatCount(needs)}. Save it again, one array to a file.`,
  );
}

/** Reads items in C order from a file in either order. */
function npyReader(file: DataFile, { shape, item, fortranOrder, dataOffset }: NpyHeader) {
  const { sizeBytes } = item;
  if (!fortranOrder || shape.length < 2) {
    return (bytes: Uint8Array, offsetBytes: number) => void file.readInto(bytes, dataOffset + offsetBytes);
  }
  const window = new Uint8Array(Math.ceil(8192 / sizeBytes) * sizeBytes);
  let windowStart = -Infinity;
  return (bytes: Uint8Array, offsetBytes: number) => {
    const first = offsetBytes / sizeBytes;
    visitFortranOrder(shape, first, first + bytes.length / sizeBytes, (fileIndex, index) => {
      const position = dataOffset + fileIndex * sizeBytes;
      if (position < windowStart || position >= windowStart + window.length) {
        file.readInto(window.subarray(0, file.sizeBytes - position), (windowStart = position));
      }
      const [from, to] = [position - windowStart, (index - first) * sizeBytes];
      for (let byte = 0; byte < sizeBytes; byte++) bytes[to + byte] = window[from + byte]!;
    });
  };
}

function npyFiller(file: DataFile, target: DataTarget): ChunkFiller {
  const header = readNpyHeader(file);
  // Complex numbers may fill a buffer of plain floats.
  const isSplit = !header.isRecord && header.item.lanes.length === 2 && lanesOf(target.type).length === 1;
  const halves = { sizeBytes: header.item.sizeBytes / 2, lanes: header.item.lanes.slice(0, 1) };
  const [stored, wanted] = [isSplit ? halves : npyElement(header, target.type), itemOf(target.type)];
  checkShape(npyLaneShape(header), target);
  const read = npyReader(file, header);
  if (sameLayout(stored, wanted)) return (chunk, first) => read(chunk, first * stored.sizeBytes);
  let scratch = new Uint8Array();
  return (chunk, first) => {
    const length = (chunk.length / wanted.sizeBytes) * stored.sizeBytes;
    if (scratch.length < length) scratch = new Uint8Array(length);
    read(scratch.subarray(0, length), first * stored.sizeBytes);
    convertItems(scratch.subarray(0, length), stored, chunk, wanted, first);
  };
}

/** Checks a file against a buffer, and gives its contents as the device holds them. */
export async function fileFiller(file: DataFile, format: DataFormat, target: DataTarget): Promise<ChunkFiller> {
  const { type, shape } = target;
  switch (format) {
    case 'npy':
      return npyFiller(file, target);
    case 'csv': {
      const table = await readCsv(file, type, elementCount(laneShape(target)));
      checkShape(table.shape, target);
      return bytesFiller((await import('../../../core/data/formats/csv')).csvBytes(table, type), type);
    }
    case 'png': {
      const { pictureBytes } = await import('../../../core/data/formats/png');
      return bytesFiller(pictureBytes(await readPicture(file), target), type);
    }
    case 'bin': {
      const needs = sizeOf({ type, shape });
      if (file.sizeBytes === needs) return (chunk, first) => void file.readInto(chunk, first * type.sizeBytes);
      throw new Refusal(
        `it has ${formatCount(file.sizeBytes)} bytes, but ${shapeText(shape)} of ${type.name} needs ${formatCount(needs)}, padding included. Change the shape or the file.`,
      );
    }
  }
}
