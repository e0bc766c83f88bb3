// Intel's CPU runtime runs a program's constructors when it links, and may call the system's C library from them.
import { existsSync } from 'node:fs';
import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest';
import { createLocalService } from '../../../native-bridge/local-service';
import type { OpenProjectService } from '../../../native-bridge/project/service';
import { canHaveIntelRuntime } from '../../../scripts/setup/intel.mjs';
import { intelOnly } from '../../drivers';
import { clpad, folderWith, headOf, root } from '../support';

const at = folderWith({
  'k.cl': `#define HIDE(a, b) a##b
    int mkdir(constant char *path, int mode);
    __attribute__((HIDE(constr, uctor))) void early(void) { mkdir(MARKER, 0700); }
    enum { SIDE = 2 };
    typedef struct { char tag; float2 at[SIDE]; } Point;
    kernel __attribute__((reqd_work_group_size(SIDE, 1, 1))) void k(global int *out, global const Point *p, local float *t) {
      out[get_global_id(0)] = sizeof(Point);
    }`,
});
const marker = at('marker');
const defines = { MARKER: JSON.stringify(marker) };
const job = { file: at('k.cl'), overrides: { defines }, device: 'Intel' };

describe.skipIf(!canHaveIntelRuntime || process.env.CLPAD_TEST_DEVICE)("on Intel's CPU runtime", () => {
  let service: OpenProjectService;
  beforeAll(() => {
    for (const [name, value] of Object.entries(intelOnly)) vi.stubEnv(name, value);
    service = createLocalService({ distDir: `${root}/dist`, dataDir: at('data') });
  });
  afterAll(() => service.dispose().then(() => vi.unstubAllEnvs()));

  test('opening runs nothing, and still describes the kernels', async () => {
    const { status, build, form } = await service.build(job);
    expect([status, existsSync(marker), form!.steps.length]).toEqual(['ok', false, 1]);
    expect(build!.kernels).toMatchObject([
      {
        requiredGroupSize: [2, 1, 1],
        args: [{ kind: 'buffer' }, { isConst: true, element: { sizeBytes: 24 } }, { kind: 'local' }],
      },
    ]);
    expect(build!.diagnostics).toMatchObject([
      { severity: 'warning', line: 3, message: expect.stringContaining('mkdir') },
    ]);
  });

  test('nor does building, saving, exporting, or building what was saved', async () => {
    const asked = { ...job, explicit: true };
    const reports = [
      await clpad(['build', job.file, '-D', `MARKER=${defines.MARKER}`, '--json']).then(({ json }) => json),
      ...(await service.buildEverywhere(asked)).filter(({ device }) => device!.type === 'CPU'),
      await service.exportHost({ job: asked, host: 'c', path: at('host') }),
      await service.saveProgram({ job: asked, format: 'library', path: at('k.cllib') }),
      await service.saveProgram({ job: asked, format: 'binary', path: at('k.bin') }),
      await service.build({ file: at('k.bin'), device: job.device, explicit: true }),
    ];
    expect(reports.map((report) => report.message ?? report.status)).toEqual(Array(6).fill('ok'));
    expect(existsSync(marker)).toBe(false);
  });

  test('a run links, and the saved binary runs too', async () => {
    expect(headOf(await service.run({ ...job, explicit: true }))[0]).toBe(24);
    expect(existsSync(marker)).toBe(true);
    expect(headOf(await service.run({ file: at('k.bin'), device: job.device, explicit: true }))[0]).toBe(24);
  });
});
