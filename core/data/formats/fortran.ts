import { elementCount } from '../../types/cl-type';

/**
 * Visits the items `start` to `end` of an array in C order, giving where each lies in a Fortran-ordered file.
 * Visits move forward through the file in a few sweeps, so that a small window of it is enough.
 */
export function visitFortranOrder(
  shape: readonly number[],
  start: number,
  end: number,
  visit: (fileIndex: number, index: number) => void,
): void {
  const fileStrides = shape.map((_, axis) => elementCount(shape.slice(0, axis)));
  const strides = shape.map((_, axis) => elementCount(shape.slice(axis + 1)));

  /** `rows` steps along `axis`, and every step along the later axes up to `last`. */
  function box(axis: number, rows: number, last: number, fileIndex: number, index: number): void {
    const [fileStride = 1, stride = 1] = [fileStrides[last], strides[last]];
    if (last === axis) {
      for (let row = 0; row < rows; row++) visit(fileIndex + row * fileStride, index + row * stride);
      return;
    }
    for (let step = 0; step < (shape[last] ?? 0); step++) {
      box(axis, rows, last - 1, fileIndex + step * fileStride, index + step * stride);
    }
  }

  function cover(axis: number, from: number, to: number, fileIndex: number): void {
    const [fileStride = 1, stride = 1] = [fileStrides[axis], strides[axis]];
    while (from < to) {
      const row = Math.floor(from / stride);
      const rowInFile = fileIndex + (row % (shape[axis] ?? 1)) * fileStride;
      const wholeRows = from % stride === 0 ? Math.floor((to - from) / stride) : 0;
      const next = Math.min(to, (row + (wholeRows || 1)) * stride);
      if (wholeRows > 0) box(axis, wholeRows, shape.length - 1, rowInFile, from);
      else cover(axis + 1, from, next, rowInFile);
      from = next;
    }
  }

  cover(0, start, end, 0);
}
