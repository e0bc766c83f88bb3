import fc from 'fast-check';
import { expect, test } from 'vitest';
import {
  listOfText,
  numberOfText,
  secondsOfText,
  sliderRange,
  splitAssignment,
  textOfValue,
  valueOfText,
} from '../../../core/form/field-text';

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

test('numbers that JSON would change stay text', () => {
  expect(['12', '1e-3', '9007199254740993', '0x10', '010', '-0', '1e999', 'n / 2'].map(numberOfText)).toEqual([
    12,
    0.001,
    '9007199254740993',
    '0x10',
    '010',
    '-0',
    '1e999',
    'n / 2',
  ]);
  expect(valueOfText('{"id": 18446744073709551615, "at": [1, "n"]}')).toEqual({
    id: '18446744073709551615',
    at: [1, 'n'],
  });
  expect(listOfText('roundUp(n, 16), 8,')).toEqual(['roundUp(n, 16)', 8]);
});

test('what is shown reads back as itself, and no text throws', () => {
  const number = fc.oneof(
    fc.integer(),
    fc.double({ min: 1e-30, max: 1e9, noNaN: true }),
    fc.constantFrom('n', 'min(a, b)', 'nan'),
  );
  const value = fc.oneof(number, fc.array(number, { minLength: 2 }), fc.record({ x: number, y: fc.array(number) }));
  fc.assert(
    fc.property(value, (shown) => {
      expect(valueOfText(textOfValue(shown))).toEqual(shown);
    }),
    seeded,
  );
  fc.assert(
    fc.property(fc.string(), (typed) => valueOfText(typed) !== undefined),
    seeded,
  );
});

test("a slider's range holds its value", () => {
  const values = fc.oneof(
    fc.integer().map((value) => [value, true] as const),
    fc.float({ noNaN: true, noDefaultInfinity: true }).map((value) => [value, false] as const),
  );
  fc.assert(
    fc.property(values, ([value, isInteger]) => {
      const { min, max, step } = sliderRange(value, isInteger);
      return min <= value && value <= max && step > 0 && (!isInteger || (value - min) % step === 0);
    }),
    seeded,
  );
});
