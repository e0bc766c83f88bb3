import { expect, test } from 'vitest';
import { openingNs } from '../../../core/data/trace';

test('a timeline opens on the work, when reads come long after it', () => {
  const run = (readAtNs: number): any[] => [
    { kind: 'kernel', startNs: 0, durationNs: 1000 },
    { kind: 'read', startNs: readAtNs, durationNs: 10 },
  ];
  expect(openingNs(run(2000))).toBe(2010);
  expect(openingNs(run(50_000))).toBe(1050);
});
