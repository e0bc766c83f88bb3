import fc from 'fast-check';
import { expect, test } from 'vitest';
import { evaluate, evaluateInteger, namesIn } from '../../../core/expr/evaluate';
import { Refusal } from '../../../core/outcome';

const vars: Record<string, bigint | number> = { n: 1024n, half: 0.5, big: 2n ** 63n, null: 3 };
const scope = (name: string) => (Object.hasOwn(vars, name) ? vars[name] : undefined);

test.each([
  ['1 + 2 * 3', 7],
  ['n\u00a0*\u202f2', 2048],
  ['n / 3', 1024 / 3],
  ['1 << 2 + 1', 8],
  ['6 & 3 == 3', 0],
  ['-7 % 3', -1],
  ['-7 >> 1', -4],
  ['~0', -1],
  ['n > 1 ?.5 : 2', 0.5],
  ['0 && 1 % 0', 0],
  ['2 || 0', 1],
  ['16u + 1UL + 0x10 + 010 + 0b11', 44],
  ['0xe+1', 15],
  ['0.1f', Math.fround(0.1)],
  ['0x1.8p1', 3],
  ['floorDiv(-7, 2)', -4],
  ['ceilDiv(n, 1000)', 2],
  ['roundUp(1000, 64)', 1024],
  ['min(4, n, half)', 0.5],
  ['round(-2.5)', -3],
  ['null', 3],
  ['nan', NaN],
  ['-inf', -Infinity],
  ['9007199254740993', 9007199254740993n],
  ['1e19', 10n ** 19n],
  ['big * 2 - 1', 2n ** 64n - 1n],
  ['(big + 2) / 2', 2n ** 62n + 1n],
  ['pow(3, 39)', 3n ** 39n],
  ['big + 1 == big', 0],
  ['0xffffffffffffffff >> 60', 15],
])('%s is %s', (source, value) => expect(evaluate(source, scope)).toBe(value));

test.each([
  ['n / 3', 'is not an integer'],
  ['((1 << 60) + 1) / 1024', 'is not an integer'],
  [2 ** 53 + 2, 'past 2^53'],
  ['m', 'm is not a var'],
  ['constructor', 'is not a var'],
  ['toString(1)', 'no function toString'],
  ['n.x', 'not one expression'],
  ['1 2', 'not one expression'],
  ['', 'not one expression'],
  ['2 ** 3', 'Use pow'],
  ['12abc', 'not a number'],
  ['pow(2)', 'takes 2 arguments'],
  ['half & 1', 'not an integer'],
  ['1 << 1e9', 'Cannot shift'],
  ['1 % 0', 'zero'],
  ['-'.repeat(1000) + '1', 'too deeply'],
  ['1+'.repeat(5000) + '1', 'over 4096 characters'],
])('an integer from %.20s is refused', (source, message) => {
  expect(() => evaluateInteger(source, scope)).toThrow(Refusal);
  expect(() => evaluateInteger(source, scope)).toThrow(message);
});

test('names leave out functions and constants', () => {
  expect(namesIn('min(a, b) + a * inf')).toEqual(['a', 'b']);
  expect(namesIn(3)).toEqual([]);
});

test('integer operators agree with bigint at every size', () => {
  const integer = fc
    .tuple(fc.bigInt(-(2n ** 64n), 2n ** 64n), fc.bigInt(0n, 64n))
    .map(([value, shift]) => value >> shift);
  const property = fc.property(integer, integer, (a, b) => {
    const wanted = {
      '+': a + b,
      '-': a - b,
      '*': a * b,
      '&': a & b,
      '|': a | b,
      '^': a ^ b,
      '<': BigInt(a < b),
      ...(b !== 0n && { '%': a % b }),
    };
    for (const [operator, value] of Object.entries(wanted))
      expect(evaluateInteger(`${a} ${operator} ${b}`, scope)).toBe(value);
    if (b > 0n) expect(evaluateInteger(`floorDiv(${a}, ${b})`, scope)).toBe((a - (((a % b) + b) % b)) / b);
  });
  fc.assert(property, { seed: 1, numRuns: 1000 });
});

test('any text gives a value or a refusal', () => {
  const tokens = fc.constantFrom(
    ...'n big 1 0 .5 1e999 0x nan ( ) , ? : + - * / % << >> & ~ ! " [ . pow( roundUp( é'.split(' '),
  );
  const property = fc.property(fc.array(tokens, { maxLength: 8 }), (parts) => {
    try {
      return ['number', 'bigint'].includes(typeof evaluate(parts.join(''), scope));
    } catch (error) {
      return error instanceof Refusal;
    }
  });
  fc.assert(property, { seed: 1, numRuns: 5000 });
});
