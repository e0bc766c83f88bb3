import type { ReactNode } from 'react';
import { Stale } from '../ui';
import { useIsStale } from './store';

/** Dims what the last run gave once it is out of date, without rendering it again. */
export function RunStale({ children }: { children: ReactNode }) {
  return <Stale stale={useIsStale(({ lastRun }) => lastRun)}>{children}</Stale>;
}
