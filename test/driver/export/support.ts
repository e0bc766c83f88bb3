import { execFile, spawnSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import type { Job } from '../../../core/contract/job';
import type { Workbench } from '../../../core/contract/workbench';
import { lanesOf, scalars } from '../../../core/types/cl-type';
import { folderWith, testDevice } from '../support';

const python = ['python3', '/usr/bin/python3'].find((each) => spawnSync(each, ['-c', 'import pyopencl']).status === 0)!;

export const hosts = ['c', 'pyopencl'] as const;

const start = (program: string, args: string[], cwd: string) =>
  new Promise<{ code: number; output: string }>((done) =>
    execFile(program, args, { cwd }, (error, stdout, stderr) =>
      done({ code: error ? Number(error.code ?? -1) : 0, output: stdout + stderr }),
    ),
  );

/** Runs an exported program from another folder. C must compile without a warning. */
export async function runExported(host: string, folder: string, args = [testDevice, '--save']) {
  if (host === 'pyopencl') return start(python, [join(folder, 'main.py'), ...args], '/');
  const compiled = await start('cc', ['-std=c99', '-Wall', '-Wextra', '-pedantic', 'main.c', '-lOpenCL'], folder);
  expect(compiled).toEqual({ code: 0, output: '' });
  return start(join(folder, 'a.out'), args, '/');
}

export async function exportTo(workbench: Workbench, job: Job, host: (typeof hosts)[number]) {
  const path = folderWith()('exported here');
  const report = await workbench.exportHost({ job, host, path });
  expect(report.status, (report as any).message).toBe('ok');
  return path;
}

/** Both forms must give the pad's own results, bit for bit outside padding. Gives each form's folder and output. */
export async function expectSameResults(workbench: Workbench, job: Job) {
  const { status, run, ...report } = await workbench.run(job);
  expect(status, (report as any).message).toBe('ok');
  const results = Object.entries(run!.buffers).filter(([, { written }]) => written);
  const wanted: Buffer[] = [];
  for (const [buffer] of results) {
    const path = folderWith()('wanted.bin');
    await workbench.saveBuffer({ runId: run!.runId, buffer, view: 'after', path });
    wanted.push(readFileSync(path));
  }
  const runs = hosts.map(async (host) => {
    const folder = await exportTo(workbench, job, host);
    const { code, output } = await runExported(host, folder);
    expect(code, output).toBe(0);
    const main = readFileSync(join(folder, host === 'c' ? 'main.c' : 'main.py'), 'utf8');
    const saved = [...main.matchAll(/"([\w.-]+\.out(?:_\d+)?\.bin)"/g)].map(([, name]) => name!);
    expect(readdirSync(folder).filter((name) => name.endsWith('.bin'))).toHaveLength(results.length);
    results.forEach(([name, { layout, comparison }], at) => {
      const isLane = new Uint8Array(layout.sizeBytes);
      for (const { offsetBytes, scalar } of lanesOf(layout))
        isLane.fill(255, offsetBytes, offsetBytes + scalars[scalar].bytes);
      const masked = (bytes: Buffer) => Buffer.from(bytes.map((byte, index) => byte & isLane[index % isLane.length]!));
      expect(masked(readFileSync(join(folder, saved[at]!))).equals(masked(wanted[at]!)), `${host}: ${name}`).toBe(true);
      if (comparison) expect(output).toContain(`${name} matches`);
    });
    return { folder, output, main };
  });
  return Promise.all(runs);
}
