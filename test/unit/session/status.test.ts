import { expect, test } from 'vitest';
import { buildsSummary } from '../../../core/session/status';

test('a device that Stop kept from building is not counted as failing', () => {
  const summary = (...statuses: any[]) => buildsSummary(statuses.map((status) => ({ status })));
  expect(summary('ok', 'build-failed')).toBe('Builds on 1 of 2 devices.');
  expect(summary('ok', 'cancelled', 'cancelled')).toBe('Builds on 1 of 1 device; stopped before 2 more.');
  expect(summary('cancelled', 'cancelled')).toBe('Stopped before any device had built it.');
});
