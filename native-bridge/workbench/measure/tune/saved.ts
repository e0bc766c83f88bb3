import { readdir, rm, stat } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import * as z from 'zod/mini';
import { Mutex } from '../../../../core/mutex';
import { failureOf } from '../../../../core/outcome';
import type { TuneResult } from '../../../../core/tune/report';
import type { Config } from '../../../../core/tune/space';
import { saveFile } from '../../../common/files/save';
import { readKept } from '../../../common/files/kept-json';

const keptTunes = 20;

const configSchema = z.record(z.string(), z.union([z.number(), z.string()]));

const savedSchema = z.object({
  version: z.literal(1),
  standIn: z.optional(configSchema),
  results: z.array(
    z.object({
      config: configSchema,
      status: z.enum([
        'ok',
        'invalid-input',
        'unavailable',
        'build-failed',
        'launch-failed',
        'wrong-result',
        'findings',
        'crashed',
        'timeout',
      ]),
      message: z.optional(z.string()),
      medianNs: z.optional(z.number()),
      samples: z.optional(z.number()),
      resources: z.optional(
        z.object({
          registers: z.number(),
          spillBytes: z.number(),
          localBytes: z.number(),
          occupancyPercent: z.optional(z.number()),
        }),
      ),
    }),
  ),
});

/** What a tune had reached. */
export interface Checkpoint {
  results: readonly TuneResult[];
  /** The reference, where the untuned pad does not run. */
  standIn?: Config;
}

/** One tune's results on disk, for resuming it. Failing to keep them fails nothing else. */
export class SavedTune {
  private readonly path: string;
  private readonly writes = new Mutex();

  constructor(dataDir: string, key: string) {
    this.path = join(dataDir, 'tunes', `${key}.json`);
  }

  async read(): Promise<Checkpoint> {
    const { results = [], standIn } = (await readKept(this.path, savedSchema)) ?? {};
    // Any that was right will do where none is named.
    return { results, standIn: standIn ?? results.find(({ status }) => status === 'ok')?.config };
  }

  async write({ results, standIn }: Checkpoint): Promise<void> {
    if (results.length === 0) return;
    await this.writes.run(() => saveFile(this.path, JSON.stringify({ version: 1, standIn, results }))).catch(failureOf);
  }

  async forgetOthers(): Promise<void> {
    const folder = dirname(this.path);
    const names = await readdir(folder).catch(() => []);
    if (names.length <= keptTunes) return;
    const dated = async (path: string) => ({
      path,
      changedMs: (await stat(path).catch(() => undefined))?.mtimeMs ?? 0,
    });
    const files = await Promise.all(names.map((name) => dated(join(folder, name))));
    const old = files.sort((a, b) => b.changedMs - a.changedMs).slice(keptTunes);
    await Promise.allSettled(old.map(({ path }) => rm(path)));
  }
}
