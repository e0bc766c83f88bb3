import fc from 'fast-check';
import { expect, test } from 'vitest';
import { withoutLineInformation } from '../../../core/nvidia/clang-ptx';
import { restoreInlining, tagInlinedLocations } from '../../../core/nvidia/llvm-inlining';
import { kernelsInIr } from '../../../core/nvidia/llvm-kernels';
import { parsePtx } from '../../../core/nvidia/ptx';

const escaped = (text: string) =>
  Array.from(Buffer.from(text), (byte) =>
    byte < 128 ? String.fromCharCode(byte) : `\\${byte.toString(16).toUpperCase()}`,
  ).join('');

test("any list of arguments comes back from clang's metadata", () => {
  const arg = fc.record({ name: fc.stringMatching(/^[a-zé$_][\wé$]{0,8}$/), space: fc.nat(3) });
  fc.assert(
    fc.property(fc.array(arg), (args) => {
      const node = (id, item) => `!${id} = !{${args.map(item).join(', ')}}`;
      const ir = [
        'define spir_kernel void @k() !kernel_arg_addr_space !1 !kernel_arg_type !2 !kernel_arg_name !3 {',
        node(1, ({ space }) => `i32 ${space}`),
        node(2, ({ space }) => (space ? '!"float*"' : '!"float"')),
        node(3, ({ name }) => `!"${escaped(name)}"`),
      ].join('\n');
      const spaces = ['private', 'global', 'constant', 'local'];
      expect(kernelsInIr(ir)).toMatchObject([
        { name: 'k', args: args.map(({ name, space }) => ({ name, space: spaces[space] })) },
      ]);
    }),
    { seed: 1 },
  );
});

test('any chain of inlined calls reaches the PTX, and leaves no trace without line information', () => {
  const place = fc.record({ file: fc.constantFrom('a.h', 'b.h', 'k.cl'), line: fc.integer({ min: 1, max: 4 }) });
  fc.assert(
    fc.property(fc.array(place, { minLength: 2, maxLength: 6 }), (chain) => {
      const nodes = chain.flatMap(({ file, line }, depth) => [
        `!${depth} = !DILocation(line: ${line}, column: ${depth + 1}, scope: !1${depth}${chain[depth + 1] ? `, inlinedAt: !${depth + 1}` : ''})`,
        `!1${depth} = distinct !DISubprogram(name: "f", file: !2${depth})`,
        `!2${depth} = !DIFile(filename: "./${file}", directory: "/scratch")`,
      ]);
      const { ir, chains } = tagInlinedLocations(nodes.join('\n'));
      const [, line, column] = /line: (\d+), column: (\d+)/.exec(ir);
      const ptx = restoreInlining(
        `.entry k()\n{\n\t.loc\t1 ${line} ${column}\n\tret;\n}\n\t.file\t1 "${chain[0].file}"\n`,
        chains,
      );
      expect(parsePtx(ptx).lines.find(({ operation }) => operation).origins).toEqual(chain);
      expect(withoutLineInformation(ptx)).toBe('.entry k()\n{\n\tret;\n}\n');
    }),
    { seed: 1 },
  );
});
