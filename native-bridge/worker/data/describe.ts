import { npyElement, npyLaneShape } from '../../../core/data/formats/npy';
import { type DataFormat, dataFormatOf } from '../../../core/data/source';
import type { DataFileShape } from '../../../core/plan/file-shape';
import { Recent } from '../../../core/recent';
import type { ClType } from '../../../core/types/cl-type';
import { type DataFile, withDataFile } from './data-file';
import { readCsv, readPicture } from './decode';
import { readNpyHeader } from './import';

/** Every edit plans the run again, and must not decode its files again. */
const described = new Recent<string, DataFileShape>(256);

async function describe(file: DataFile, format: DataFormat, type?: ClType): Promise<DataFileShape> {
  const { sizeBytes } = file;
  switch (format) {
    case 'npy': {
      const header = readNpyHeader(file);
      // Fields that do not match the type are a better reason to refuse than the count of values that follows from them.
      if (header.isRecord && type?.kind === 'struct') npyElement(header, type);
      const shape = npyLaneShape(header);
      const [scalar, ...others] = new Set(header.item.lanes.map((lane) => lane.scalar));
      return { shape: shape.length > 0 ? shape : [1], scalar: others.length > 0 ? undefined : scalar, sizeBytes };
    }
    case 'csv': {
      const { shape, doubtfulHeading, doubtfulRow } = await readCsv(file, type);
      return { shape, doubtfulHeading, doubtfulRow, sizeBytes };
    }
    case 'png': {
      const { pictureShape } = await import('../../../core/data/formats/png');
      const picture = await readPicture(file);
      const scalar = picture.samples instanceof Uint16Array ? 'ushort' : 'uchar';
      return { shape: pictureShape(picture, type), scalar, sizeBytes, isPicture: true };
    }
    case 'bin':
      return { shape: [], sizeBytes };
  }
}

/** The buffer's type, where known, settles a picture's channels and what the commas of a CSV mean. */
export async function describeDataFile(path: string, type?: ClType, digest?: string): Promise<DataFileShape> {
  const format = dataFormatOf(path);
  const read = () => withDataFile({ path, digest }, (file) => describe(file, format, type));
  if (digest === undefined) return read();
  const key = JSON.stringify([digest, format, type]);
  return described.get(key) ?? described.set(key, await read());
}
