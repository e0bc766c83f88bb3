import { expect, test } from 'vitest';
import { findStackOverflow } from '../../../core/run/private-memory';
import { usesProgramVariables } from '../../../core/run/program-variables';
import { loadModel } from '../../../native-bridge/common/source/load-model';
import { unitOf } from '../source/support';

const modelOf = (before: string, body: string) => loadModel([unitOf(`${before}\nkernel void k(void) { ${body} }`)]);

test.each([
  ['int n;', '', true],
  ['typedef int Row[4]; global Row rows[2];', '', true],
  ['constant char *global name;', '', true],
  ['void f(void) { static float sum; }', 'f();', true],
  ['void f(void) { static float sum; }', '', false],
  ['constant int t[2] = { 1, 2 }; const global int c = 1; const sampler_t s = 0; int f(int); enum { A };', '', false],
  ['', 'static constant int c = 1; local int l; global int *p;', false],
])('whether "%s" and "%s" keep state: %s', async (before, body, keeps) => {
  expect(usesProgramVariables(await modelOf(before, body), ['k'])).toBe(keeps);
});

test.each([
  ['float a[2048]; barrier(1);', [1024], true, /8 KiB of private memory × 1,024 .* or 8 MiB\. That overflows.* 512 or/],
  ['Big b; wait();', undefined, true, /× up to 4,096 work-items/],
  ['float a[2048];', [1024], false, /overflows/],
  ['char a[sizeof(Big) * 2048];', [1], true, /8 MiB of private memory in each work-item.*to a buffer/],
  ['float a[2048]; barrier(1);', [512], undefined, undefined],
  ['local float a[2048]; constant Big b = {}; typedef int T[9999]; barrier(1);', [4096], undefined, undefined],
])('the stack, for %s in groups of %j', async (body, local, isLikely, message) => {
  const model = await modelOf('typedef struct { float4 v[256]; } Big; void wait(void) { barrier(1); }', body);
  const plan: any = { commands: [{ kind: 'launch', kernel: 'k', global: [8192], local }] };
  const found = findStackOverflow(model, plan, 2 ** 23, 4096);
  expect([found?.isLikely, found?.note.message]).toEqual([isLikely, message && expect.stringMatching(message)]);
});
