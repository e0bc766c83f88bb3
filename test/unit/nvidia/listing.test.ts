import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { diffListings } from '../../../core/nvidia/diff';
import { decodeFloat, explain } from '../../../core/nvidia/help';
import { linesOf } from '../../../core/nvidia/listing';
import { costsBySource, findDefinition, foldsOf, instructionMix, viewOf } from '../../../core/nvidia/listing-view';
import { parsePtx } from '../../../core/nvidia/ptx';
import { ptxFiles, renamePtxFiles } from '../../../core/nvidia/ptx-text';
import { parseSass } from '../../../core/nvidia/sass';
import { recorded } from './recorded';

const main = '/home/user/kernels/<kernel>';
const ptx = parsePtx(recorded('mixed-lineinfo.ptx'));
const sass = parseSass(recorded('mixed-lineinfo.sass'));

function summary(listing) {
  const lines = listing.functions.flatMap(({ name, isKernel, lines, calls }) => [
    `${isKernel ? 'kernel' : 'function'} ${name}, calls [${[...calls]}]`,
    ...instructionMix(lines).map(({ category, count }) => `  ${category} ${count}`),
    ...[...costsBySource(lines).get(main)]
      .sort(([a], [b]) => a - b)
      .map(([line, { instructions, marks }]) => `  line ${line}: ${instructions} ${JSON.stringify(marks)}`),
  ]);
  return `${lines.join('\n')}\n`;
}

test('the recorded listings match their golden summaries', async () => {
  await expect(summary(ptx)).toMatchFileSnapshot('../../fixtures/nvidia/golden/mixed-ptx.txt');
  await expect(summary(sass)).toMatchFileSnapshot('../../fixtures/nvidia/golden/mixed-sass.txt');
});

test('an inlined instruction belongs to the header and to the call', () => {
  const { lines } = parsePtx(recorded('inlined-header.ptx'));
  expect(lines.find(({ text }) => text.includes('fma')).origins).toEqual([
    { file: '/home/user/inc dir/h.h', line: 2 },
    { file: main, line: 3 },
  ]);
  expect(costsBySource(lines).get(main).get(3)).toMatchObject({ instructions: 3, marks: { global: 2 } });
});

test('inlining is followed through several calls', () => {
  const { lines } = parsePtx(`.entry k()\n{\n.loc 1 9 1\n.loc 1 5 2, function_name a, inlined_at 1 9 1
.loc 1 2 3, function_name b, inlined_at 1 5 2\nret;\n}\n.file 1 "k.cl"`);
  expect(lines[5].origins.map(({ line }) => line)).toEqual([2, 5, 9]);
});

test('a byte-order mark and CRLF change nothing', () => {
  expect(parsePtx(`\uFEFF${recorded('mixed-lineinfo.ptx').replaceAll('\n', '\r\n')}`)).toEqual(ptx);
  expect(parseSass(recorded('mixed-lineinfo.sass').replaceAll('\n', '\r\n'))).toEqual(sass);
});

test.each([
  ['mixed-lineinfo.ptx', parsePtx],
  ['mixed-lineinfo.sass', parseSass],
])('any jumble of the lines of %s is kept whole', (name, parse) => {
  const line = fc.oneof(
    fc.constantFrom(...recorded(name).split('\n')),
    fc.string(),
    fc.constantFrom('{', '}', '.entry k('),
  );
  fc.assert(
    fc.property(fc.array(line, { maxLength: 60, size: 'max' }), (lines) => {
      const listing = parse(lines.join('\n'));
      expect(viewOf(listing, { raw: true }).text).toBe(lines.join('\n'));
      expect(diffListings(listing, listing)).toMatchObject({ added: 0, removed: 0 });
    }),
    { seed: 1 },
  );
});

