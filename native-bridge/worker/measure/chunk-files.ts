import { closeSync, openSync, readSync, writeFileSync } from 'node:fs';
import { type Column, columnsOf } from '../../../core/data/columns';
import { isFloat } from '../../../core/data/scalar';
import type { ClType } from '../../../core/types/cl-type';
import { fileRefusal } from '../../common/files/errors';

export const floatColumns = (chunk: Uint8Array, type: ClType): Column[] =>
  columnsOf({ type, shape: [chunk.length / type.sizeBytes] }).filter(({ scalar }) => isFloat(scalar));

/** One of the Workbench's scratch files, read or written from its start, a chunk at a time. */
export class ChunkFile implements Disposable {
  private readonly descriptor: number;

  constructor(
    private readonly path: string,
    private readonly mode: 'read' | 'write',
  ) {
    this.descriptor = this.refusing(() => openSync(path, mode === 'read' ? 'r' : 'w'));
  }

  read<Chunk extends NodeJS.ArrayBufferView>(into: Chunk): Chunk {
    this.refusing(() => readSync(this.descriptor, into));
    return into;
  }

  write(chunk: NodeJS.ArrayBufferView): void {
    this.refusing(() => writeFileSync(this.descriptor, chunk));
  }

  [Symbol.dispose](): void {
    closeSync(this.descriptor);
  }

  private refusing<T>(work: () => T): T {
    try {
      return work();
    } catch (error) {
      throw fileRefusal(this.mode, this.path, error);
    }
  }
}
