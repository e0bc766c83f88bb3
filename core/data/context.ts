import { Refusal } from '../outcome';

/** Says where a refused value came from. Any other error passes through. */
export function located(place: string, error: unknown): unknown {
  return error instanceof Refusal && place ? new Refusal(`${place}: ${error.message}`, error.failure) : error;
}

export function within<T>(place: string, work: () => T): T {
  try {
    return work();
  } catch (error) {
    throw located(place, error);
  }
}
