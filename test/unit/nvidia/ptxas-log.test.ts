import fc from 'fast-check';
import { expect, test } from 'vitest';
import { cleanPtx } from '../../../core/nvidia/ptx-text';
import { parsePtxasLog, ptxasMessages } from '../../../core/nvidia/ptxas-log';
import { fixtureBytes, recorded } from './recorded';

const none = { localBytes: 0, stackBytes: 0, spillStoreBytes: 0, spillLoadBytes: 0, constantBytes: 0, barriers: 0 };

test.each([
  ['mixed.log', 2052],
  ['mixed-standalone-ptxas.log', 2048],
])('%s gives the kernels and no device function', (name, localBytes) => {
  expect(Object.fromEntries(parsePtxasLog(recorded(name)))).toEqual({
    scratch: { ...none, registers: 33, stackBytes: 544, barriers: 1 },
    pressure: { ...none, registers: 74 },
    matmul: { ...none, registers: 32, localBytes, barriers: 1 },
  });
});

test('spills, with either line ending', () => {
  const log = recorded('mixed-maxrreg32.log');
  const wanted = { ...none, registers: 32, stackBytes: 368, spillStoreBytes: 876, spillLoadBytes: 904 };
  expect(parsePtxasLog(log).get('pressure')).toEqual(wanted);
  expect(parsePtxasLog(log.replaceAll('\n', '\r\n')).get('pressure')).toEqual(wanted);
});

test("constant memory counts the kernel's banks and the program's", () => {
  const log = `ptxas info    : 0 bytes gmem, 4096 bytes cmem[3]
ptxas info    : Compiling entry function 'k' for 'sm_80'
ptxas info    : Used 8 registers, 360 bytes cmem[0], 8 bytes cmem[2]`;
  expect(parsePtxasLog(log).get('k').constantBytes).toBe(4464);
});

test("a log from the driver's cache has no kernels", () => {
  expect(parsePtxasLog(recorded('mixed-cache-hit.log')).size).toBe(0);
});

test('other lines change nothing', () => {
  const lines = recorded('mixed.log').split('\n');
  const noise = fc.oneof(fc.string(), fc.constant('  // Used 99 registers'));
  fc.assert(
    fc.property(fc.nat(lines.length), noise, (at, line) => {
      expect(parsePtxasLog(lines.toSpliced(at, 0, line).join('\n'))).toEqual(parsePtxasLog(lines.join('\n')));
    }),
    { seed: 1 },
  );
});

test("the driver's binary becomes clean text", () => {
  const binary = fixtureBytes('recorded/saxpy.ptx');
  expect(binary.at(-1)).toBe(0);
  expect(cleanPtx(binary)).toMatch(/^\/\/[^\0]*\tret;\n\n}\n$/);
});

test('messages lose their opening, from the driver and from ptxas, and warnings keep theirs', () => {
  const log =
    'k.cl:1: note\nptxas info    : Used 8 registers\nptxas         .     0 bytes stack frame\n    8 bytes stack frame\nptxas warning : odd';
  expect(ptxasMessages(log)).toEqual([
    'Used 8 registers',
    '0 bytes stack frame',
    '8 bytes stack frame',
    'ptxas warning : odd',
  ]);
});
