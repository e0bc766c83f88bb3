import { overtaken } from '../../../core/cancellation';
import type { Failure } from '../../../core/outcome';

/** What the lane can do to the task in it. A task sets these once it has something to end. */
export interface Turn {
  /** Aborted when the task is overtaken or stopped; its reason is the `Failure`. */
  signal: AbortSignal;
  /** Ends the task at any cost. */
  kill?: (reason: Failure) => void;
}

const shortestGraceMs = 300;
const longestGraceMs = 2000;

/**
 * Runs one task at a time, and the newest wins. Killing a worker loses its buffers and its warmth, so an overtaken
 * task first gets about as long as the last one took.
 */
export class Lane {
  private newest: AbortController | undefined;
  private running: { turn: Turn; startMs: number; done: Promise<unknown> } | undefined;
  private lastDurationMs = 0;
  private lastAnswer: Promise<unknown> | undefined;
  private nextArrival = new AbortController();

  get isIdle(): boolean {
    return !this.newest;
  }

  /** Waits until no task runs or waits. The next one to come aborts the signal. */
  async untilIdle(): Promise<AbortSignal> {
    while (this.newest || this.running) await Promise.allSettled([this.lastAnswer, this.running?.done]);
    return this.nextArrival.signal;
  }

  run<T>(task: (turn: Turn) => Promise<T>): Promise<T | Failure> {
    this.nextArrival.abort(overtaken);
    this.nextArrival = new AbortController();
    return (this.lastAnswer = this.runAsNewest(task));
  }

  stop(reason: Failure): void {
    this.newest?.abort(reason);
    this.running?.turn.kill?.(reason);
  }

  private async runAsNewest<T>(task: (turn: Turn) => Promise<T>): Promise<T | Failure> {
    this.newest?.abort(overtaken);
    const control = (this.newest = new AbortController());
    const { signal } = control;
    const ended = new Promise<Failure>((resolve) => signal.addEventListener('abort', () => resolve(signal.reason)));
    try {
      await Promise.race([this.clear(), ended]);
      if (signal.aborted) return await ended;
      const turn: Turn = { signal };
      const startMs = performance.now();
      const result = task(turn);
      const finish = () => {
        if (!signal.aborted) this.lastDurationMs = performance.now() - startMs;
        this.running = undefined;
      };
      this.running = { turn, startMs, done: result.then(finish, finish) };
      return await Promise.race([result, ended]);
    } finally {
      if (this.newest === control) this.newest = undefined;
    }
  }

  private async clear(): Promise<void> {
    if (!this.running) return;
    const { turn, startMs, done } = this.running;
    const graceMs = Math.min(longestGraceMs, Math.max(shortestGraceMs, 1.5 * this.lastDurationMs));
    const timer = setTimeout(() => turn.kill?.(overtaken), Math.max(0, startMs + graceMs - performance.now()));
    await done;
    clearTimeout(timer);
  }
}
