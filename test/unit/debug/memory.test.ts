import { expect, test } from 'vitest';
import { DebugQuestion } from '../../../core/debug/question/question';
import { resolveWatch } from '../../../core/debug/question/watches';
import { layOut, type Pass, rooms } from '../../../core/debug/run/memory';
import { rewriteProgram } from '../../../core/record/rewrite';
import { codeOf } from '../../../core/run/kernel-code';
import { buildUnit } from '../../../core/source/build-model';

test('only a watch over the whole launch takes memory that grows with it', () => {
  const text = 'kernel void k(global float *y) {\n for (int i = 0; i < 9; i++)\n y[i] = i;\n}';
  const model = { units: [buildUnit({ files: [{ path: 'k.cl', text }], defines: {}, findInclude: () => undefined })] };
  const asked = { line: 3, expression: 'y[i]' };
  const watch = resolveWatch(model, codeOf(model, ['k']), { asked, isCondition: false, number: 0, file: 'k.cl' });
  const question = new DebugQuestion(model, new Set(['k']), [watch]);
  rewriteProgram(model, new Set(['k']), question);
  function bytesFor(items: number, isMapped: boolean) {
    const launch = { index: 0, kernel: 'k', rank: 1, global: [items, 1, 1], local: [64, 1, 1], offset: [0, 0, 0] };
    const pass: Pass = {
      launch,
      item: [0, 0, 0],
      trace: { turns: new Map(), kept: 256 },
      watches: [{ launch, visit: 0 }],
      cell: { holder: 'y', at: 0, bytes: 4, first: 0 },
      map: isMapped ? { watch: 0, visit: 0, launch } : undefined,
    };
    return layOut(question, pass, rooms.short, []).sizeBytes;
  }
  expect(bytesFor(2 ** 30, false)).toBe(bytesFor(64, false));
  expect(bytesFor(2 ** 20, true) - bytesFor(2 ** 20, false)).toBe(8 * 2 ** 20);
});
