import { execFile } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { afterAll, expect } from 'vitest';
import type { Job } from '../../core/contract/job';
import type { Report } from '../../core/run/report';
import { createLocalService } from '../../native-bridge/local-service';

export const root = resolve(import.meta.dirname, '../..');
export const fixture = (path: string) => join(root, 'test/fixtures', path);

/** Tests run on PoCL unless this names another device. */
export const testDevice = process.env.CLPAD_TEST_DEVICE ?? 'Portable Computing Language';

const scratch = mkdtempSync(join(tmpdir(), 'clpad-test-'));
afterAll(() => rmSync(scratch, { recursive: true, force: true }));

/** A new folder with these files, as a function from a name to its path. An object is written as JSON. */
export function folderWith(files: Record<string, string | Uint8Array | object> = {}) {
  const folder = mkdtempSync(join(scratch, 'case-'));
  const path = (name = '') => join(folder, name);
  for (const [name, contents] of Object.entries(files)) {
    mkdirSync(dirname(path(name)), { recursive: true });
    const isRaw = typeof contents === 'string' || contents instanceof Uint8Array;
    writeFileSync(path(name), isRaw ? contents : JSON.stringify(contents, null, 2));
  }
  return path;
}

/** A real Workbench on the built workers, for one test file. It must end with no handle alive. */
export function useWorkbench(options: Partial<Parameters<typeof createLocalService>[0]> = {}) {
  const workbench = createLocalService({ distDir: join(root, 'dist'), dataDir: folderWith()(), ...options });
  afterAll(async () => {
    const left = await workbench.liveResources({ release: true });
    await workbench.dispose();
    expect(left).toMatchObject({ handles: 0 });
  });
  return workbench;
}

/** A job for `k.cl`, with a pad made of `settings` if there are any. */
export function jobFor(source: string, settings?: object, extra: Partial<Job> = {}): Job {
  const pad = settings && { 'k.clpad.json': { version: 1, sources: ['k.cl'], ...settings } };
  return { file: folderWith({ 'k.cl': source, ...pad })('k.cl'), device: testDevice, explicit: true, ...extra };
}

/** The same on the emulator. */
export const emulatorJob = (source: string, settings?: object, extra: Partial<Job> = {}) =>
  jobFor(source, settings, { device: 'Oclgrind', ...extra });

/** Runs the built command line. `json` is there when `--json` is among the arguments. */
export function clpad(args: string[], options: { cwd?: string; env?: NodeJS.ProcessEnv } = {}) {
  const settings = {
    cwd: options.cwd,
    env: { ...process.env, XDG_CONFIG_HOME: scratch, ...options.env },
    maxBuffer: 2 ** 28,
  };
  return new Promise<{ code: number; stdout: string; stderr: string; json: any }>((done) =>
    execFile(process.execPath, [join(root, 'dist/cli/clpad.cjs'), ...args], settings, (error, stdout, stderr) =>
      done({
        code: Number(error?.code ?? 0),
        stdout,
        stderr,
        json: args.includes('--json') ? JSON.parse(stdout) : undefined,
      }),
    ),
  );
}

/** The device under test, and the emulator, which CI always has. */
export const runtimes = process.env.CLPAD_TEST_DEVICE ? [testDevice] : [testDevice, 'Oclgrind'];

export const isNvidia = /nvidia/i.test(testDevice);

/** A buffer's first values from a run that must have passed. */
export function headOf(report: Report, buffer = 'out') {
  expect(report.status === 'ok' ? 'ok' : `${report.status}: ${report.message}`).toBe('ok');
  return report.run!.buffers[buffer]!.head;
}
