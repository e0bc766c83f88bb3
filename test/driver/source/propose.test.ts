import { expect, test } from 'vitest';
import { jobFor, useWorkbench } from '../support';

const workbench = useWorkbench();

test('a proposal takes the defaults that the compiler reads, however they are written', async () => {
  const source = `#if !defined(TILE) // a comment
    /* and another */
    #define TILE (0x2u * 2)
    #endif
    #ifndef TILE_AREA
    #define TILE_AREA (TILE * TILE)
    #endif
    #if 0
    #ifndef UNROLL
    #define UNROLL 2
    #endif
    #endif
    kernel __attribute__((reqd_work_group_size(1, 1, 1))) void k(global int *y) { y[get_global_id(0)] = 1; }`;
  const { tune } = await workbench.tune({ job: jobFor(source, { defines: { CHUNK: '(8)' } }), budget: { count: 1 } });
  expect(tune.source.space).toEqual({ TILE: [1, 2, 4, 8, 16], CHUNK: [2, 4, 8, 16, 32] });
});
