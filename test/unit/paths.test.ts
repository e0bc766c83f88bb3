import { posix, win32 } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { relativePath, resolvePath } from '../../core/paths';

const seeded = { seed: 7, numRuns: 500 };

const parts = fc.array(fc.constantFrom('a', 'b', 'my dir', 'é'), { minLength: 1, maxLength: 4 });

test.each([
  ['/', posix],
  ['C:\\', win32],
  ['\\\\server\\share\\', win32],
])('paths agree with Node under %s', (root, node) => {
  fc.assert(
    fc.property(parts, parts, (from, to) => {
      const [folder, path] = [node.join(root, ...from), node.join(root, ...to)];
      expect(relativePath(folder, path)).toBe(node.relative(folder, path).replaceAll('\\', '/') || '.');
      expect(resolvePath(folder, relativePath(folder, path))).toBe(path);
    }),
    seeded,
  );
});

test('another drive stays absolute', () => expect(relativePath('C:\\a', 'D:\\a\\k.cl')).toBe('D:\\a\\k.cl'));
