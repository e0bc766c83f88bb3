import { npyLaneShape } from '../../core/data/formats/npy';
import { dataFormatOf } from '../../core/data/source';
import type { ClType, ScalarName } from '../../core/types/cl-type';
import { withDataFile } from './data-file';
import { readCsv, readNpyHeader } from './import';

export interface DataFileDescription {
  /** In lanes, such as [height, width, 4] for an RGBA picture. Empty for raw bytes. */
  shape: number[];
  /** Missing when the file has no type, or several. */
  scalar?: ScalarName;
  sizeBytes: number;
}

/** The buffer's type, where known, settles a picture's channels and what the commas of a CSV mean. */
export async function describeDataFile(path: string, type?: ClType): Promise<DataFileDescription> {
  const format = dataFormatOf(path);
  return withDataFile(path, async (file): Promise<DataFileDescription> => {
    const { sizeBytes } = file;
    switch (format) {
      case 'npy': {
        const header = readNpyHeader(file);
        const shape = npyLaneShape(header);
        const [scalar, ...others] = new Set(header.item.lanes.map((lane) => lane.scalar));
        return { shape: shape.length > 0 ? shape : [1], scalar: others.length > 0 ? undefined : scalar, sizeBytes };
      }
      case 'csv':
        return { shape: (await readCsv(file, type)).shape, sizeBytes };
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
