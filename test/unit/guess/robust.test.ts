import fc from 'fast-check';
import { expect, test } from 'vitest';
import { cases } from './kernels';
import { guessFor } from './support';

const isSize = (value: number) => Number.isSafeInteger(value) && value > 0;

function expectLaunchable({ global, local, init, ...args }) {
  expect(global.every(isSize)).toBe(true);
  if (local) expect(local.every((size, axis) => isSize(size) && global[axis] % size === 0)).toBe(true);
  for (const name of Object.keys(init)) if (init[name]) expect(args[name].every(isSize)).toBe(true);
}

const { expression, statement } = fc.letrec((tie) => ({
  expression: fc.oneof(
    { maxDepth: 4 },
    fc.constantFrom(
      'i',
      'j',
      'n',
      'u',
      'x',
      '0',
      '1',
      '-3',
      '64',
      '0xffffffffu',
      '0.5f',
      'get_local_id(0)',
      'get_group_id(1)',
    ),
    fc
      .tuple(tie('expression'), fc.constantFrom(...'+ - * / % << >> & | ^ < == && ||'.split(' ')), tie('expression'))
      .map((parts) => `(${parts.join(' ')})`),
    fc
      .tuple(fc.constantFrom('min', 'max', 'pow', 'abs', 'log', 'vload4'), tie('expression'), tie('expression'))
      .map(([f, a, b]) => `${f}(${a}, ${b})`),
    tie('expression').map((index) => `a[(int)${index}]`),
  ),
  statement: fc.oneof(
    { maxDepth: 4 },
    fc
      .tuple(fc.constantFrom('i =', 'j +=', 'u *=', 'a +=', 'b[i] =', 'b[j] +='), tie('expression'))
      .map((parts) => `${parts.join(' ')};`),
    fc.constantFrom('break;', 'continue;', 'return;', 'goto end;'),
    fc
      .tuple(fc.constantFrom('if', 'while', 'switch'), tie('expression'), tie('statement'), tie('statement'))
      .map(([word, test, a, b]) => `${word} (${test}) { ${a} ${b} }`),
    fc.tuple(tie('expression'), tie('statement')).map(([end, body]) => `for (j = 0; j < ${end}; j++) ${body}`),
  ),
}));

test('any body gets a launch that can be planned', async () => {
  const property = fc.asyncProperty(statement, expression, async (body, index) => {
    const source = `kernel void k(global int *a, global float *b, int n, uint u, float x) {
      int i = get_global_id(0), j = 0; ${body} b[(int)${index}] = 1; end:; }`;
    expectLaunchable(await guessFor(source));
  });
  await fc.assert(property, { seed: 4, numRuns: 150 });
});

test('any size that the user gives a buffer is kept, and the launch can be planned', async () => {
  const names = ['saxpy', 'unguarded', 'reduction', 'convolution', 'vectors', 'stencil', 'tiled'];
  const shapes = fc.array(fc.integer({ min: 1, max: 700 }), { minLength: 1, maxLength: 3 });
  const property = fc.asyncProperty(fc.constantFrom(...names), shapes, async (name, shape) => {
    const [, buffer] = /\(.*?\*(\w+)/.exec(cases[name].source.slice(cases[name].source.indexOf('kernel')));
    const guess = await guessFor(cases[name].source, { shapes: { [buffer]: shape } });
    expect(guess[buffer]).toEqual(shape);
    expectLaunchable(guess);
  });
  await fc.assert(property, { seed: 4, numRuns: 100 });
});
