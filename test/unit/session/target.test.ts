import { expect, test } from 'vitest';
import { targetChoices } from '../../../core/session/target';

test('the kernel picker offers each thing to launch once', () => {
  const labels = (...input: Parameters<typeof targetChoices>) => targetChoices(...input).map(({ label }) => label);
  const two = { kernels: ['a', 'b'], launches: ['b', 'big'], launched: ['a'], hasOwnSteps: true };
  expect(labels({}, { kernels: ['a'], launches: [], launched: ['a'], hasOwnSteps: false })).toEqual(['a']);
  expect(labels({}, two)).toEqual(['a', 'big (launch)', 'b']);
  expect(labels({ kernel: 'b' }, two)).toEqual(['Default launch', 'big (launch)', 'a', 'b']);
  expect(labels({ kernel: 'gone' }, { ...two, hasOwnSteps: false })).toEqual(['big (launch)', 'a', 'b', 'gone']);
});
