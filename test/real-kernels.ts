// For the tools that try CLPad on a folder of other people's kernels.
import { readdirSync, statSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Job } from '../core/contract/job';
import { editPad, newPadText } from '../core/pad/edit';
import { extensionOf, sourceExtensions } from '../core/pad/names';
import type { Report } from '../core/run/report';
import { loadProject } from '../native-bridge/common/program/project';
import type { createLocalService } from '../native-bridge/local-service';
import { Bundler } from '../native-bridge/project/bundle/bundler';
import { LocalContents } from '../native-bridge/project/contents';

export type Service = ReturnType<typeof createLocalService>;

export const projectOf = (job: Job) => loadProject(new Bundler(new LocalContents()).now(job));

export const sourcesIn = (paths: string[]) =>
  paths.flatMap((path) =>
    statSync(path).isFile()
      ? resolve(path)
      : readdirSync(path, { recursive: true, encoding: 'utf8' })
          .filter((name) => sourceExtensions.includes(extensionOf(name)))
          .map((name) => resolve(path, name))
          .sort(),
  );

/** Takes the first quick fix that edits the pad, a few times over, as a user would. */
export async function buildWithFixes(service: Service, job: Job): Promise<{ job: Job; report: Report }> {
  for (let round = 0; ; round++) {
    const report = await service.build(job);
    const edits = report.build?.diagnostics.find(({ fixes }) => fixes)?.fixes[0].padEdits;
    if ((report.build?.succeeded && report.build.kernels.length > 0) || !edits || round === 3) return { job, report };
    const { padFile, padText, hasPad } = projectOf(job);
    job = { ...job, unsaved: { [padFile]: editPad(hasPad ? padText : newPadText(job.file), edits) } };
  }
}

const pageElements = 65_536;

/** The bytes of a run's buffers, each up to its first million elements. */
export async function bytesOf(service: Service, { run }: Report) {
  if (!run) return undefined;
  const pages: unknown[] = [run.printf];
  for (const [buffer, { shape, written }] of Object.entries(run.buffers)) {
    const length = written
      ? Math.min(
          16 * pageElements,
          shape.reduce((a, b) => a * b, 1),
        )
      : 0;
    for (let start = 0; start < length; start += pageElements) {
      const count = Math.min(pageElements, length - start);
      const page = await service.readPage({ runId: run.runId, buffer, view: 'after', start, count });
      if (page.status !== 'ok') return undefined;
      pages.push(Buffer.from(page.bytes));
    }
  }
  return pages;
}
