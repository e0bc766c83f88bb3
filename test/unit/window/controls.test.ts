import fc from 'fast-check';
import { expect, test } from 'vitest';
import { openingNs } from '../../../core/data/trace';
import { rowWidthProblem } from '../../../core/data/view/picture';
import { secondsOfText, splitAssignment } from '../../../core/form/field-text';
import { isShortcut } from '../../../core/editing/shortcut';
import { buildsSummary } from '../../../core/session/status';
import { targetChoices } from '../../../core/session/target';

const seeded = { seed: 7, numRuns: 500 };

test('a time limit is any number of seconds above zero', () => {
  expect(['45', ' 0.5 ', '90 s', '1e3'].map(secondsOfText)).toEqual([45, 0.5, 90, 1000]);
  for (const text of ['', '0', '-1', '1,5', '2 min', '0x10', '1e999'])
    expect(secondsOfText(text), text).toBeUndefined();
  const seconds = fc.double({ min: Number.MIN_VALUE, noNaN: true, noDefaultInfinity: true });
  fc.assert(
    fc.property(seconds, (value) => secondsOfText(String(value)) === value),
    seeded,
  );
});

test('an assignment splits at its first equals sign', () => {
  expect(splitAssignment('MAX(a, b) (a > b ? a : b)')).toEqual({ name: 'MAX(a, b)', value: '(a > b ? a : b)' });
  expect(splitAssignment('= 4')).toBeUndefined();
  fc.assert(
    fc.property(fc.stringMatching(/^\w+$/), fc.string(), (name, value) => {
      expect(splitAssignment(` ${name} = ${value}`)).toEqual({ name, value: value.trim() });
    }),
    seeded,
  );
});

test('a shortcut takes exactly its modifiers, on any keyboard layout', () => {
  const press = { key: 'b', code: 'KeyB', ctrlKey: true, metaKey: false, altKey: false, shiftKey: false };
  expect(isShortcut('Mod+B', press, false)).toBe(true);
  expect(isShortcut('Mod+B', press, true)).toBe(false);
  expect(isShortcut('Mod+B', { ...press, shiftKey: true }, false)).toBe(false);
  expect(isShortcut('Mod+B', { ...press, key: 'и' }, false)).toBe(true);
});

test('the kernel picker offers each thing to launch once', () => {
  const labels = (...input: Parameters<typeof targetChoices>) => targetChoices(...input).map(({ label }) => label);
  const two = { kernels: ['a', 'b'], launches: ['b', 'big'], launched: ['a'], hasOwnSteps: true };
  expect(labels({}, { kernels: ['a'], launches: [], launched: ['a'], hasOwnSteps: false })).toEqual(['a']);
  expect(labels({}, two)).toEqual(['a', 'big (launch)', 'b']);
  expect(labels({ kernel: 'b' }, two)).toEqual(['Default launch', 'big (launch)', 'a', 'b']);
  expect(labels({ kernel: 'gone' }, { ...two, hasOwnSteps: false })).toEqual(['big (launch)', 'a', 'b', 'gone']);
});

test('a flat buffer folds only into whole rows', () => {
  expect(rowWidthProblem(64, 4096)).toBeUndefined();
  for (const width of [100, 0, -2, 0.5, NaN]) expect(rowWidthProblem(width, 4096)).toBe('The width must divide 4,096.');
});

test('a timeline opens on the work, when reads come long after it', () => {
  const run = (readAtNs: number): any[] => [
    { kind: 'kernel', startNs: 0, durationNs: 1000 },
    { kind: 'read', startNs: readAtNs, durationNs: 10 },
  ];
  expect(openingNs(run(2000))).toBe(2010);
  expect(openingNs(run(50_000))).toBe(1050);
});

test('a device that Stop kept from building is not counted as failing', () => {
  const summary = (...statuses: any[]) => buildsSummary(statuses.map((status) => ({ status })));
  expect(summary('ok', 'build-failed')).toBe('Builds on 1 of 2 devices.');
  expect(summary('ok', 'cancelled', 'cancelled')).toBe('Builds on 1 of 1 device; stopped before 2 more.');
  expect(summary('cancelled', 'cancelled')).toBe('Stopped before any device had built it.');
});
