import { failureOf } from '../../core/outcome';
import type { WorkerEvents } from '../common/protocol/task';

let tell: WorkerEvents['giveUp'] | undefined;

/** Call it once, when the worker's channel opens. */
export function giveUpWith(event: WorkerEvents['giveUp']): void {
  tell = event;
}

/** Has the supervisor end this process with a refusal, and throws it meanwhile. */
export function giveUp(refusal: unknown): never {
  tell?.(failureOf(refusal));
  throw refusal;
}
