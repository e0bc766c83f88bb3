import { withLastAsLanes } from '../../core/data/columns';
import { positionText } from '../../core/data/view/position';
import { elementText } from '../../core/data/view/table';
import { pagesInput, readPages, useRead } from './reads';
import type { Shown } from './store';

/** An element's exact value, such as `c[2, 7] = 0.5`. With `channels`, that many scalars are the lanes of one pixel. */
export function useElementText(shown: Shown, index: number | undefined, channels?: number): string | undefined {
  const count = channels ?? 1;
  const { last } = useRead(
    readPages,
    index === undefined ? undefined : pagesInput(shown, { start: index * count, count }),
  );
  if (index === undefined || !last) return undefined;
  const { type, shape } = withLastAsLanes(shown.target, channels);
  const position = positionText(last.input.place.start / count, shape);
  return `${shown.numbers.buffer}${position} = ${elementText(last, type)}`;
}
