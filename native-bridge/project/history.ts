import { readdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import type { BundledJob } from '../../core/contract/job';
import {
  describeRun,
  entriesToForget,
  type HistoryContents,
  historyContentsSchema,
  type HistoryEntry,
  historyEntrySchema,
  historyVersion,
  newestFirst,
} from '../../core/history/entry';
import { Mutex } from '../../core/mutex';
import { failureOf, Refusal } from '../../core/outcome';
import { newPadText } from '../../core/pad/edit';
import { fileKind, padFileOf } from '../../core/pad/names';
import type { Report } from '../../core/run/report';
import { saveFile } from '../common/files/save';
import { digest } from '../common/program/digest';
import { readKept } from '../common/files/kept-json';

const zlib = async (name: 'gzip' | 'gunzip', bytes: string | Buffer) =>
  promisify((await import('node:zlib'))[name])(bytes);

/** A run that another of the same build follows this soon was one frame of a slider's drag, and is not kept. */
const usualSettlingMs = 200;

/** Reading every entry at once could use up the process's file descriptors. */
const readsAtOnce = 32;

/** Runs of every program, each in two files of its own: a small entry, and its packed contents. */
export class History {
  /** Why the last run could not be kept. */
  problem: string | undefined;
  private loading: Promise<Map<string, HistoryEntry>> | undefined;
  private newest: Report | undefined;
  private readonly changes = new Mutex();

  constructor(
    private readonly folder: string,
    private readonly settlingMs = usualSettlingMs,
  ) {}

  /** All of the work comes after the run's report has been delivered. */
  keep(job: BundledJob, report: Report): Promise<void> {
    const [ranAt, settledMs] = [Date.now(), performance.now() + this.settlingMs];
    this.newest = report;
    return this.changes.run(async () => {
      await sleep(Math.max(0, settledMs - performance.now()));
      if (this.newest !== report && this.newest?.build?.key === report.build?.key) return;
      try {
        await this.write(job, report, ranAt);
        this.problem = undefined;
      } catch (error) {
        this.problem = failureOf(error).message;
      }
    });
  }

  async list(file: string): Promise<HistoryEntry[]> {
    const entries = await this.changes.run(() => this.entries());
    return [...entries.values()].filter(({ padFile }) => padFile === padFileOf(file)).sort(newestFirst);
  }

  async read(file: string, id: string): Promise<HistoryContents> {
    const isKnown = (await this.list(file)).some((entry) => entry.id === id);
    const contents =
      isKnown && (await readKept(this.pathsOf(id).contents, historyContentsSchema, (bytes) => zlib('gunzip', bytes)));
    if (!contents) throw new Refusal('That run is no longer in the history, or its file is damaged. Choose another.');
    return contents;
  }

  async clear(file: string): Promise<void> {
    const entries = await this.list(file);
    await this.changes.run(() => this.forget(entries));
  }

  private async write(job: BundledJob, report: Report, ranAt: number): Promise<void> {
    const run = describeRun(job, report);
    if (!run) return;
    const { file, files, texts: bundled } = job.bundle;
    const textual = [...files.sources, ...files.headers].filter(
      (path) => fileKind(path) !== 'binary' && path in bundled,
    );
    const texts = Object.fromEntries(textual.map((path) => [path, bundled[path] ?? '']));
    texts[files.pad] = bundled[files.pad] ?? newPadText(file);

    const id = digest(JSON.stringify([run.device, run.overrides, report.build?.key]), ...Object.entries(texts).flat());
    const paths = this.pathsOf(id);
    const entries = await this.entries();
    let storedBytes = entries.get(id)?.storedBytes;
    if (storedBytes === undefined) {
      const contents: HistoryContents = { version: historyVersion, texts, ptx: report.build?.nvidia?.ptx };
      const packed = await zlib('gzip', JSON.stringify(contents));
      await saveFile(paths.contents, packed);
      storedBytes = packed.length;
    }
    const entry: HistoryEntry = { version: historyVersion, id, ranAt, ...run, storedBytes };
    await saveFile(paths.entry, JSON.stringify(entry));
    await this.forget(entriesToForget([...entries.set(id, entry).values()]));
  }

  private async forget(old: HistoryEntry[]): Promise<void> {
    for (const { id } of old) {
      (await this.entries()).delete(id);
      await Promise.allSettled(Object.values(this.pathsOf(id)).map((path) => rm(path)));
    }
  }

  /** A file that is damaged, or from a newer release, is passed over and left alone. */
  private entries(): Promise<Map<string, HistoryEntry>> {
    const load = async () => {
      const entries = new Map<string, HistoryEntry>();
      const unread = (await readdir(this.folder).catch(() => [])).filter((name) => name.endsWith('.json')).values();
      const readSome = async () => {
        for (const name of unread) {
          const entry = await readKept(join(this.folder, name), historyEntrySchema);
          if (entry) entries.set(entry.id, entry);
        }
      };
      await Promise.all(Array.from({ length: readsAtOnce }, readSome));
      return entries;
    };
    return (this.loading ??= load());
  }

  private pathsOf(id: string) {
    return { entry: join(this.folder, `${id}.json`), contents: join(this.folder, `${id}.contents.json.gz`) };
  }
}
