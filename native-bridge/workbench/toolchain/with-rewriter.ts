import { join } from 'node:path';
import { Refusal } from '../../../core/outcome';
import { Child } from '../../common/process/child';
import { createRewriter, type Rewriter } from './rewriter';

/** A few milliseconds' work, where starting a process would take tens. */
const shortBytes = 300_000;

const explainExit = () =>
  new Refusal("The process that reads the compiler's output ended. Build less code at once.", { status: 'crashed' });

/** A long text gets a process of its own, because every key that the user presses passes through this thread. */
export async function withRewriter<T>(
  { distDir, sizeBytes, signal }: { distDir: string; sizeBytes: number; signal: AbortSignal },
  work: (rewriter: Rewriter) => Promise<T>,
): Promise<T> {
  if (sizeBytes <= shortBytes) return work(createRewriter());
  signal.throwIfAborted();
  const child = new Child<Rewriter>({ script: join(distDir, 'worker/rewriter.cjs'), explainExit });
  const end = () => child.kill(signal.aborted ? signal.reason : explainExit());
  signal.addEventListener('abort', end);
  try {
    return await work(child.calls);
  } finally {
    signal.removeEventListener('abort', end);
    end();
    await child.ended;
  }
}
