import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { createGuesser } from '../../../core/guess/guesser';
import { editPad } from '../../../core/pad/edit';
import { parsePad } from '../../../core/pad/parse';
import { settleGuesses } from '../../../core/plan/settle';
import { makePlan } from '../../../core/plan/make-plan';
import { numericType } from '../../../core/types/cl-type';
import { readSignatures, signaturesInPtx, writeSignatures } from '../../../core/types/saved-signature';

const device: any = {
  maxGroupSize: 256,
  maxItemSizes: [256, 256, 64],
  localBytes: 4096,
  constantBufferBytes: 65536,
  maxAllocationBytes: 2 ** 30,
  globalBytes: 2 ** 31,
  computeUnits: 4,
  extensions: [],
  languageVersions: [],
  hasImages: true,
};
const pointer = (name: string, isConst = false) => ({
  name,
  type: 'float*',
  kind: 'buffer',
  space: 'global',
  isConst,
  element: numericType('float'),
});
const int = (name: string) => ({ name, type: 'int', kind: 'value', valueType: numericType('int') });
const kernel = (name: string, args: object[], more = {}) => ({
  name,
  args,
  maxGroupSize: 256,
  staticLocalBytes: 0,
  ...more,
});
const scale = kernel('scale', [pointer('x', true), pointer('y'), int('n')]);
const clear = kernel('clear', [pointer('y')]);

const textOf = (settings: object) => JSON.stringify({ version: 1, sources: ['k.cl'], ...settings });
const knownUse = (_: string, arg: string) => ({ reads: arg === 'x', writes: arg === 'y' });

const plan = (settings: object | string, overrides = {}, kernels: any[] = [scale], use: any = knownUse): Promise<any> =>
  makePlan({
    pad: parsePad('k.clpad.json', typeof settings === 'string' ? settings : textOf(settings)),
    overrides,
    kernels,
    device,
    defines: { TILE: '8' },
    guesser: { ...createGuesser(), use },
    mayHaveUnevenGroups: false,
    resolvePath: (path) => `/data/${path}`,
    describeFile: async () => ({ shape: [3, 5], scalar: 'float', sizeBytes: 188 }),
  });
const shapes = ({ plan }: any) => Object.fromEntries(plan.buffers.map(({ name, shape }: any) => [name, shape]));

test('vars, defines and --set feed sizes and the argument of the same name', async () => {
  const settings = {
    vars: { n: 'm * TILE', m: 2 },
    buffers: { x: { shape: ['n'] } },
    steps: [{ global: ['n'], local: ['TILE'] }],
  };
  const [step] = (await plan(settings, { set: { m: '3' } })).plan.commands;
  expect(step).toMatchObject({
    global: [24],
    local: [8],
    args: [{ buffer: 'x' }, { buffer: 'y' }, { bytes: Uint8Array.of(24, 0, 0, 0) }],
  });
});

test('a shape comes from values, a file, or the buffer it is swapped with', async () => {
  expect(
    shapes(await plan({ buffers: { x: { init: { values: [1, 2] } }, y: { expect: { file: 'y.npy' } } } })),
  ).toEqual({ x: [2], y: [3, 5] });
  expect(
    shapes(await plan({ buffers: { x: { shape: [7] } }, steps: [{ global: [1] }, { swap: ['x', 'y'] }] })),
  ).toEqual({ x: [7], y: [7] });
});

test.each([
  [{ vars: { a: 'b', b: 'a' } }, /a depends on itself/],
  [{ steps: [{ global: ['5 / 2'] }] }, /steps\[0\].global\[0\]: .*2\.5/],
  [{ steps: [{ global: [0] }] }, /at least 1/],
  [{ steps: [{ global: [8, 8], local: [8] }] }, /different numbers of dimensions/],
  [{ steps: [{ kernel: 'scal' }] }, /"scal", which is no kernel/],
  [{ steps: [{ args: { m: 1 } }] }, /"m", which is no argument/],
  [{ steps: [{ args: [null, null, 1, 2] }] }, /takes 3 arguments/],
  [{ steps: [{ args: { x: 'input' } }] }, /"input", which is no buffer/],
  [{ steps: [{ args: { n: 2 ** 31 } }] }, /argument n \(int\)/],
  [{ steps: [{ kernel: 'scale', swap: ['x', 'y'] }] }, /both "kernel" and "swap"/],
  [{ steps: [{ after: ['late'] }, { id: 'late' }] }, /does not come earlier/],
  [{ steps: [{ repeat: 1000, steps: [{ repeat: 1000, steps: [{}] }] }] }, /more than 200,000 commands/],
  [{ buffers: { yy: { expect: { fill: 0 } } } }, /"yy", so its "expect" cannot be checked/],
  [{ buffers: { y: { access: 'read' } } }, /scale writes to it/],
  [{ buffers: { x: { shape: [1] }, y: { shape: [2] } }, steps: [{}, { copy: ['x', 'y'] }] }, /cannot be copied/],
])('%j is refused, and still has a form', async (settings, message) => {
  const { problem, form } = await plan(settings);
  expect(problem).toMatchObject({ status: 'invalid-input', message: expect.stringMatching(message) });
  expect(form.steps.length).toBeGreaterThan(0);
});

test.each([
  [{ vars: { n: 10 }, steps: [{ global: ['n'], local: [4] }] }, scale, { global: [12], local: [4] }],
  [{ steps: [{ global: [96, 96], local: [32, 32] }] }, scale, { local: [16, 16] }],
  [{ steps: [{ global: [64], local: [4] }] }, { ...scale, requiredGroupSize: [16, 1, 1] }, { local: [16] }],
])('the fix for %j makes it launch', async (settings, kernel, launch) => {
  const { problem } = await plan(settings, {}, [kernel]);
  expect(problem.status).toBe('launch-failed');
  expect(
    (await plan(editPad(textOf(settings), problem.fixes[0].padEdits), {}, [kernel])).plan.commands[0],
  ).toMatchObject(launch);
});

