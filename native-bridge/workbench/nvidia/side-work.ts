import { overtaken } from '../../../core/cancellation';
import { type Failure, failureOf, Refusal } from '../../../core/outcome';
import type { WorkbenchHost } from '../host';
import { timeoutFailure } from '../supervisor/faults';

/** Its signal's reason is a `Refusal`, which it may throw. */
type Work<T> = (signal: AbortSignal) => Promise<T>;

/** Gives the failure, when the work throws one. `causes` are aborted with a `Failure` or a `Refusal`. */
async function endingWith<T>(causes: AbortSignal[], work: Work<T>): Promise<T | Failure> {
  const controller = new AbortController();
  const end = () => {
    const reason = causes.find(({ aborted }) => aborted)?.reason as Failure | Refusal | undefined;
    if (reason) controller.abort(reason instanceof Refusal ? reason : Refusal.of(reason));
  };
  end();
  for (const cause of causes) cause.addEventListener('abort', end);
  try {
    controller.signal.throwIfAborted();
    return await work(controller.signal);
  } catch (error) {
    return failureOf(error);
  } finally {
    for (const cause of causes) cause.removeEventListener('abort', end);
  }
}

export function withTimeLimit<T>(
  signal: AbortSignal,
  seconds: number,
  work: Work<T>,
  tooSlow = timeoutFailure('build', seconds),
): Promise<T | Failure> {
  const limit = new AbortController();
  const timer = setTimeout(() => limit.abort(tooSlow), Math.min(seconds * 1000, 2 ** 31 - 1));
  return endingWith([signal, limit.signal], work).finally(() => clearTimeout(timer));
}

/** Work outside the lane. It ends at Stop, and when newer work of its `kind` comes. */
export class SideWork {
  private readonly newest = new Map<string, AbortController>();

  constructor(private readonly host: Pick<WorkbenchHost, 'stopSignal' | 'untilIdle'>) {}

  now<T>(work: Work<T>, kind?: string): Promise<T | Failure> {
    const controller = new AbortController();
    if (kind) {
      this.newest.get(kind)?.abort(overtaken);
      this.newest.set(kind, controller);
    }
    return endingWith([this.host.stopSignal, controller.signal], work);
  }

  /** It also waits for the lane to be empty, and ends when that gets work. */
  whileIdle<T>(kind: string, work: Work<T>): Promise<T | Failure> {
    return this.now(async (signal) => endingWith([signal, await this.host.untilIdle()], work), kind);
  }
}
