// Formats that must be decoded whole. A run asks first for a file's shape and then for its data, so what was decoded
// stays for as long as the garbage collector leaves it.
import type { CsvTable } from '../../../core/data/formats/csv';
import type { Picture } from '../../../core/data/formats/png';
import { Recent } from '../../../core/recent';
import type { ClType } from '../../../core/types/cl-type';
import { decodeText } from '../../common/files/text';
import type { DataFile } from './data-file';

const keptFiles = 16;
const tables = new Recent<string, WeakRef<CsvTable>>(keptFiles);
const pictures = new Recent<string, WeakRef<Picture>>(keptFiles);

export async function readCsv(file: DataFile, type?: ClType, valueCount?: number): Promise<CsvTable> {
  const key = JSON.stringify([file.stamp, type]);
  const known = tables.get(key)?.deref();
  if (known && known.values.length === valueCount) return known;
  const { parseCsv } = await import('../../../core/data/formats/csv');
  const table = parseCsv(decodeText(file.readAll()), { valueCount, type });
  tables.set(key, new WeakRef(table));
  return table;
}

export async function readPicture(file: DataFile): Promise<Picture> {
  const { decodePicture } = await import('../../../core/data/formats/png');
  const picture = pictures.get(file.stamp)?.deref() ?? decodePicture(file.readAll());
  pictures.set(file.stamp, new WeakRef(picture));
  return picture;
}
