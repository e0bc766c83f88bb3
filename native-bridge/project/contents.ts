import { randomUUID } from 'node:crypto';
import type { Bundle } from '../../core/bundle/bundle';
import type { Contents } from '../../core/contract/workbench';
import { attempt, type Outcome, Refusal } from '../../core/outcome';
import { Recent } from '../../core/recent';
import { saveThrough } from '../common/files/save';
import { digestOnDisk } from './bundle/disk';

/** Large bytes, for a Workbench on this machine: it reads and writes them in place, with no copy. */
export class LocalContents implements Contents {
  private readonly offered = new Recent<string, string>(16_384);
  private readonly outputs = new Map<string, string>();

  /** Lets the bundle's data be asked for. */
  offer({ digests }: Bundle): void {
    for (const [path, digest] of Object.entries(digests)) this.offered.set(digest, path);
  }

  readonly locate: Contents['locate'] = (digest) =>
    attempt(() => {
      const path = this.offered.get(digest);
      if (path !== undefined && digestOnDisk(path) === digest) return { path };
      throw new Refusal('it has changed since this run began. Run again.');
    });

  /** Saves the output that `emit` asks the Workbench for. A failure leaves any old file as it was. */
  async save(destination: string, emit: (output: string) => Promise<Outcome>): Promise<void> {
    const output = randomUUID();
    await saveThrough(destination, async (temporary) => {
      this.outputs.set(output, temporary);
      const ending = await emit(output).finally(() => this.outputs.delete(output));
      if (ending.status !== 'ok')
        throw new Refusal(ending.message.replaceAll(temporary, destination), { status: ending.status });
    });
  }

  readonly receive: Contents['receive'] = async (output, write) => {
    const path = this.outputs.get(output);
    if (path === undefined) throw new Error('No such output is being saved');
    return write(path);
  };
}
