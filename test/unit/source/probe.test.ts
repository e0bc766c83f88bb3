import { expect, test } from 'vitest';
import { planTypeProbe } from '../../../core/types/probe';
import { loadModel } from '../../../native-bridge/common/source/load-model';
import { unitOf } from './support';

const source = `#define N 4
enum { LANES = 2 };
typedef float real;
typedef int unrelated;
typedef struct Node Node;
struct Node { real values[N * LANES]; };
#ifdef __SOME_COMPILER__
#define OTHER 1
#endif
kernel void k(global Node *nodes) { nodes->values[0] = 1; }`;

const plan = async (text: string, names = ['Node']) => planTypeProbe(await loadModel([unitOf(text)]), 0, names);

test.each([
  ['= 1;', '= 2;', true],
  ['int unrelated', 'long unrelated', true],
  ['#define N', '// A comment\n#define N', true],
  ['N 4', 'N 5', false],
  ['LANES = 2', 'LANES = 3', false],
  ['float real', 'int real', false],
  ['OTHER 1', 'OTHER 2', false],
  ['struct Node {', '#pragma pack(1)\nstruct Node {', false],
])('changing %j to %j keeps the key: %s', async (from, to, keeps) => {
  expect((await plan(source.replace(from, to))).key === (await plan(source)).key).toBe(keeps);
});

test('built-in and opaque types need no build', async () => {
  const probe = await plan('typedef struct Hidden Hidden;', ['float[4]', 'Hidden', 'void']);
  expect(probe.source).toBe('');
  expect([...probe.read(() => [0, 0, 0])]).toMatchObject([['float[4]', { length: 4, sizeBytes: 16 }]]);
});
