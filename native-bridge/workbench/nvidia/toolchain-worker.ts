import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { stopped } from '../../../core/cancellation';
import type { Contents } from '../../../core/contract/workbench';
import { Refusal } from '../../../core/outcome';
import { Child } from '../../common/process/child';
import type { ToolchainApi } from '../../common/protocol/toolchain';

/** A cancelled call ends its tools within this, unless the process is stuck in work of its own. */
const graceMs = 2000;

const explainExit = () =>
  new Refusal("The process that runs NVIDIA's tools ended. Build less code at once.", { status: 'crashed' });

/** The process for clang, ptxas and nvdisasm. It starts when first needed, and is replaced if it is lost. */
export class ToolchainWorker {
  private child: Child<ToolchainApi> | undefined;
  private lastId = 0;
  private readonly endings = new Set<Promise<unknown>>();

  constructor(
    private readonly distDir: string,
    private readonly toolFolders: string[],
    private readonly locate: Contents['locate'],
  ) {}

  /** An abort rejects at once, with the signal's reason. */
  ask<T>(signal: AbortSignal, call: (api: ToolchainApi, id: number) => Promise<T>): Promise<T> {
    signal.throwIfAborted();
    const child = this.child?.isAlive ? this.child : this.start();
    const id = ++this.lastId;
    const answer = call(child.calls, id);
    const isOver = answer.then(
      () => true,
      () => true,
    );
    return new Promise((resolve, reject) => {
      const cancel = () => {
        reject(signal.reason);
        child.calls.cancel({ id }).catch(() => {});
        const ending = Promise.race([isOver, sleep(graceMs, false, { ref: false })]).then((hasEnded) => {
          if (!hasEnded) child.kill(explainExit());
          this.endings.delete(ending);
        });
        this.endings.add(ending);
      };
      signal.addEventListener('abort', cancel);
      void answer.finally(() => signal.removeEventListener('abort', cancel)).then(resolve, reject);
    });
  }

  /** Call it after aborting every call. */
  async close(): Promise<void> {
    if (this.endings.size > 0) await Promise.all(this.endings);
    this.child?.kill(Refusal.of(stopped));
    await this.child?.ended;
  }

  private start(): Child<ToolchainApi> {
    return (this.child = new Child({
      script: join(this.distDir, 'worker/toolchain.cjs'),
      args: this.toolFolders,
      // Its tools' folders then go with its own, however it ends.
      environment: (folder) => ({ TMPDIR: folder, TEMP: folder, TMP: folder }),
      isBackground: true,
      events: { locate: this.locate },
      explainExit,
    }));
  }
}
