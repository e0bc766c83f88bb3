import { expect, test, vi } from 'vitest';
import { dataRules } from '../../../core/guess/data-rules';
import { roleRules } from '../../../core/guess/role-rules';
import { givenKernels } from './given-kernels';
import { cases } from './kernels';
import { launchFor, sourceOf } from './support';

test('every rule decides something in a golden launch, so that a change to it shows', async () => {
  const spies = [...roleRules, ...dataRules].map((rule) => [rule.name, vi.spyOn(rule as any, 'applies')] as const);
  for (const name of Object.keys({ ...cases, ...givenKernels })) await launchFor(sourceOf(name));
  const unused = spies.filter(([, spy]) => !spy.mock.results.some(({ value }) => value));
  expect(unused.map(([name]) => name)).toEqual([]);
});
