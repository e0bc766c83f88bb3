import { resolve } from 'node:path';
import { Recent } from '../../../core/recent';
import { checkSize, isFile, readBounded } from '../files/read';
import { decodeText } from '../files/text';

// Bytes are compared, not dates, which can miss a change. An unchanged file gives the same string, which is
// what makes later caches cheap.
const decoded = new Recent<string, { bytes: Buffer; text: string }>(512);

/** The files of one job: the editor's text where there is any, and otherwise the disk's. */
export class Texts {
  private readonly unsaved: Map<string, string>;

  constructor(unsaved: Record<string, string> = {}) {
    this.unsaved = new Map(Object.entries(unsaved).map(([path, text]) => [resolve(path), text]));
  }

  has(path: string): boolean {
    return this.unsaved.has(path) || isFile(path);
  }

  edited(path: string): string | undefined {
    return this.unsaved.get(path);
  }

  read(path: string, limitBytes: number): string {
    const edited = this.edited(path);
    if (edited !== undefined) {
      checkSize(path, edited.length, limitBytes);
      return edited;
    }
    const bytes = readBounded(path, limitBytes);
    const known = decoded.get(path);
    return (known?.bytes.equals(bytes) ? known : decoded.set(path, { bytes, text: decodeText(bytes) })).text;
  }
}