test('any path survives a .file directive, as ASCII', () => {
  fc.assert(
    fc.property(fc.oneof(fc.string({ unit: 'grapheme' }), fc.string(), fc.constant('C:\\123\\é "x".cl')), (path) => {
      const text = renamePtxFiles('\t.file\t1 "old"\n', () => path);
      expect(text).toMatch(/^[\t\n -~]*$/);
      expect(ptxFiles(text).get(1)).toBe(path);
    }),
    { seed: 1 },
  );
});

describe('a view', () => {
  const view = viewOf(ptx, { kernel: 'scratch', raw: false });
  const texts = view.text.split('\n');
  const definition = (word, inLine) =>
    texts[
      findDefinition(
        view,
        word,
        texts.findIndex((text) => text.includes(inLine)),
      )
    ];

  test('holds the kernel and what it calls, without directives', () => {
    expect(view.functions.map(({ name }) => name)).toEqual(['scratch', 'shape']);
    expect(view.text).not.toMatch(/\.loc |\.reg|matmul/);
    expect(foldsOf(view).map(({ start }) => texts[start])).toContain('$L__BB0_3:');
  });

  test('finds definitions', () => {
    expect(definition('%f259', 'mul.f32 %f260')).toBe('  ld.shared.f32 %f259, [%rd3];');
    expect(definition('$L__BB0_8', 'bra $L__BB0_8')).toBe('$L__BB0_8:');
    expect(definition('shape', '  shape,')).toMatch(/^\.func .* shape\($/);
    expect(definition('scratch_param_1', '[scratch_param_1]')).toMatch(/^ {2}\.param/);
  });

  test('of SASS drops the padding, and knows wide registers', () => {
    const matmul = viewOf(sass, { kernel: 'matmul', raw: false });
    expect(matmul.text).toMatch(/^matmul:\n {2}0000 +LDC R1, [^]* EXIT$/);
    const row = matmul.rows.findIndex(({ text }) => /LDS\.128 R\d+/.test(text));
    const first = Number(/R(\d+)/.exec(matmul.rows[row].text)[1]);
    expect(findDefinition(matmul, `R${first + 3}`, row + 1)).toBe(row);
  });
});

describe('a diff', () => {
  const saxpy = recorded('saxpy.ptx');
  const changes = (text) =>
    diffListings(parsePtx(saxpy), parsePtx(text))
      .rows.filter(({ change }) => change === 'added' || change === 'removed')
      .map(({ change, text }) => `${change}${text}`);
  const renumber = (text) => text.replace(/(%(?:rd|r|f|p)|BB)(\d+)/g, (_, name, number) => name + (+number + 7));

  test('hides renumbering', () => {
    expect(changes(renumber(saxpy))).toEqual([]);
    expect(changes(renumber(saxpy.replace('setp.ge', 'setp.gt')))).toEqual([
      'removed  setp.ge.s32 %p1, %r6, %r1;',
      'added  setp.gt.s32 %p8, %r13, %r8;',
    ]);
  });

  test('shows operands that changed places', () => {
    expect(changes(saxpy.replace('%f1, %f3, %f2', '%f1, %f2, %f3'))).toHaveLength(2);
  });
});

test('every recorded opcode has help', () => {
  for (const listing of [ptx, sass])
    for (const line of ['matmul', 'pressure', 'scratch'].flatMap((kernel) => linesOf(listing, kernel))) {
      const opcode = line.operation?.opcode;
      if (opcode) expect(explain(listing.language, opcode, line)[0]?.term, opcode).toBe(opcode.split('.')[0]);
    }
  expect(explain('ptx', '%ctaid.x', { text: '', kind: 'code' })[0].text).toContain('get_group_id');
});

test('float literals are decoded', () => {
  const literals = ['0f3F800000', '0f3DCCCCCD', '0f80000000', '0fFF800000', '0f7FFFFFFF', '0d3FB999999999999A'];
  expect(literals.map(decodeFloat)).toEqual(['1.0f', '0.1f', '-0.0f', '-INFINITY', 'NAN', '0.1']);
});
