import { npyLaneShape } from '../../core/data/formats/npy';
import { dataFormatOf } from '../../core/data/source';
import type { DataFileShape } from '../../core/plan/file-shape';
import type { ClType } from '../../core/types/cl-type';
import { withDataFile } from './data-file';
import { readCsv, readNpyHeader } from './import';

/** The buffer's type, where known, settles a picture's channels and what the commas of a CSV mean. */
export async function describeDataFile(path: string, type?: ClType): Promise<DataFileShape> {
  const format = dataFormatOf(path);
  return withDataFile(path, async (file): Promise<DataFileShape> => {
    const { sizeBytes } = file;
    switch (format) {
      case 'npy': {
        const header = readNpyHeader(file);
        const shape = npyLaneShape(header);
        const [scalar, ...others] = new Set(header.item.lanes.map((lane) => lane.scalar));
        return { shape: shape.length > 0 ? shape : [1], scalar: others.length > 0 ? undefined : scalar, sizeBytes };
      }
      case 'csv': {
        const { shape, doubtfulHeading } = await readCsv(file, type);
        return { shape, doubtfulHeading, sizeBytes };
      }
      case 'png': {
        const { decodePicture, pictureShape } = await import('../../core/data/formats/png');
        const picture = decodePicture(file.readAll());
        const scalar = picture.samples instanceof Uint16Array ? 'ushort' : 'uchar';
        return { shape: pictureShape(picture, type), scalar, sizeBytes };
      }
      case 'bin':
        return { shape: [], sizeBytes };
    }
  });
}
