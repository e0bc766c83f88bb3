import { existsSync, readFileSync, renameSync } from 'node:fs';
import * as z from 'zod/mini';
import { attempt, type Outcome } from '../core/outcome';
import { saveFile } from '../native-bridge/common/files/save';

const version = 1;

/** One value that the app keeps between launches, in a versioned JSON file. */
export class KeptFile<T> {
  value?: T;
  /** Says why the file could not be used, and where it went. */
  readonly warning?: string;
  private writing: Promise<Outcome> = Promise.resolve({ status: 'ok' });
  private isQueued = false;

  constructor(
    private readonly path: string,
    schema: z.ZodMiniType<T>,
  ) {
    if (!existsSync(path)) return;
    try {
      const envelope = z.object({ version: z.literal(version), value: schema });
      this.value = (z.parse(envelope, JSON.parse(readFileSync(path, 'utf8'))) as { value: T }).value;
    } catch {
      // It may hold someone's only copy of their work, so it is never written over.
      const aside = `${path}.${Date.now()}.unread`;
      renameSync(path, aside);
      this.warning = `A file of saved state is damaged or from a newer CLPad. It was moved to ${aside}.`;
    }
  }

  /** Values that arrive during a write share the next one. */
  keep(value: T): Promise<Outcome> {
    this.value = value;
    if (this.isQueued) return this.writing;
    this.isQueued = true;
    this.writing = this.writing.then(() =>
      attempt(async () => {
        this.isQueued = false;
        await saveFile(this.path, JSON.stringify({ version, value: this.value }));
        return {};
      }),
    );
    return this.writing;
  }

  settled(): Promise<unknown> {
    return this.writing;
  }
}
