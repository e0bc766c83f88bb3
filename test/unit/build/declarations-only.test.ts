import { expect, test } from 'vitest';
import { declarationsOnly } from '../../../core/build/declarations-only';
import { buildUnit } from '../../../core/source/build-model';
import { unitOf } from '../source/support';

test('it keeps the constants that types and group sizes need, and nothing that could run', () => {
  const text = declarationsOnly(
    buildUnit(
      unitOf(`
      constant int HALF = 2, N = HALF * 2;
      constant float table[] = { 1, 2, 3 }, unused = 4;
      constant int called = printf("x");
      __attribute__((section(".init_array"))) constant long placed = 1;
      typedef struct { float a[sizeof(table)]; } S;
      __attribute__((reqd_work_group_size(N, 1, 1))) kernel void k(global S *called, int placed) { called->a[0] = 1; }`),
    ),
  );
  expect(text).toMatch(/HALF = 2;[^]* N = HALF \* 2;[^]* table\[\] = [^]*typedef[^]*kernel/);
  expect(text).not.toMatch(/unused|printf|init_array|placed =|->/);
});
