import type { ReactNode } from 'react';
import { Stale } from '../ui';
import { useSession } from './store';

/** Dims what the last run gave once it is out of date, without rendering it again. */
export function RunStale({ children }: { children: ReactNode }) {
  return <Stale stale={useSession((session) => session.runStale)}>{children}</Stale>;
}
