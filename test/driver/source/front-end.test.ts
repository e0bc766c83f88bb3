import fc from 'fast-check';
import { expect, test } from 'vitest';
import { buildUnit } from '../../../core/source/build-model';
import { tokensOf } from '../../../core/source/lex';
import { preprocess } from '../../../core/source/preprocess';
import { compareWithCompiler } from '../../front-end/compare';
import { unitOf } from '../../unit/source/support';
import { examples } from '../examples';
import { fixture, headOf, isNvidia, jobFor, testDevice, useWorkbench } from '../support';

const workbench = useWorkbench();

const programs = [
  { file: fixture('front-end/syntax.cl'), kernels: 2 },
  { file: fixture('front-end/layout.cl'), kernels: 1 },
  ...examples.map(({ id, file }) => ({ file, kernels: Number(['blur', 'linking', 'reduction'].includes(id)) })),
];

test.each(programs)('the compiler agrees about $file', async ({ file, kernels }) => {
  const result = await compareWithCompiler(workbench, { file, device: testDevice, explicit: true }, kernels);
  // NVIDIA's old clang leaves `private` off the elements of an array parameter, which changes nothing.
  const disagreements = isNvidia && file.endsWith('syntax.cl') ? [expect.stringContaining('values is not')] : [];
  expect(result).toMatchObject({ disagreements, untyped: [], unknown: [], same: kernels });
  expect(result.typed).toBeGreaterThan(5);
});

const integers = `0 1 2 7 31 33 64 255 2147483647 2147483648 4294967295 0x7fffffff 0x80000000 0xffffffffffffffff 017
  1u 5u 3L 9UL 16777217 'a' '\\377'`.split(/\s+/);
const operators = '+ - * / % << >> & | ^ && || < <= > >= == !='.split(' ');

function expressions(leaves: string[], prefixes: string[], infixes: string[]) {
  return fc.letrec((tie) => ({
    any: fc.oneof(
      { maxDepth: 4, depthSize: 'max' },
      fc.constantFrom(...leaves),
      fc.tuple(fc.constantFrom(...prefixes), tie('any')).map(([prefix, a]) => `${prefix}(${a})`),
      {
        weight: 3,
        arbitrary: fc.tuple(tie('any'), fc.constantFrom(...infixes), tie('any')).map((all) => `(${all.join(' ')})`),
      },
      fc.tuple(tie('any'), tie('any'), tie('any')).map(([a, b, c]) => `(!${a} ? ${b} : ${c})`),
    ),
  })).any as fc.Arbitrary<string>;
}

/** The device's answers to some tests, as those that came out false. */
async function failing(tests: string[], before = '') {
  const lines = tests.map((each, index) => `if (!(${each})) out[count++ & 15] = ${index + 1};`);
  const source = `#pragma OPENCL FP_CONTRACT OFF\n${before}\nkernel void k(global int *out) {\nint count = 0;\n${lines.join('\n')}\n}`;
  const pad = { options: '-w', buffers: { out: { type: 'int', shape: [16] } } };
  const head = headOf(await workbench.run(jobFor(source, pad, { overrides: { global: ['1'] } })));
  return head.flatMap((index) => tests[Number(index) - 1] ?? []);
}

test('constants have the value and the type that the device gives them', async () => {
  const casts = 'char uchar short ushort int uint long ulong bool'.split(' ').map((type) => `(${type})`);
  const floats = ['0.1f', '3.0f', '0x1.8p3f', '1e10f', '0.1', '2.5', 'M_PI_F', 'FLT_EPSILON', '7', '16777217', '3UL'];
  const texts = [
    ...fc.sample(expressions([...integers, 'INT_MIN', 'sizeof(float3)'], ['-', '~', '!', '+', ...casts], operators), {
      seed: 1,
      numRuns: 600,
    }),
    ...fc.sample(expressions(floats, ['-', '!', '(float)', '(double)', '(long)'], ['+', '-', '*', '<', '==']), {
      seed: 2,
      numRuns: 300,
    }),
  ];
  const unit = buildUnit(unitOf(''));
  const tests = texts.flatMap((text) => {
    const expression = unit.parseExpression(tokensOf(text));
    const [{ value } = {} as any, type] = [unit.constantOf(expression), unit.typeOf(expression) as any];
    // A division by zero has no value, and an overflow of a float no literal.
    if (value === undefined || !Number.isFinite(Number(value))) return [];
    const equal =
      typeof value === 'bigint'
        ? `(ulong)(${text}) == ${BigInt.asUintN(64, value)}UL`
        : `(${text}) == ${value.toExponential()}`;
    return `${equal} && __builtin_types_compatible_p(__typeof__(${text}), ${type.name})`;
  });
  expect(tests.length).toBeGreaterThan(700);
  expect(await failing(tests)).toEqual([]);
});

test('#if takes the branch that the compiler takes', async () => {
  // Compilers refuse a division by zero, and differ over a shift by 64 or more.
  const safe = operators.filter((operator) => !/^([/%]|<<|>>)$/.test(operator));
  const texts = fc.sample(expressions([...integers, '(-7 / 2)', '(1 << 40)', '(-8 >> 1u)'], ['-', '~', '!'], safe), {
    seed: 3,
    numRuns: 400,
  });
  const defines = texts
    .map((text, index) => `#if ${text}\n#define T${index} 1\n#else\n#define T${index} 0\n#endif\n`)
    .join('');
  const { macros } = preprocess(unitOf(defines));
  const tests = texts.map((text, index) => `T${index} == ${macros.get(`T${index}`).body[0].text} /* ${text} */`);
  expect(await failing(tests, defines)).toEqual([]);
});
