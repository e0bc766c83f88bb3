import { expect, test } from 'vitest';
import { createGuesser } from '../../../core/guess/guesser';
import { kernelOf } from './support';

const helpers = `
  typedef struct { float value; float list[4]; global float *link; } Item;
  void put(global float *to, float value) { *to = value; }
  float get(global const float *from) { return from[1]; }
  global float *next(global float *p) { return p + 1; }
  void elsewhere(global float *p);`;

test.each([
  ['b[0] = a[1];', 'r'],
  ['a[0] = b[1];', 'w'],
  ['a[0] += 1;', 'rw'],
  ['(*a)++;', 'rw'],
  ['b[0] = 1;', ''],
  ['if (a != 0 && a) b[0] = sizeof(a[0]);', ''],
  ['b[(int)a[0]] = 1;', 'r'],
  ['put(a + 1, 2);', 'w'],
  ['put(b, get(&a[2]));', 'r'],
  ['global float *p = a + n; p += 2; *p++ = 1;', 'w'],
  ['global float *p; for (p = n + a; n--; p = p + 1) p[0] = 1;', 'w'],
  ['((global float4 *)a)[0].x = 1;', 'w'],
  ['((global float4 *)a)[0][1] = 1;', 'w'],
  ['((global Item *)a)->list[1] = 1;', 'w'],
  ['global float *p = ((global Item *)a)[1].list; p[0] = 1;', 'w'],
  ['vstore4(vload4(0, b), 0, a);', 'w'],
  ['atomic_inc((global int *)a);', 'rw'],
  ['sincos(1.0f, a);', 'w'],
  ['{ float a[2]; a[0] = 1; } b[0] = a[0];', 'r'],
  ['if (0) a[0] = 1;', ''],
  ['a[0] = a[1]; elsewhere(a);', 'rw'],
  ['if (get_global_id(0) < n) a[0] = 1;', 'w'],
  ['if (a) a[0] = 1;', 'w'],
  ['if (n == 2) a[0] = 1;', undefined],
  ['a[1] = 0; if (n) a[0] = 1;', 'w'],
  ['(n ? a : b)[0] = 1;', undefined],
  ['global float *p = a, *q = b, *t = p; p = q; q = t; *p = 1;', undefined],
  ['a = b; a[0] = 1;', undefined],
  ['*next(a) = 1;', undefined],
  ['elsewhere(a);', undefined],
  ['*(global float *)((ulong)a + 4) = 1;', undefined],
  ['Item item; item.link = a; item.link[0] = 1;', undefined],
  ['Item item = { 0, {0}, a }; item.link[0] = 1;', undefined],
  ['global float *both[2] = { a, b }; both[n][0] = 1;', undefined],
  ['global float *p = b; global float **q = &p; *q = a; p[0] = 1;', undefined],
  ['global float *p = a; global float **q = &p; (*q)[0] = 1;', undefined],
  ['asm("st.global.f32 [%0], 0;" :: "l"(a));', undefined],
])('%s', async (body, wanted) => {
  const { model } = await kernelOf(`${helpers} kernel void k(global float *a, global float *b, int n) { ${body} }`);
  const use = createGuesser(model).use('k', 'a');
  expect(use && `${use.reads ? 'r' : ''}${use.writes ? 'w' : ''}`).toBe(wanted);
});

test('nothing is certain without a body', () => {
  expect(createGuesser().use('k', 'a')).toBeUndefined();
});
