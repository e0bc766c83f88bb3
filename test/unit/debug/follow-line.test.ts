import { expect, test } from 'vitest';
import { followLines } from '../../../core/debug/follow-line';

const text = (letters: string) => Array.from(letters).join('\n');

test.each([
  ['a line above an edit stays', 'abcd', 'abxcd', 2, 2],
  ['a line below one moves', 'abcd', 'abxcd', 3, 4],
  ['an edited line stays', 'abcd', 'abxd', 3, 3],
  ['a line between two edits is found by its text', 'abcd', 'xyabcz', 3, 5],
  ['an edited line follows the one above it', 'abcd', 'xabyd', 3, 4],
  ['a removed line gives way to the next', 'abcd', 'abd', 3, 3],
])('%s', (_, before, after, line, wanted) => expect(followLines(text(before), text(after)).nearest(line)).toBe(wanted));
