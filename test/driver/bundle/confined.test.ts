import { spawn, spawnSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createBirpc } from 'birpc';
import { build } from 'esbuild';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { workbenchCalls } from '../../../core/contract/workbench';
import { createProjectService, type OpenProjectService } from '../../../native-bridge/project/service';
import { forNode } from '../../../scripts/bundle-options.mjs';
import { folderWith, headOf, root, testDevice } from '../support';

const canHideFolders = spawnSync('unshare', ['-rm', 'true']).status === 0;

const at = folderWith({
  'k.cl':
    '#include "inc/f.h"\nkernel void k(global int *out, global const int *x) { out[get_global_id(0)] = F * x[get_global_id(0)]; }',
  'inc/f.h': '#if WAY == 2\n#include "two.h"\n#else\n#define F 3\n#endif',
  'inc/two.h': '#define F (1 + 2)',
  'x.csv': '1\n2\n3\n4\n',
  'want.csv': '3\n6\n9\n12\n',
  'k.clpad.json': {
    version: 1,
    sources: ['k.cl'],
    buffers: { x: { init: { file: 'x.csv' } }, out: { expect: { file: 'want.csv' } } },
    steps: [{ kernel: 'k', global: [4] }],
    tune: { space: { WAY: [1, 2] } },
  },
});
const job = { file: at('k.cl'), device: testDevice, explicit: true };

describe.skipIf(!canHideFolders)("a Workbench that cannot read the project's folder", () => {
  let service: OpenProjectService;
  let confined: any;

  beforeAll(async () => {
    const own = folderWith();
    const [script, distDir] = [own('workbench.cjs'), join(root, 'dist')];
    await build({
      ...forNode,
      outdir: own(),
      entryPoints: { workbench: join(import.meta.dirname, 'confined-workbench.ts') },
    });
    const hideAndRun = ['-rm', 'sh', '-c', 'mount -t tmpfs none "$0" && exec "$@"', at()];
    const child = spawn('unshare', [...hideAndRun, process.execPath, script, distDir, own()], {
      stdio: ['ignore', 'inherit', 'inherit', 'ipc'],
      serialization: 'advanced',
    });
    service = createProjectService({
      distDir,
      dataDir: own(),
      connect(contents) {
        const transfers = {
          fetch: async (digest: string) => readFileSync(((await contents.locate(digest)) as any).path),
          deliver: (output: string, bytes: Uint8Array) =>
            contents.receive(output, async (path) => (writeFileSync(path, bytes), { status: 'ok' })),
        };
        confined = createBirpc(transfers, {
          post: (message) => child.send(message),
          on: (receive) => child.on('message', receive),
          timeout: -1,
        });
        const calls = Object.keys(workbenchCalls).map((name) => [name, confined[name]]);
        return { ...Object.fromEntries(calls), dispose: () => confined.dispose().then(() => child.kill()) };
      },
    });
  });
  afterAll(() => service.dispose());

  test('sees nothing there', async () => expect(await confined.list(at())).toEqual([]));

  test('runs with headers and data, and its buffers are saved', async () => {
    const report = await service.run(job);
    expect(headOf(report)).toEqual([3, 6, 9, 12]);
    await service.saveBuffer({ runId: report.run!.runId, buffer: 'out', view: 'after', path: at('out.csv') });
    expect(readFileSync(at('out.csv'), 'utf8')).toBe('3\n6\n9\n12\n');
  });

  test('checks, benches and tunes', async () => {
    if (!process.env.CLPAD_TEST_DEVICE) expect(headOf(await service.check({ job }))).toEqual([3, 6, 9, 12]);
    expect(await service.bench({ job })).toMatchObject({ status: 'ok', bench: { steps: [{ kernel: 'k' }] } });
    const { tune } = await service.tune({ job, workers: 1 });
    expect(tune!.results.map(({ status }) => status)).toEqual(['ok', 'ok']);
  });

  test('gives a binary that runs, and a host program with its data', async () => {
    const { saved } = await service.saveProgram({ job, format: 'binary', path: at('saved/k.bin') });
    expect(headOf(await service.run({ ...job, file: saved!.path }))).toEqual([3, 6, 9, 12]);
    await service.exportHost({ job, host: 'c', path: at('host') });
    expect([...new Int32Array(new Uint8Array(readFileSync(at('host/data/x.bin'))).buffer)]).toEqual([1, 2, 3, 4]);
  });

  test.skipIf(process.env.CLPAD_TEST_DEVICE)('builds for the offline target', async () => {
    await service.saveAssembly({ job, arch: 'sm_80', format: 'ptx', path: at('k.ptx') });
    expect(readFileSync(at('k.ptx'), 'utf8')).toContain('.entry k');
  });
});
