import type { CheckReport } from '../check/result';
import type { ProfileReport } from '../profile/result';
import { type Aspect, everyAspect } from './subject';

/** A kind of work, such as Check. It is told from the others by reference, and the session holds its last result. */
export interface Task<Result extends object = object> {
  /** Only for the status bar, such as `Checking`. */
  label: string;
  /** Edits wait for it to end, rather than overtake it, unless an edit started it. */
  exclusive: boolean;
  /** What its result is about. */
  dependsOn: readonly Aspect[];
  /** Never set: it only carries the type. */
  result?: Result;
}

export const defineTask = <Result extends object = never>(
  label: string,
  { exclusive = true, dependsOn = everyAspect }: Partial<Pick<Task, 'exclusive' | 'dependsOn'>> = {},
): Task<Result> => ({ label, exclusive, dependsOn });

export const building = defineTask('Building', { exclusive: false });
export const running = defineTask('Running', { exclusive: false });
/** Its result outlasts later builds and runs, so that findings can be mended one by one. */
export const checking = defineTask<CheckReport>('Checking');
export const profiling = defineTask<ProfileReport>('Profiling');
