import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { join as shellJoin } from 'shlex';
import { expect, test } from 'vitest';
import { characterColumn, parseDiagnostics } from '../../../core/build/diagnostics';
import { flagsFor } from '../../../core/build/flags';
import { parseOptions } from '../../../core/build/options';
import { unwrapRawStrings } from '../../../core/build/wrapper';

const asGiven = (file: string, line: number, column: number) =>
  file.endsWith('.h') ? undefined : { file, line, column };
const recorded = (name: string) =>
  parseDiagnostics(readFileSync(`test/fixtures/nvidia/recorded/${name}.log`, 'utf8'), asGiven);

test.each([
  ['error: /cache/x.cl:2:25 <Spelling=/cache/x.cl:1:9>: bad', '/cache/x.cl'],
  ['4:2:25: error: bad', '4'],
  ['C:\\Temp\\x.cl:2:25: fatal error: bad', 'C:\\Temp\\x.cl'],
])('%s is placed', (line, file) => {
  expect(parseDiagnostics(`${line}\r\n  source\r\n  ^\r\n`, asGiven)).toEqual([
    { file, line: 2, column: 25, severity: 'error', message: 'bad' },
  ]);
});

test("NVIDIA's logs give their problems, without the noinline warning", () => {
  expect(recorded('mixed')).toEqual([]);
  expect(recorded('errors').map(({ severity, line, column }) => [severity, line, column])).toEqual([
    ['warning', 1, 26],
    ['error', 4, 31],
    ['error', 4, 39],
  ]);
  expect(recorded('undefined-fn')).toEqual([{ severity: 'error', message: "Unresolved extern function 'nope'" }]);
  expect(recorded('too-much-local')).toMatchObject([{ message: expect.stringContaining('too much shared data') }]);
});

test('any log parses', () => {
  const pieces = fc.array(fc.oneof(fc.string(), fc.constantFrom('error: ', ':1:2', ': ', '\n', 'ptxas ', 'note')));
  fc.assert(
    fc.property(pieces, (parts) =>
      parseDiagnostics(parts.join(''), asGiven).every(({ message }) => typeof message === 'string'),
    ),
    { seed: 3 },
  );
});

test('byte columns become character columns', () => {
  fc.assert(
    fc.property(fc.string({ unit: 'binary' }), (before) => {
      expect(characterColumn(`${before}é x`, Buffer.byteLength(before) + 1)).toBe(Array.from(before).length + 1);
    }),
    { seed: 4 },
  );
});

test('options are taken apart, with Windows paths whole', () => {
  expect(
    parseOptions(String.raw`-I C:\my\inc -I"C:\Program Files\x" -DA -D B=\"s\" -UA -include pre.h -cl-std=CL2.0`),
  ).toEqual({
    includePaths: ['C:\\my\\inc', 'C:\\Program Files\\x'],
    defines: [{ name: 'A', value: '1' }, { name: 'B', value: '"s"' }, { name: 'A' }],
    prelude: ['pre.h'],
    flags: ['-cl-std=CL2.0'],
  });
  expect(() => parseOptions('-DA="open')).toThrow(/never closed/);
});

test('a quoted define survives whatever it holds', () => {
  fc.assert(
    fc.property(fc.string(), (value) => {
      expect(parseOptions(shellJoin([`-DX=${value}`])).defines).toEqual([{ name: 'X', value }]);
    }),
    { seed: 5, numRuns: 1000 },
  );
});

test("NVIDIA's flags go only to NVIDIA's compiler", () => {
  const source: any = {
    pad: { vars: { cap: 32 }, nvidia: { maxRegisters: 'cap * 2', optLevel: 1 } },
    overrides: {},
    defines: {},
    flags: ['-w', '-cl-nv-maxrregcount=8'],
  };
  expect(flagsFor({ extensions: [] } as any, source)).toEqual(['-w']);
  expect(flagsFor({ extensions: ['cl_nv_compiler_options'] } as any, source)).toEqual([
    '-w',
    '-cl-nv-verbose',
    '-cl-nv-maxrregcount=64',
    '-cl-nv-opt-level=1',
  ]);
});

test('unwrapping keeps every character in its place', () => {
  expect(unwrapRawStrings('/* R"( */ R"(a\n)" R"x(")b)x";')).toBe('             a\n       ")b    ');
  const plain = 'printf("ERROR"); printf("(x)");';
  expect(unwrapRawStrings(plain)).toBe(plain);
  const pieces = fc.array(fc.constantFrom('R"(', ')"', '\n', '"', '//', '/*', '*/', 'é𝑥', ' '));
  const widths = (text: string) => text.split('\n').map((line) => Array.from(line).length);
  fc.assert(
    fc.property(pieces, (parts) => String(widths(unwrapRawStrings(parts.join('')))) === String(widths(parts.join('')))),
    { seed: 6 },
  );
});
