import { expect, test } from 'vitest';
import { parsePtx } from '../../../core/nvidia/ptx';
import { changeText } from '../../../core/profile/baseline';
import { withCompilerChanges } from '../../../core/profile/compiled';
import { branchesUnevenly, indexesByData } from '../../../core/profile/dependence';
import { fixedTexts } from '../../../core/profile/fixed-texts';
import { GroupSample } from '../../../core/profile/groups';
import { pictureOf } from '../../../core/profile/warp-picture';
import { codeOf } from '../../../core/run/kernel-code';
import { buildUnit } from '../../../core/source/build-model';

test.each([
  ['if (i == 0 || i >= 9) return; y[i] = x[i % 4];', false, false],
  ['y[i] = x[i] ? x[i + 1] : 0;', true, false],
  ['x[i] > 0 && y[i]++;', true, false],
  ['int turns = get_group_id(0) == 77 ? 999 : 1; while (turns--) y[i]++;', true, false],
  ['int turns = i > 70 && i < 77 ? 999 : 1; while (turns--) y[i]++;', true, false],
  ['int at = x[i]; y[i] = x[at];', false, true],
  ['*(y + x[i]) = 1;', false, true],
])('a sample is wary of groups that data or an id sets apart: %s', (body, branches, indexes) => {
  const text = `kernel void k(global const int *x, global int *y) { int i = get_global_id(0); ${body} }`;
  const unit = buildUnit({ files: [{ path: 'k.cl', text }], defines: {}, findInclude: () => undefined });
  const code = codeOf({ units: [unit] }, ['k']);
  expect([branchesUnevenly(code), indexesByData(code)]).toEqual([branches, indexes]);
});

test('a sample of groups gives the exact total where only the edges differ, and an error where others do', () => {
  const launch: any = { global: [1600, 800], local: [16, 16] };
  const sample = new GroupSample([launch, launch, launch, launch], 64);
  const binned = (amount: (group: number) => number) => (bin: number) =>
    sample
      .chosen!.flatMap((groups) => [...groups])
      .reduce((sum, [group, own]) => sum + (own === bin ? amount(group) : 0), 0);
  const atEdges = binned((group) => (group % 100 === 99 ? 7 : group < 100 ? 3 : 1));
  expect(sample.taken).toBeLessThan(400);
  expect(sample.estimate(atEdges)).toBeCloseTo(4 * (50 * 7 + 99 * 3 + 99 * 49));
  expect(sample.errorOf(atEdges)).toBeCloseTo(0);
  expect(sample.errorOf(binned((group) => group % 7))).toBeGreaterThan(0.02);
});

test("an access is marked where its line's PTX has it otherwise", () => {
  const ptx = `.entry k()\n{\n.loc 1 2 1\nld.global.nc.f32 %f1, [%rd1];\n.loc 1 3 1\nld.shared.v4.f32 {%f1}, [%rd1];\n.loc 1 4 1\nst.global.f32 [%rd1], %f1;\n}\n.file 1 "k.cl"`;
  const access = (line: number, space: string, operation: string) => ({
    file: 'k.cl',
    line,
    space,
    operation,
    pieceBytes: 4,
  });
  const accesses = [
    access(2, 'global', 'read'),
    access(3, 'local', 'read'),
    access(4, 'global', 'read'),
    access(4, 'global', 'write'),
    access(4, 'global', 'write'),
  ];
  expect(
    withCompilerChanges({ kernel: 'k', accesses } as any, parsePtx(ptx)).accesses.map(({ compiled }) => compiled),
  ).toEqual([undefined, 'made wider', 'moved or removed', 'merged or moved', 'merged or moved']);
});

test("a fix counts columns in characters, keeps the lines' ends, and stays within the program", () => {
  const bundle: any = { file: 'k.cl', files: { pad: 'k.clpad.json' }, texts: { 'k.cl': 'a\r\n/*😀*/ t[8];\r\n' } };
  const edit = { file: 'k.cl', line: 2, column: 10, endLine: 2, endColumn: 10, text: ' + 1' };
  expect(fixedTexts(bundle, { title: '', textEdits: [edit, edit] })).toEqual({ 'k.cl': 'a\r\n/*😀*/ t[8 + 1];\r\n' });
  expect(() => fixedTexts(bundle, { title: '', textEdits: [{ ...edit, file: 'other.cl' }] })).toThrow(
    'no part of this program',
  );
});

test('the picture has a sector for each that is touched, and a depth for each bank', () => {
  const access: any = { operation: 'read', pieceBytes: 4, example: { offsets: [0, 4, null, 128, 128] } };
  expect(pictureOf({ ...access, space: 'global' }).targets).toMatchObject([
    { at: 0, used: [{ from: 0 }, { from: 0.125 }] },
    { at: 128, followsGap: true },
  ]);
  expect(
    pictureOf({ ...access, space: 'local' })
      .targets.slice(0, 3)
      .map(({ depth }) => depth),
  ).toEqual([2, 1, 0]);
});

test('a change from the baseline is a share, or a factor when it is large', () => {
  expect(
    [
      [100, 22],
      [100, 100.2],
      [100, 130],
      [10, 80],
      [0, 5],
    ].map(([before, after]) => changeText(before, after)),
  ).toEqual(['−78%', '', '+30%', '8.0×', 'new']);
});
