// The driver's recorded PTX, rewritten, before the real assembler.
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { toCudaModule, withGroupProbe } from '../../core/counters/cuda-ptx';
import { linesOf } from '../../core/nvidia/listing';
import { parseSass } from '../../core/nvidia/sass';
import { fixture, useWorkbench } from './support';

const workbench = useWorkbench();
const recorded = (name: string) => readFileSync(fixture(`counters/recorded/${name}.ptx`), 'utf8');

async function assembled(ptx: string) {
  const made = await workbench.disassemble({ ptx, arch: 'sm_90' });
  if (made.status !== 'ok') throw new Error(made.message);
  const listing = parseSass(made.sass);
  const accesses = (kernel: string) =>
    linesOf(listing, kernel)
      .flatMap(({ operation }) =>
        operation && /^(LDG|STG|LDS|STS|ATOM|BAR)/.test(operation.opcode) ? operation.opcode : [],
      )
      .sort();
  return { accesses };
}

test("kernels keep their accesses, and lose all that is OpenCL's alone", async () => {
  const names = ['transpose', 'tiled', 'locals', 'places', 'move', 'gather'];
  const { ptx, localAlignments } = toCudaModule(recorded('kernels'), names);
  expect(ptx).not.toMatch(/envreg|texmode|samplerref|\.ptr \.shared|\.entry picture/);
  expect(localAlignments.get('locals')).toEqual([undefined, undefined, 1, 16]);
  const [before, after] = [await assembled(recorded('kernels')), await assembled(ptx)];
  for (const name of names) expect(after.accesses(name), name).toEqual(before.accesses(name));
});

test('constants are read as the driver reads them, and nothing is printed', async () => {
  const { accesses } = await assembled(toCudaModule(recorded('constants'), ['weigh']).ptx);
  const constantReads = (list: string[]) => list.filter((opcode) => opcode.endsWith('.CONSTANT'));
  expect(constantReads(accesses('weigh'))).toEqual(['LDG.E.CONSTANT', 'LDG.E.CONSTANT']);
  expect(toCudaModule(recorded('constants'), ['weigh']).ptx).toMatch(/vprintf_param_1\s*\)\s*\{/);
});

test('the probe for group sizes adds three stores to a kernel', async () => {
  const { accesses } = await assembled(withGroupProbe(recorded('kernels')));
  expect(accesses('transpose')).toEqual(['LDG.E', 'STG.E', 'STG.E', 'STG.E', 'STG.E']);
});

test("a register that only OpenCL's driver sets is refused", () => {
  expect(() => toCudaModule(recorded('constants').replace('%envreg3', '%envreg12'), ['weigh'])).toThrow('%envreg12');
});
