import { evaluateInteger } from '../../expr/evaluate';
import { formatCount } from '../../format';
import { Refusal } from '../../outcome';
import { elementCount } from '../../types/cl-type';

export const coordinatesOf = (index: number, shape: readonly number[]) =>
  shape.map((extent, axis) => Math.floor(index / elementCount(shape.slice(axis + 1))) % extent);

/** Such as `[2, 7]`. */
export const positionText = (index: number, shape: readonly number[]) => `[${coordinatesOf(index, shape).join(', ')}]`;

/** An index, or one coordinate for each dimension. Each is an expression, and a negative one counts from the end. */
export function parsePosition(text: string, shape: readonly number[]): number {
  const plain = text.trim().replace(/^\[(.*)\]$/, '$1');
  const parts = plain.split(',');
  const isGroupedNumber = parts.length !== shape.length && /^\d{1,3}(,\d{3})+$/.test(plain);
  const terms = isGroupedNumber ? [parts.join('')] : parts;
  const extents = terms.length === 1 ? [elementCount(shape)] : shape;
  if (terms.length !== extents.length)
    throw new Refusal(`Give one index${shape.length > 1 ? `, or ${shape.length} coordinates` : ''}.`);
  return extents.reduce((index, extent, axis) => {
    const value = Number(evaluateInteger(terms[axis] ?? '', () => undefined));
    if (value >= extent || value < -extent)
      throw new Refusal(`${value} is outside the buffer. Use 0 to ${formatCount(extent - 1)}.`);
    return index * extent + (value < 0 ? value + extent : value);
  }, 0);
}