describe('with several kernels', () => {
  const both = [scale, clear];
  const top = { buffers: { y: { shape: [5], expect: { fill: 1 } } }, steps: [{ kernel: 'scale', global: [5] }] };

  test('the choice is listed', async () =>
    expect((await plan({}, {}, both)).problem.message).toContain('scale, clear'));

  test("each keeps its own launch, untouched by another's", async () => {
    const fresh = await plan(top, { kernel: 'clear' }, both);
    expect(fresh.plan.buffers[0].expect).toBeUndefined();
    const edited = editPad(textOf(top), [...fresh.form.seed, { path: fresh.form.steps[0].global.path, value: [9] }]);
    expect((await plan(edited, { kernel: 'clear' }, both)).plan).toMatchObject({
      commands: [{ global: [9] }],
      buffers: [{ expect: undefined }],
    });
    expect((await plan(edited, {}, both)).plan.commands).toMatchObject([{ kernel: 'scale', global: [5] }]);
  });

  test('a named launch takes what it leaves out from the top level', async () => {
    const settings = {
      vars: { n: 4 },
      buffers: { y: { shape: ['n'] } },
      steps: [{ kernel: 'clear' }],
      launches: { big: { vars: { n: 64 } } },
    };
    expect(shapes(await plan(settings, { launch: 'big' }, both))).toEqual({ y: [64] });
  });
});

test('writing the guesses down changes nothing but their being guesses', async () => {
  const guessed = await plan({});
  const settled = await plan(editPad(textOf({}), settleGuesses(guessed.form)));
  expect(settled.plan).toEqual({
    ...guessed.plan,
    buffers: guessed.plan.buffers.map((buffer: any) => ({ ...buffer, shapeGuessed: false })),
  });
});

describe('on an out-of-order queue', () => {
  const unordered = (steps: object[], use?: any) => plan({ queue: 'out-of-order', steps }, {}, [scale], use);

  test('a write that is only assumed is a note', async () => {
    expect((await unordered([{}, {}], () => undefined)).plan).toMatchObject({
      findings: [],
      notes: [{ kind: 'assumed-write', buffer: 'y' }],
    });
  });

  test("a loop's turns are ordered by naming a step of the turn before", async () => {
    const loop = (after: string[]) =>
      unordered([{ repeat: 20_000, steps: [{ id: 'turn', after }, { swap: ['x', 'y'] }] }]);
    expect((await loop(['turn'])).plan.findings).toEqual([]);
    expect((await loop([])).plan.findings).toMatchObject([{ buffer: 'y' }, { buffer: 'x' }]);
  });

  test('there is a finding exactly when two steps conflict with no path between them', async () => {
    const name = fc.constantFrom('a', 'b', 'c', 'd');
    const graphs = fc.array(fc.record({ x: name, y: name, after: fc.array(fc.nat(5), { maxLength: 3 }) }), {
      minLength: 1,
      maxLength: 6,
    });
    await fc.assert(
      fc.asyncProperty(graphs, async (nodes) => {
        const waits = nodes.map(({ after }, index) => after.filter((other) => other < index));
        const follows = (later: number, earlier: number): boolean =>
          waits[later].some((each) => each === earlier || follows(each, earlier));
        const conflicts = nodes.some((b, j) =>
          nodes.slice(0, j).some((a, i) => (a.y === b.y || a.y === b.x || a.x === b.y) && !follows(j, i)),
        );
        const steps = nodes.map(({ x, y }, index) => ({
          id: String(index),
          after: waits[index].map(String),
          args: { x, y },
        }));
        const planned = await plan({ queue: 'out-of-order', buffers: { a: {}, b: {}, c: {}, d: {} }, steps });
        expect(planned.plan.findings.length > 0).toBe(conflicts);
      }),
      { seed: 7, numRuns: 300 },
    );
  });
});

test('signatures survive a save, and damaged ones are refused', () => {
  expect(readSignatures(writeSignatures([scale as any]))).toEqual([{ name: 'scale', args: scale.args }]);
  const short = { ...int('n'), valueType: { ...numericType('int'), sizeBytes: 1 } };
  expect(() => readSignatures(writeSignatures([kernel('k', [short]) as any]))).toThrow(/damaged/);
});

test('PTX alone gives the kinds of its parameters', () => {
  const ptx =
    '.entry k(\n.param .u64 .ptr .global .align 4 k_param_0, // x, y\n.param .f32 k_param_1,\n.param .align 8 .b8 k_param_2[16]\n)';
  expect(signaturesInPtx(ptx)[0].args).toMatchObject([
    { kind: 'buffer' },
    { type: 'float' },
    { valueType: { sizeBytes: 16 } },
  ]);
});

test('--set says when it leaves an argument as it is, and offers only names that it can set', async () => {
  const fixed = await plan({ vars: { n: 1 }, steps: [{ args: { n: 7 } }] }, { set: { n: '3' } });
  expect(fixed.plan.notes).toMatchObject([{ kind: 'not-set' }]);
  const other = await plan({}, { kernel: 'clear', set: { n: '3' } }, [scale, clear]);
  expect(other.problem.message).toMatch(/There are none/);
  expect((await plan({}, { set: { x: '3' } })).problem.message).toMatch(/x \(float\*\) can be set only in the pad/);
});

test('empty loops count towards the limit on commands', async () => {
  const loop = (name: string, steps: object[]) => ({ repeat: 1e5, var: name, steps });
  expect((await plan({ steps: [loop('a', [loop('b', [])])] })).problem.message).toMatch(/more than 200,000/);
});
