import { join, resolve } from 'node:path';
import type { Bundle } from '../../../core/bundle/bundle';
import type { Api } from '../../../core/contract/call';
import type { BundledJob, Job } from '../../../core/contract/job';
import type { saveCalls } from '../../../core/contract/project';
import type { Workbench } from '../../../core/contract/workbench';
import { reportExtension } from '../../../core/counters/ncu';
import type { Counters, CountersOutcome } from '../../../core/counters/result';
import { dataFormatOf } from '../../../core/data/source';
import { limits } from '../../../core/limits';
import { attempt, Refusal } from '../../../core/outcome';
import { extensionOf, fileKind, fileName, padSuffix, sourceExtensions } from '../../../core/pad/names';
import { parsePad } from '../../../core/pad/parse';
import type { Report } from '../../../core/run/report';
import { realPath } from '../../common/files/real-path';
import { saveFile } from '../../common/files/save';
import { Reader } from '../bundle/reader';
import type { LocalContents } from '../contents';

/** Bundles a job, and gives what `work` made of it as the project side reports it. */
export type WithBundle = <Result>(job: Job, work: (job: BundledJob) => Promise<Result>) => Promise<Result>;

const isAmong = (path: string, files: string[]) => files.map(realPath).includes(realPath(path));

const replacesInput = (path: string) =>
  new Refusal(`Saving to ${fileName(path)} would replace a file of the program. Choose another name.`);

/** The earlier pad of a binary that is about to be saved. It refuses a place that belongs to a source. */
function earlierPad(path: string, { unsaved }: Job, { files }: Bundle, extension: string): string | undefined {
  const padFile = path + padSuffix;
  const reader = new Reader(unsaved, { mayRead: () => true, mayReach: () => true });
  const text = reader.has(padFile) ? reader.read(padFile, limits.padBytes) : undefined;
  // One from a newer CLPad is refused here, before anything is written.
  const isSourcesPad =
    text === undefined ? padFile === files.pad && fileKind(path) !== 'binary' : parsePad(padFile, text).sources;
  // A binary may be saved over itself.
  const inputs = [...files.sources.filter((file) => fileKind(file) !== 'binary'), ...files.headers];
  if (isAmong(path, files.data)) throw replacesInput(path);
  if (
    isSourcesPad ||
    fileKind(path) === 'pad' ||
    [...sourceExtensions, 'h'].includes(extensionOf(path)) ||
    isAmong(path, inputs)
  ) {
    throw new Refusal(
      `Saving to ${fileName(path)} would take the place of a source or its pad. Choose a name that ends in .${extension}.`,
    );
  }
  return text;
}

/** The report, with what saving added to it or how saving failed. */
const saving = async <Saved extends object>(report: Report, save: () => Promise<Saved>) =>
  ({ ...report, ...(await attempt(save)) }) as Report & Partial<Saved>;

/** Asks the Workbench for bytes, and writes them where the user said. */
export const createSaveCalls = (
  workbench: Workbench,
  contents: LocalContents,
  withBundle: WithBundle,
): Api<typeof saveCalls> => ({
  saveProgram: ({ job, format, path: to }) =>
    withBundle(job, async (bundled) => {
      const { emitted, ...report } = await workbench.emitProgram({ job: bundled, format });
      if (!emitted) return report;
      return saving(report, async () => {
        const path = resolve(to);
        const padFile = path + padSuffix;
        const earlier = earlierPad(path, job, bundled.bundle, emitted.format === 'ptx' ? 'ptx' : 'bin');
        const { binaryPadText } = await import('./binary-pad');
        const { text, keptLaunches } = binaryPadText(path, emitted, bundled.bundle.files.pad, earlier);
        await saveFile(path, emitted.contents);
        await saveFile(padFile, text);
        const kept = `${fileName(padFile)} has launch settings of its own, which were kept. To take the source's, delete it and save again.`;
        const note = [emitted.note, keptLaunches && kept].filter(Boolean).join(' ') || undefined;
        return {
          saved: { path, padFile, format: emitted.format, sizeBytes: Buffer.byteLength(emitted.contents), note },
        };
      });
    }),

  saveAssembly: ({ job, path: to, ...request }) =>
    withBundle(job, async (bundled) => {
      const { contents: assembly, ...report } = await workbench.emitAssembly({ job: bundled, ...request });
      if (assembly === undefined) return report;
      return saving(report, async () => {
        const path = resolve(to);
        if (isAmong(path, Object.values(bundled.bundle.files).flat())) throw replacesInput(path);
        await saveFile(path, assembly);
        return { saved: { path, format: request.format, sizeBytes: Buffer.byteLength(assembly) } };
      });
    }),

  saveBuffer: ({ path, ...view }) =>
    attempt(async () => {
      const format = dataFormatOf(path);
      await contents.save(path, (output) => workbench.emitBuffer({ ...view, format, output }));
      return { path };
    }),

  saveCounters: ({ job, path: to }) =>
    withBundle(job, (bundled) =>
      attempt(async () => {
        const path = resolve(to);
        if (extensionOf(path) !== reportExtension)
          throw new Refusal(`Nsight Compute opens only .${reportExtension} files. Choose a name that ends so.`);
        let counters: CountersOutcome | undefined;
        await contents.save(
          path,
          async (output) => (counters = await workbench.emitCounters({ job: bundled, output })),
        );
        return { ...(counters as Counters), reportPath: path };
      }),
    ),

  exportHost: ({ job, host, path: to }) =>
    withBundle(job, async (bundled) => {
      const { hostFiles, ...report } = await workbench.emitHost({ job: bundled, host });
      if (!hostFiles) return report;
      return saving(report, async () => {
        const { main, texts, data, command } = hostFiles;
        const { [main]: program = '', ...sources } = texts;
        const files = new Map<string, (path: string) => Promise<void>>();
        for (const [name, text] of Object.entries(sources)) files.set(name, (path) => saveFile(path, text));
        for (const name of data)
          files.set(name, (path) =>
            contents.save(path, (output) => workbench.emitHostData({ job: bundled, name, output })),
          );
        // Last, so that a folder with a program in it is whole.
        files.set(main, (path) => saveFile(path, program));
        const folder = resolve(to);
        await (await import('./export-folder')).fillFolder(folder, files);
        return { exported: { main: join(folder, main), files: [...files.keys()], command } };
      });
    }),
});
