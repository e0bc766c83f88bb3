import type { BufferResult } from '../../run/report';
import { elementCount } from '../../types/cl-type';
import { pictureLayout } from './picture';

export type Viewer = 'table' | 'plot' | 'image' | 'histogram';

export function suitedViewer({ layout: type, shape, image }: BufferResult): Viewer {
  if (image && shape.length > 1) return 'image';
  if (type.kind !== 'numeric' || elementCount(shape) <= 256) return 'table';
  if (shape.filter((extent) => extent > 1).length === 1) return 'plot';
  const { width, height } = pictureLayout({ type, shape });
  return Math.min(width, height) >= 8 ? 'image' : 'table';
}

/** A wrong result first, and then an output. */
export function mostTellingBuffer(buffers: Record<string, BufferResult>): string | undefined {
  const interest = ({ comparison, written }: BufferResult) =>
    comparison ? (comparison.passed ? 2 : 3) : Number(written);
  return Object.entries(buffers).toSorted(([, a], [, b]) => interest(b) - interest(a))[0]?.[0];
}
