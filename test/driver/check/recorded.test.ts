// Check on real devices. The fixtures say in their comments what is to be found.
import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { canHaveIntelRuntime } from '../../../scripts/setup/intel.mjs';
import { intelOnly, rusticlOnly } from '../../drivers';
import { clpad, fixture, jobFor, testDevice } from '../support';

const textOf = (name: string) => readFileSync(fixture(`record/${name}.cl`), 'utf8');
const launch = (kernel = 'k') => ({ kernel, global: [64], local: [32] });
const buffers = {
  a: { shape: [64], init: { range: [0.5, 1] } },
  b: { shape: [64], init: { fill: 0 } },
  u: { shape: [64], init: { fill: 0 } },
};

/** Each comment such as `// data-race: words`, with its line. */
const commentsIn = (name: string) =>
  textOf(name)
    .split('\n')
    .flatMap((text, at) => {
      const [, label, words] = /\S.* \/\/ ([\w-]+): (.*)/.exec(text) ?? [];
      return label ? { label, line: at + 1, message: expect.stringContaining(words) } : [];
    });

const isLocal = !process.env.CLPAD_TEST_DEVICE;
const devices = [[testDevice, {}] as const, ...(isLocal && canHaveIntelRuntime ? [['Intel', intelOnly] as const] : [])];

// It inlines every call, and would take minutes to build the fixtures.
test.runIf(isLocal)('rusticl finds a race between groups and a stray read', async () => {
  const { file } = jobFor(
    'kernel void k(global const float *a, global float *b) {\nb[get_local_id(0)] = a[get_global_id(0) + 1];\n}',
    { buffers: { a: buffers.a, b: buffers.b }, steps: [launch()] },
  );
  const { json } = await clpad(['check', file, '--device', 'llvmpipe', '--json'], { env: rusticlOnly });
  expect(json).toMatchObject({
    device: { platform: 'rusticl' },
    findings: [
      { kind: 'out-of-bounds', count: 1 },
      { kind: 'data-race', count: 32 },
    ],
  });
});

describe.each(devices)('on %s', (device, env) => {
  async function answer(command: string, name: string, pad: object) {
    const { json } = await clpad([command, jobFor(textOf(name), pad).file, '--device', device, '--json'], { env });
    expect(json.notes.filter(({ kind }) => kind === 'emulated')).toEqual([]);
    return json;
  }

  async function expectComments(name: string, pad: object, labelOf = ({ kind }: any) => kind) {
    const { findings, partial, message } = await answer('check', name, pad);
    const found = findings.map((each) => ({ label: labelOf(each), line: each.line, message: each.message }));
    expect(found, message).toEqual(commentsIn(name));
    expect(partial).toBe(false);
    return findings;
  }

  test('stray accesses are named and left out', () => expectComments('strays', { buffers, steps: [launch()] }));

  test('races and unset local memory are found', () => expectComments('races', { buffers, steps: [launch()] }));

  test('barriers that part of a group misses are found', () => {
    const steps = commentsIn('barriers').map(({ label }) => launch(label));
    return expectComments('barriers', { buffers: { b: buffers.b }, steps }, ({ kernel }) => kernel);
  });

  test('coordinates outside an image are found', () => {
    const image = { shape: [8, 8], image: { order: 'RGBA', channelType: 'FLOAT' } };
    return expectComments('images', {
      buffers: { src: { ...image, init: { fill: 1 } }, dst: image },
      steps: [launch()],
    });
  });

  test('a right kernel has no finding, and gives what a run gives', async () => {
    const pad = { buffers, steps: [launch()] };
    const [checked, run] = await Promise.all([answer('check', 'right', pad), answer('run', 'right', pad)]);
    expect(checked, checked.message).toMatchObject({ status: 'ok', findings: [], partial: false });
    expect(checked.buffers).toEqual(run.buffers);
  });
});
