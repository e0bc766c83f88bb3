import { expect, test } from 'vitest';
import { isOwnPad } from '../../../core/pad/owner';

test('a pad belongs to the file that it builds, and not to others with its stem', () => {
  const owners = (pad: string) => ['a.cl', 'a.h', 'a.bak'].filter((name) => isOwnPad(`/p/${name}`, pad));
  expect(owners('{ "sources": ["./a.cl"], "prelude": ["a.h"] }')).toEqual(['a.cl']);
  expect(owners('{ "sources": ["other/a.cl"] }')).toEqual([]);
  expect(owners('{ "sources": ["a.cl"], "half typed')).toEqual(['a.cl']);
  expect(isOwnPad('/p/a.ptx', '{ "binary": "a.ptx" }')).toBe(true);
});
