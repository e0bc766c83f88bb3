import { readdir, rm, stat } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import * as z from 'zod/mini';
import { Mutex } from '../../../../core/mutex';
import { failureOf } from '../../../../core/outcome';
import type { Tune, TuneResult } from '../../../../core/tune/report';
import type { Config } from '../../../../core/tune/space';
import { saveFile } from '../../../common/files/save';
import { readKept } from '../../../common/files/kept-json';

const keptTunes = 20;

const configSchema = z.record(z.string(), z.union([z.number(), z.string()]));

const savedSchema = z.object({
  /** Version 1 does not say what data it ran on, and its verdicts come from looser checks. */
  version: z.literal([1, 2]),
  /** A digest of every text and data file. */
  inputs: z.optional(z.string()),
  again: z.optional(z.array(configSchema)),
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
  /** Tried by an older release, and still to be tried again. */
  again?: Config[];
}

/** One tune's results on disk, for resuming it. Failing to keep them fails nothing else. */
export class SavedTune {
  private readonly path: string;
  private readonly writes = new Mutex();

  /** `key` names the file, and `inputs` tells whether what is in it still holds. */
  constructor(
    dataDir: string,
    key: string,
    private readonly inputs: string,
  ) {
    this.path = join(dataDir, 'tunes', `${key}.json`);
  }

  async read(): Promise<Checkpoint & { problem?: Tune['resumeProblem'] }> {
    const saved = await readKept(this.path, savedSchema);
    if (!saved) return { results: [] };
    const { version, inputs, results, again } = saved;
    // Any that was right will do where none is named.
    const standIn = saved.standIn ?? results.find(({ status }) => status === 'ok')?.config;
    if (version === 1)
      return { results: [], standIn, again: results.map(({ config }) => config), problem: 'older-release' };
    return inputs === this.inputs ? { results, standIn, again } : { results: [], problem: 'inputs-changed' };
  }

  async write(checkpoint: Checkpoint): Promise<void> {
    if (checkpoint.results.length === 0) return;
    const text = () => JSON.stringify({ version: 2, inputs: this.inputs, ...checkpoint });
    await this.writes.run(() => saveFile(this.path, text())).catch(failureOf);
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
