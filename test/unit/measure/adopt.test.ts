import { expect, test } from 'vitest';
import { flagsFor } from '../../../core/build/flags';
import type { DeviceTraits } from '../../../core/device/device';
import { adoptionEdits } from '../../../core/tune/adopt';
import { requireTunable } from '../../../core/tune/redefined';
import type { Config, SpaceSource } from '../../../core/tune/space';
import { spaceOf } from './support';

const source = { vars: new Map([['n', { value: 64, path: ['launches', 'big', 'vars', 'n'] }]]) } as SpaceSource;
const adopt = (config: Config, options?: string) => adoptionEdits({ source }, config, options);

test('adopting writes vars, defines and the register cap where the pad keeps them', () => {
  expect(adopt({ n: 8, T: 2, 'nvidia.maxRegisters': 32 })).toEqual([
    { path: ['launches', 'big', 'vars', 'n'], value: 8 },
    { path: ['defines', 'T'], value: 2 },
    { path: ['nvidia', 'maxRegisters'], value: 32 },
  ]);
});

test.each([
  ['-D T=1 -w', '-w'],
  ['-DT=1 -DT2=1 -D T', '-DT2=1'],
  ['-UT -I -DT -D "S=a b"', "-I -DT -D 'S=a b'"],
  ['-cl-nv-maxrregcount=32 -Dn=3', '-Dn=3'],
  ['-D T=1', undefined],
])('adopting leaves of the options %s only what sets other names', (options, value) => {
  expect(adopt({ n: 8, T: 2, 'nvidia.maxRegisters': 0 }, options).at(-1)).toEqual({ path: ['options'], value });
});

test('options that set no tuned name are left as they are written', () => {
  expect(adopt({ T: 2 }, '-D  "S=a b"')).toHaveLength(1);
});

test("a cap of 0 is tried with no cap, whatever the pad's own", () => {
  const { overrides = {} } = spaceOf({ 'nvidia.maxRegisters': [0] }).apply({ file: '' }, { 'nvidia.maxRegisters': 0 });
  const nvidia = { extensions: ['cl_nv_compiler_options'] } as DeviceTraits;
  const pad = { version: 1 as const, nvidia: { maxRegisters: 64 } };
  expect(flagsFor(nvidia, { pad, overrides, defines: {}, flags: ['-cl-nv-maxrregcount=32'] })).toEqual([
    '-cl-nv-verbose',
  ]);
});

const tuneIn = (text: string) => () =>
  requireTunable('T', [8, 64], [{ files: [{ path: '/k.cl', text }], defines: {}, findInclude: () => undefined }]);

test.each(['#define T 16\nint a[T];', '#undef T\n#define T 16\nint a[T];'])('%j cannot be tuned', (text) => {
  expect(tuneIn(text)).toThrow('The source defines T itself');
});

test.each([
  '#ifndef T\n#define T 16\n#endif\nint a[T];',
  '#if T < 16\n#undef T\n#define T 64\n#endif\nint a[T];',
  'int a[T];\n#undef T\n#define T 16\nint b[T];',
])('%j can be tuned', (text) => expect(tuneIn(text)).not.toThrow());
