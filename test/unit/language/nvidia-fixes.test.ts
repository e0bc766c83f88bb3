import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parseDiagnostics } from '../../../core/build/diagnostics';
import { explainFromBundle } from '../../../native-bridge/common/source/explain';
import { readProject } from '../../../native-bridge/common/program/project';
import { takeSnapshot } from '../../../native-bridge/common/program/snapshot';
import { loadModel } from '../../../native-bridge/common/source/load-model';

const folder = join(import.meta.dirname, '../../fixtures/nvidia/recorded');
const recorded = (name: string) => readFileSync(join(folder, name), 'utf8');
const traits: any = { extensions: ['cl_khr_fp64'], languageVersions: ['CL1.2', 'CL3.0'], hasImages: true };

async function explain(source: string, log: string) {
  const file = join(folder, 'k.cl');
  const project = readProject(file, { has: (path) => path === file, read: () => source });
  const snapshot = takeSnapshot(project, {});
  const model = await loadModel(snapshot.units.map(({ input }) => input));
  const diagnostics = parseDiagnostics(log, (name, line, column) =>
    name === '<kernel>' ? { file, line, column } : undefined,
  );
  return (await explainFromBundle({ project, model, traits, succeeded: false, diagnostics })).diagnostics;
}

test("NVIDIA's recorded errors get their fixes", async () => {
  const diagnostics = await explain(recorded('errors.cl'), recorded('errors.log'));
  expect(diagnostics.map(({ fixes = [] }) => fixes.map(({ title }) => title))).toEqual([
    ['Enable cl_khr_fp64 instead'],
    ['Change to isinf'],
    [],
  ]);
});

test.each([recorded('undefined-fn.log'), ''])('an unresolved symbol is placed, with a log or without', async (log) => {
  const diagnostics = await explain(
    'int nope(int);\nint unused(int);\nkernel void k(global int *o) { *o = nope(1); }',
    log,
  );
  expect(diagnostics).toMatchObject([{ line: 3, column: 37, message: expect.stringContaining("'nope' is undefined") }]);
});
