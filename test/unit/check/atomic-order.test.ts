import { expect, test } from 'vitest';
import { atomicOrderOf } from '../../../core/check/atomic-order';
import { loadModel } from '../../../native-bridge/common/source/load-model';
import { unitOf } from '../source/support';

const helpers = `void lock(global int *m) { while (atomic_cmpxchg(m, 0, 1)) {} } void unlock(global int *m) { atomic_xchg(m, 0); } int take(global int *m) { return atomic_inc(m); }`;

/** W marks the line of the write, and R that of the read. */
async function mayOrder(body: string) {
  const lines = [
    helpers,
    'kernel void k(global int *a, global int *c, global int *out, int i) {',
    ...body.split('|'),
    '}',
  ];
  const model = await loadModel([unitOf(lines.join('\n').replace('W', 'a[i] = 1').replace('R', 'a[0]'))]);
  const { file } = model.units[0]!.functions[0]!.position;
  const at = (mark: string) => ({
    position: { file, line: lines.findIndex((line) => line.includes(mark)) + 1, column: 1 },
    writes: mark === 'W',
  });
  return atomicOrderOf(model, 'k')(at('W'), at('R'));
}

test.each([
  'W; | if (atomic_inc(c) == 7) | *out = R;',
  'W; | int ticket = take(c); | if (ticket != 7) return; | *out = R;',
  'W; | local bool last; if (atomic_inc(c) == 7) last = true; | barrier(1); if (last) | *out = R;',
  'lock(c); | int x = R; | W; | unlock(c);',
  'while (atomic_xchg(c, 1)) {} | int x = R; | W; | *c = 0;',
  'if (i) { while (!*c) {} | *out = R; } else { | W; | atomic_xchg(c, 1); }',
  'for (bool done = false; !done;) if (!atomic_xchg(c, 1)) { | int x = R; | W; | atomic_xchg(c, 0); done = true; }',
  'W; | a += atomic_xchg(c, i); | *out = R;',
])('atomics may order %s', async (body) => expect(await mayOrder(body)).toBe(true));

test.each([
  'W; | *out = R; | atomic_inc(c);',
  'W; | atomic_inc(c); | *out = R;',
  'W; | out[atomic_inc(c)] = R;',
  'W; | if (atomic_inc(c) == 0) *out = 1; | out[1] = R;',
  'W; | *out = R; | lock(c); out[1]++; unlock(c);',
  'if (take(c) < 7) { | W; | *out = R; }',
  'W; | *out = R;',
])('atomics do not order %s', async (body) => expect(await mayOrder(body)).toBe(false));
