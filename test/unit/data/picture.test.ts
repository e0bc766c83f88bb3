import { expect, test } from 'vitest';
import { rowWidthProblem } from '../../../core/data/view/picture';

test('a flat buffer folds only into whole rows', () => {
  expect(rowWidthProblem(64, 4096)).toBeUndefined();
  for (const width of [100, 0, -2, 0.5, NaN]) expect(rowWidthProblem(width, 4096)).toBe('The width must divide 4,096.');
});
