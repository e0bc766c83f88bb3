import { expect, test } from 'vitest';
import { jobFor, runtimes, useWorkbench } from '../support';

const workbench = useWorkbench();

const source = `
typedef float real;
typedef float quad __attribute__((ext_vector_type(4)));
typedef enum { OFF, ON } Mode;
typedef struct { char tag; float3 dir; short id; } Ray;
typedef struct __attribute__((packed)) { char a; int b; } Packed;
typedef struct {
  bool flag;
  union { real f; signed char c; };
  Ray rays[2];
  int step[2][3];
  char padding[100000];
  Mode mode;
} Big;
#define f 3
kernel void k(global Big *big, Packed packed, quad v) {}`;

const layout = ({ sizeBytes, fields }) => [
  sizeBytes,
  ...fields.map(({ name, offsetBytes, type }) => `${type.name} ${name} @${offsetBytes}`),
];

test.each(runtimes)('%s lays out the types of arguments', async (device) => {
  const { build } = await workbench.build(jobFor(source, undefined, { device }));
  const [big, packed, vector] = build.kernels[0].args;
  expect(layout(big.element)).toEqual([
    100144,
    'uchar[1] flag @0',
    'float f @4',
    'char c @4',
    'Ray[2] rays @16',
    'int[2][3] step @112',
    'char[100000] padding @136',
    'uint mode @100136',
  ]);
  expect(layout(big.element.fields[3].type.element)).toEqual([48, 'char tag @0', 'float3 dir @16', 'short id @32']);
  expect(layout(packed.valueType)).toEqual([5, 'char a @0', 'int b @1']);
  expect(vector.valueType).toMatchObject({ scalar: 'float', width: 4 });
});

test('a changed definition changes the layout', async () => {
  const { build } = await workbench.build(jobFor(source.replace('typedef float real', 'typedef long real')));
  expect(layout(build.kernels[0].args[0].element)).toContain('long f @8');
});
